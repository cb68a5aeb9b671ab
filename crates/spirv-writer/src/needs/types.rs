//! The capabilities that types need.

use super::Needs;
use rspv_ir::{
    AccessQualifier, Capability, CooperativeMatrixUse, Dim, Error, ErrorKind, FPEncoding, Global,
    Op, Operand, Ops, Result, Scope, Type, TypeKind, Version,
};

impl Needs<'_> {
    /// Notes what a global needs beyond what the grammar says of its opcode and operands.
    pub fn global(&mut self, global: Global) -> Result<()> {
        let module = self.module;
        self.narrow_global(global)?;
        match module.kind(Type(global)) {
            TypeKind::Int { .. } | TypeKind::Float { .. } if self.is_only_stored(Type(global)) => {
                Ok(())
            }
            TypeKind::Int { width, .. } => self.integer(width),
            TypeKind::Float { width, encoding } => self.float(width, encoding.map(FPEncoding)),
            TypeKind::Vector { element, len } => self.vector(element, len),
            TypeKind::Pointer { class, pointee: Some(pointee) } if module.is_shader() => {
                self.shader_pointer(class, pointee)
            }
            TypeKind::Other(Op::SpecConstantOp)
                if !module.target.has_kernel_instructions()
                    && module.globals.operands(global).first()
                        == Some(&Operand::Word(Op::UConvert.0)) =>
            {
                self.at_least(Version::V1_4, "OpUConvert in a specialisation constant")
            }
            TypeKind::Other(Op::TypeImage) if module.is_shader() => self.shader_image(Type(global)),
            TypeKind::Other(Op::TypeImage) => self.kernel_image(module.globals.operands(global)),
            TypeKind::Other(Op::TypeCooperativeMatrixKHR) => {
                self.matrix(module.globals.operands(global))
            }
            TypeKind::Other(op) if op == Op::TypeVmeImageINTEL || Ops::AVC_TYPES.has(op) => {
                self.capability(Capability::Groups)
            }
            _ => Ok(()),
        }
    }

    fn integer(&mut self, width: u32) -> Result<()> {
        let capability = match width {
            32 => return Ok(()),
            8 => Capability::Int8,
            16 => Capability::Int16,
            64 => Capability::Int64,
            4 if self.allows(Capability::Int4TypeINTEL) => Capability::Int4TypeINTEL,
            _ if self.allows(Capability::ArbitraryPrecisionIntegersINTEL) => {
                Capability::ArbitraryPrecisionIntegersINTEL
            }
            _ => {
                let detail =
                    "Allow it with --spirv-ext=+SPV_INTEL_arbitrary_precision_integers".into();
                return Err(ErrorKind::IntegerWidth { width, detail }.into());
            }
        };
        self.capability(capability)
    }

    fn float(&mut self, width: u32, encoding: Option<FPEncoding>) -> Result<()> {
        let module = self.module;
        match (width, encoding) {
            (_, Some(FPEncoding::BFloat16KHR)) => {
                let construct = "LLVM module contains bfloat type, translation of which requires this extension";
                self.one_of(&[Capability::BFloat16TypeKHR], Some(construct))
            }
            (32, _) | (_, Some(_)) => Ok(()),
            (64, _) => self.capability(Capability::Float64),
            (16, _) if !module.target.has_half_buffers => self.capability(Capability::Float16),
            (16, _) => {
                if module.source.extensions.iter().any(|&name| module.text(name) == "cl_khr_fp16") {
                    self.capability(Capability::Float16)?;
                }
                self.capability(Capability::Float16Buffer)
            }
            _ => Err(Error::unsupported(format!(
                "SPIR-V has no floating-point type of {width} bits"
            ))),
        }
    }

    fn vector(&mut self, element: Type, len: u32) -> Result<()> {
        if self.module.storage_class(element).is_some() {
            let construct = "LLVM module contains vector of pointers, translation of which requires this extension";
            self.one_of(&[Capability::MaskedGatherScatterINTEL], Some(construct))?;
        }
        match len {
            2..=4 => Ok(()),
            8 | 16 if self.module.target.has_long_vectors => self.capability(Capability::Vector16),
            _ => {
                let construct = format!("Unsupported vector type with {len} elements");
                let choices = [Capability::LongVectorEXT, Capability::VectorAnyINTEL];
                // The drivers that take vector-compute code know only their own extension.
                let is_vector_compute =
                    self.module.capabilities.contains(&Capability::VectorComputeINTEL);
                self.one_of(&choices[usize::from(is_vector_compute)..], Some(&construct))
            }
        }
    }

    fn kernel_image(&mut self, operands: &[Operand]) -> Result<()> {
        let word = |index: usize| operands.get(index).and_then(|operand| operand.word());
        let (dim, access) = (word(1).map(Dim), word(7).map(AccessQualifier));
        let texel = operands.first().and_then(|operand| operand.ty());
        let has_long_texels = texel
            .is_some_and(|ty| self.module.is_int(ty) && self.module.scalar_width(ty) == Some(64));
        // llvm-spirv gives bindless images such a type, and their drivers do not know the capability.
        let has_long_texels = has_long_texels
            && (self.allows(Capability::Int64ImageEXT)
                || !self.allows(Capability::BindlessImagesINTEL));
        self.capabilities_if(&[
            (true, Capability::ImageBasic),
            (dim == Some(Dim::Dim1D), Capability::Sampled1D),
            (access == Some(AccessQualifier::ReadWrite), Capability::ImageReadWrite),
            (word(4) == Some(1), Capability::ImageMipmap),
            (has_long_texels, Capability::Int64ImageEXT),
        ])
    }

    fn matrix(&mut self, operands: &[Operand]) -> Result<()> {
        let number = |index: usize| self.module.int_value(operands.get(index)?.value()?);
        let refuse = |fault| {
            Err(ErrorKind::InvalidInstruction(format!("TypeCooperativeMatrixKHR\n{fault}")).into())
        };
        if number(1).is_some_and(|scope| scope > Scope::Invocation.0.into()) {
            return refuse("Unsupported Scope parameter");
        }
        if number(4).is_some_and(|role| CooperativeMatrixUse(role as u32).info().is_none()) {
            return refuse("Incorrect Use parameter, should be MatrixA, MatrixB or Accumulator");
        }
        let Some(component) = operands.first().and_then(|operand| operand.ty()) else {
            return Ok(());
        };
        let capability = match self.module.kind(component) {
            TypeKind::Int { width: 4, .. } if self.allows(Capability::Int4TypeINTEL) => {
                Capability::Int4CooperativeMatrixINTEL
            }
            TypeKind::Float { encoding: Some(encoding), .. } => match FPEncoding(encoding) {
                FPEncoding::BFloat16KHR => Capability::BFloat16CooperativeMatrixKHR,
                FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => {
                    Capability::Float8CooperativeMatrixEXT
                }
                FPEncoding::Float4E2M1INTEL => Capability::Float4E2M1CooperativeMatrixINTEL,
                FPEncoding::Float4E2M1EXT => {
                    // Intel's capability covers this encoding too, and so does not bring its extension.
                    self.capabilities.insert(Capability::Float4E2M1CooperativeMatrixINTEL, true);
                    return Ok(());
                }
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        self.capability(capability)
    }

    /// Declares each capability whose condition holds.
    pub(super) fn capabilities_if(&mut self, rules: &[(bool, Capability)]) -> Result<()> {
        rules.iter().filter(|rule| rule.0).try_for_each(|rule| self.capability(rule.1))
    }
}
