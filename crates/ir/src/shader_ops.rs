//! IR-only operations on a shader's resources, and what both their maker and their remover know
//! about images.

use crate::{
    Builder, Capability, Decoration, Dim, Error, ExecutionModel, Glsl, ImageFormat, Inst, InstSet,
    Llvm, Module, Op, Operand, Result, StorageClass, Type, TypeKind, Value, Version,
};

/// Operations on handles. None has a side effect, and logical addressing removes them all.
pub struct Shader;

#[allow(non_upper_case_globals)]
impl Shader {
    /// The instruction set of these operations.
    pub const SET: InstSet = InstSet(0x8002);
    /// The handle of a descriptor. Operands: the type of the image, sampler or buffer contents;
    /// for an image, the type of a lane as the program sees it; words for the storage class and
    /// the flags; then values for set, binding, array length, array index and name.
    pub const Bind: Op = Op::new(Shader::SET, 0);
    /// The handle of a buffer's counter. Operands: the buffer's handle, a word of flags, and values
    /// for binding and set. Without the last two, the counter follows its buffer.
    pub const BindCounter: Op = Op::new(Shader::SET, 1);
    /// The address of a buffer's contents. Operands: the handle and, to address only one part, the
    /// index of an element or member or the coordinate of a texel.
    pub const Pointer: Op = Op::new(Shader::SET, 2);
    /// The number of elements in a buffer. Operand: the handle.
    pub const Length: Op = Op::new(Shader::SET, 3);
    /// A root that says which variables stand for the members of a constant buffer. Operands: the
    /// variable that holds its handle, then for each member its variable, or a word if it has none.
    pub const Members: Op = Op::new(Shader::SET, 4);
    /// An index into an array of descriptors that may differ between lanes. Operand: the index.
    pub const NonUniformIndex: Op = Op::new(Shader::SET, 5);
    /// A root for a descriptor that stays declared, whether or not code binds it. Operands: the
    /// type of its handle, then values for set, binding, array length and name.
    pub const Descriptor: Op = Op::new(Shader::SET, 6);
    /// A root for a specialisation constant that stays declared. Operands: its id and its default.
    pub const SpecId: Op = Op::new(Shader::SET, 7);
    /// A root that says what the first parameter of a function points to, where an operation calls
    /// that function with addresses a whole pointee apart. Operands: the function and the type.
    pub const Pointee: Op = Op::new(Shader::SET, 9);
    /// Keeps the code before it within the iteration of the loop that it lies in.
    pub const Pin: Op = Op::new(Shader::SET, 8);

    /// An IR-only decoration: the operation must stay as SPIR-V has it, though LLVM has an
    /// instruction or an intrinsic of that name.
    pub const VERBATIM: Decoration = Decoration(0x8000_0101);
    /// An IR-only decoration: the `Offset` of a member of an output in a transform feedback buffer,
    /// under a name that keeps it from being taken for the member's place in its struct.
    pub const CAPTURE_OFFSET: Decoration = Decoration(0x8000_0100);

    /// A flag: the shader cannot write to the buffer.
    pub const READ_ONLY: u32 = 1;
    /// A flag: the binding is only a rank among those that are still to be assigned.
    pub const IMPLICIT: u32 = 2;
    /// A flag: the index may differ between invocations.
    pub const NON_UNIFORM: u32 = 4;
    /// Which operand of [`Shader::Bind`] holds the flags.
    pub const BIND_FLAGS: usize = 3;
    /// Which operand of [`Shader::Bind`] is the index into an array.
    pub const BIND_INDEX: usize = 7;

    /// The roots that LLVM IR has as nodes of named metadata, each with the name of its list.
    pub const LISTS: [(&str, Op); 3] = [
        ("spirv.Descriptors", Shader::Descriptor),
        ("spirv.SpecConstants", Shader::SpecId),
        ("spirv.Pointees", Shader::Pointee),
    ];

    /// The hint of a loop that the driver should unroll. With LLVM's own, the optimiser would unroll
    /// to hundreds of times the size, and even where only specialisation decides the count.
    pub const UNROLL_HINT: &str = "spirv.loop.unroll";

    /// The operand bundle that makes a convergence anchor the heart of a loop. It holds the token
    /// of what is around the loop.
    pub const LOOP_BUNDLE: &str = "spirv.loop";

    /// The operations that take or give a matrix, and compute with it.
    pub const MATRIX_ALGEBRA: [Op; 8] = [
        Op::Transpose,
        Op::MatrixTimesScalar,
        Op::VectorTimesMatrix,
        Op::MatrixTimesVector,
        Op::MatrixTimesMatrix,
        Op::OuterProduct,
        Glsl::Determinant,
        Glsl::MatrixInverse,
    ];

    /// The loads and stores of cooperative matrices whose stride counts in what their pointer
    /// points to.
    pub const MATRIX_MOVES: [Op; 4] = [
        Op::CooperativeMatrixLoadKHR,
        Op::CooperativeMatrixStoreKHR,
        Op::CooperativeMatrixLoadNV,
        Op::CooperativeMatrixStoreNV,
    ];

    /// The versions of Vulkan in triples, each with the newest SPIR-V that its core takes.
    pub const VULKANS: [(&str, Version); 4] = [
        ("1.0", Version::V1_0),
        ("1.1", Version::V1_3),
        ("1.2", Version::V1_5),
        ("1.3", Version::V1_6),
    ];

    /// Whether `op`, on floats, may be fused or reordered with others unless it is `NoContraction`.
    pub fn can_fuse(op: Op) -> bool {
        let is_arithmetic = op.info().is_some_and(|info| info.class == crate::Class::Arithmetic);
        op == Glsl::Fma || is_arithmetic && !matches!(op, Op::FNegate | Op::FmaKHR)
    }

    /// Whether the pointers of `op` point to whole arrays, within which other operands select.
    pub fn takes_arrays(op: Op) -> bool {
        op.name().is_some_and(|name| name.starts_with("CooperativeVector"))
    }

    /// Whether the pipeline sees a variable of this class, other than a descriptor, though no code
    /// uses it.
    pub fn is_shown(class: StorageClass) -> bool {
        matches!(class, StorageClass::Input | StorageClass::Output | StorageClass::PushConstant)
    }
}

/// The names that clang's `"hlsl.shader"` attribute and LLVM's triples give to stages.
pub const STAGES: [(&str, ExecutionModel); 16] = [
    ("compute", ExecutionModel::GLCompute),
    ("vertex", ExecutionModel::Vertex),
    ("pixel", ExecutionModel::Fragment),
    ("geometry", ExecutionModel::Geometry),
    ("hull", ExecutionModel::TessellationControl),
    ("domain", ExecutionModel::TessellationEvaluation),
    ("mesh", ExecutionModel::MeshEXT),
    ("amplification", ExecutionModel::TaskEXT),
    ("mesh_nv", ExecutionModel::MeshNV),
    ("amplification_nv", ExecutionModel::TaskNV),
    ("raygeneration", ExecutionModel::RayGenerationKHR),
    ("intersection", ExecutionModel::IntersectionKHR),
    ("anyhit", ExecutionModel::AnyHitKHR),
    ("closesthit", ExecutionModel::ClosestHitKHR),
    ("miss", ExecutionModel::MissKHR),
    ("callable", ExecutionModel::CallableKHR),
];

/// The name of a stage in [`STAGES`].
pub fn stage_name(model: ExecutionModel) -> Option<&'static str> {
    STAGES.iter().find(|stage| stage.1 == model).map(|stage| stage.0)
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are SPIR-V's operands")]
pub struct ImageType {
    pub lane: Type,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// It is used without a sampler.
    pub storage: bool,
    pub format: ImageFormat,
}

impl Module {
    /// Whether one of [`capabilities`](Self::capabilities) is or implies `capability`.
    pub fn declares(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|own| own.implies(capability))
    }

    /// Whether this is a shader that says all that it needs of a device, as one from SPIR-V does.
    /// Whatever an optimiser has made of it since must do with that.
    pub fn states_needs(&self) -> bool {
        self.target.spares_capabilities && self.needs_are_stated
    }

    /// The type that every buffer device address has, until an access casts it.
    pub fn device_address_type(&mut self) -> Type {
        let word = self.int_type(32);
        self.pointer_type(StorageClass::PhysicalStorageBuffer, word)
    }

    /// Whether `ty` is a buffer device address, the one kind of pointer that is data in a shader.
    pub fn is_device_address(&self, ty: Type) -> bool {
        self.storage_class(ty) == Some(StorageClass::PhysicalStorageBuffer)
    }

    /// The lanes' type of a cooperative matrix or vector, which LLVM can only pass to calls.
    pub fn cooperative_lane(&self, ty: Type) -> Option<Type> {
        match self.type_op(ty) {
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV | Op::TypeVectorIdEXT => {
                self.globals.operands(ty.0).first()?.ty()
            }
            _ => None,
        }
    }

    /// Whether constants give `ty` its shape, though LLVM sees no parts in it.
    pub fn is_shaped_by_constants(&self, ty: Type) -> bool {
        self.cooperative_lane(ty).is_some()
            || matches!(self.type_op(ty), Op::TypeTensorLayoutNV | Op::TypeTensorViewNV)
    }

    /// Decodes an image type.
    pub fn image_type(&self, ty: Type) -> Option<ImageType> {
        use Operand::Word;
        match (self.type_op(ty), self.globals.operands(ty.0)) {
            (
                Op::TypeImage,
                &[
                    Operand::Type(lane),
                    Word(dim),
                    _,
                    Word(arrayed),
                    Word(samples),
                    Word(sampled),
                    Word(format),
                    ..,
                ],
            ) => Some(ImageType {
                lane,
                dim: Dim(dim),
                arrayed: arrayed != 0,
                multisampled: samples != 0,
                storage: sampled == 2,
                format: ImageFormat(format),
            }),
            _ => None,
        }
    }

    /// The name and parameters of one of LLVM's target extension types.
    pub fn target_type(&self, ty: Type) -> Option<(&str, &[Operand])> {
        match (self.type_op(ty), self.globals.operands(ty.0)) {
            (Llvm::TypeTarget, [Operand::Text(name), parameters @ ..]) => {
                Some((self.text(*name), parameters))
            }
            _ => None,
        }
    }

    /// The size of `ty`, if it is a type that only stands for a gap in a layout.
    pub fn padding(&self, ty: Type) -> Option<u32> {
        match self.target_type(ty)? {
            ("spirv.Padding" | "dx.Padding", &[Operand::Word(bytes)]) => Some(bytes),
            _ => None,
        }
    }

    /// Whether a value of type `ty` is the handle of a resource.
    pub fn is_handle(&self, ty: Type) -> bool {
        match self.type_op(ty) {
            Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR => true,
            op => op == Llvm::TypeTarget && self.padding(ty).is_none(),
        }
    }
}

impl Builder<'_> {
    /// Gives `new` what `old` says of its precision, if that is an instruction made since.
    pub fn keep_precision(&mut self, old: Inst, new: Value) {
        let insts = &mut self.func.insts;
        for kind in [Decoration::RelaxedPrecision, Decoration::NoContraction] {
            if let Value::Inst(new) = new
                && new > old
                && insts.decoration(old, kind).is_some()
                && insts.decoration(new, kind).is_none()
            {
                insts.decorate(new, kind, &[]);
            }
        }
    }

    /// `value` with lanes of type `lane`, where one side is the lane type of an image, which may
    /// be signed, and wider than the type that the program uses.
    pub fn convert_texel(&mut self, value: Value, lane: Type) -> Result<Value> {
        let from = self.type_of(value)?;
        let ty = self.module.shaped_like(from, lane);
        let op = match (self.module.kind(self.module.scalar_of(from)), self.module.kind(lane)) {
            _ if self.module.scalar_width(from) == self.module.scalar_width(lane) => Op::Bitcast,
            (TypeKind::Float { .. }, TypeKind::Float { .. }) => Op::FConvert,
            (TypeKind::Int { .. }, TypeKind::Int { signed: true, .. }) => Op::SConvert,
            (TypeKind::Int { .. }, TypeKind::Int { .. }) => Op::UConvert,
            _ => {
                return Err(Error::unsupported(
                    "A texel is used as a type that its image does not hold.",
                ));
            }
        };
        self.convert(op, ty, value)
    }
}
