//! Types.

use crate::fault::ILL_TYPED;
use rspv_ir::{
    self as ir, Decoration, FPEncoding, Llvm, Op, OpExt, Operand, Operands, StorageClass,
};
use rspv_llvm::versions::since;
use rspv_llvm::{TypeId, TypeKind};

use crate::{Fault, Result, Writer};

/// The operands of `OpTypeImage` with its optional access qualifier, less the sampled type.
const IMAGE_PARAMETERS: usize = 7;

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn ty(&mut self, ty: ir::Type) -> Result<TypeId> {
        if let Some(known) = self.types[ty].expand() {
            return Ok(known);
        }
        let made = self.nested(|writer| writer.make_type(ty))?;
        self.types[ty] = made.into();
        Ok(made)
    }

    /// A structure without its name, as intrinsics return it; any other type itself.
    pub(crate) fn literal(&mut self, ty: TypeId) -> Result<TypeId> {
        let view = self.llvm.view(ty);
        if view.kind() != TypeKind::Struct {
            return Ok(ty);
        }
        let members = view.subtypes().ids().to_vec();
        Ok(self.llvm.struct_type("", &members, false)?)
    }

    pub(crate) fn pointer_type(&mut self, class: StorageClass) -> Result<TypeId> {
        let space = self.address_space(class)?;
        Ok(self.llvm.pointer_type(space)?)
    }

    pub(crate) fn address_space(&self, class: StorageClass) -> Result<u32> {
        let class = match class {
            StorageClass::CodeSectionINTEL if !self.options.function_pointer_address_space => {
                StorageClass::Function
            }
            StorageClass::Private if self.is_vector_compute() => StorageClass::Function,
            _ => class,
        };
        self.options.address_spaces.of(class).ok_or_else(|| {
            let name = class.name().unwrap_or("with an unknown number");
            Fault::unsupported(format!("the storage class {name} has no address space in LLVM IR"))
        })
    }

    fn type_list(&mut self, operands: &[Operand]) -> Result<Vec<TypeId>> {
        (0..operands.len()).map(|index| self.ty(operands.ty(index)?)).collect()
    }

    fn make_type(&mut self, ty: ir::Type) -> Result<TypeId> {
        use ir::TypeKind as Kind;
        Ok(match self.ir.kind(ty) {
            Kind::Void => self.llvm.void_type(),
            Kind::Bool => self.llvm.int_type(1)?,
            Kind::Int { width, .. } => self.llvm.int_type(width)?,
            Kind::Float { width, encoding } => self.float_type(width, encoding.map(FPEncoding))?,
            Kind::Vector { element, len } => {
                let element = self.ty(element)?;
                self.llvm.vector_type(element, len)?
            }
            Kind::Matrix { column, columns } => self.array_type(column, columns.into())?,
            Kind::Array { element, len } => {
                let length = self.constant_number(len)?;
                self.array_type(element, if self.ir.means_unsized(length) { 0 } else { length })?
            }
            Kind::RuntimeArray { element } => self.array_type(element, 0)?,
            Kind::Struct { members } => self.struct_type(ty, members)?,
            Kind::Pointer { class: StorageClass::Function, pointee: Some(pointee) }
                if self.ir.type_op(pointee) == Op::TypeFunction =>
            {
                let space = self.code_address_space()?;
                self.llvm.pointer_type(space)?
            }
            Kind::Pointer { class, .. } => self.pointer_type(class)?,
            Kind::Function { result, params } => {
                let (result, parameters) = (self.ty(result)?, self.type_list(params)?);
                self.llvm.function_type(result, &parameters, false)?
            }
            Kind::Other(op) => self.opaque_type(op, self.ir.globals.operands(ty.0))?,
        })
    }

    fn float_type(&mut self, width: u32, encoding: Option<FPEncoding>) -> Result<TypeId> {
        let kind = match (width, encoding) {
            (16, None) => TypeKind::Half,
            (32, None) => TypeKind::Float,
            (64, None) => TypeKind::Double,
            (16, Some(FPEncoding::BFloat16KHR)) => TypeKind::BFloat,
            // LLVM has no narrower floats, so builtins take their bits.
            (..16, Some(_)) => return Ok(self.llvm.int_type(width)?),
            _ => {
                return Err(Fault::unsupported(format!("LLVM has no such {width}-bit float")));
            }
        };
        Ok(self.llvm.plain_type(kind)?)
    }

    fn array_type(&mut self, element: ir::Type, length: u64) -> Result<TypeId> {
        let element = self.ty(element)?;
        Ok(self.llvm.array_type(element, length)?)
    }

    fn struct_type(&mut self, ty: ir::Type, members: &[Operand]) -> Result<TypeId> {
        let name = self.ir.name_of(ty).filter(|name| !name.is_empty());
        let packed = self.ir.globals.decoration(ty.0, Decoration::CPacked).is_some();
        let members = self.type_list(members)?;
        // Clang leaves the structs that only arrange a layout without a name.
        let unnamed = if self.ir.target.is_hlsl() && packed { "" } else { "structtype" };
        Ok(self.llvm.struct_type(name.unwrap_or(unnamed), &members, packed)?)
    }

    fn opaque_type(&mut self, op: Op, operands: &'a [Operand]) -> Result<TypeId> {
        if let Some(class) = self.handle_pointer(op) {
            return self.pointer_type(class);
        }
        match op {
            Op::TypeOpaque => Ok(self.llvm.opaque_type(self.ir.text(operands.text(0)?))),
            Op::TypePipeStorage => self.pointer_type(StorageClass::CrossWorkgroup),
            Op::TypeTokenINTEL | Llvm::TypeToken => Ok(self.llvm.plain_type(TypeKind::Token)?),
            Llvm::TypeTarget => {
                self.target_type(self.ir.text(operands.text(0)?), &operands[1..], 0)
            }
            Op::TypeImage | Op::TypeSampledImage if self.ir.target.is_hlsl() => {
                self.image_handle(op, operands)
            }
            Op::TypeImage => self.target_type("spirv.Image", operands, IMAGE_PARAMETERS),
            Op::TypeSampledImage | Op::TypeVmeImageINTEL => {
                let image = self.ir.globals.operands(operands.ty(0)?.0);
                self.target_type(&target_type_name(op)?, image, IMAGE_PARAMETERS)
            }
            _ => self.target_type(&target_type_name(op)?, operands, 0),
        }
    }

    /// A type whose parameters are `operands`, with zeros to make at least `fewest` integers.
    pub(crate) fn target_type(
        &mut self,
        name: &str,
        operands: &[Operand],
        fewest: usize,
    ) -> Result<TypeId> {
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        for &operand in operands {
            match operand {
                Operand::Type(ty) => types.push(self.ty(ty)?),
                Operand::Word(word) => ints.push(word),
                Operand::Value(value) => {
                    ints.push(u32::try_from(self.constant_number(value)?).or(Err(ILL_TYPED))?);
                }
                _ => return Err(ILL_TYPED.into()),
            }
        }
        ints.resize(ints.len().max(fewest), 0);
        Ok(self.llvm.target_type(name, &types, &ints))
    }

    /// What a handle points into, where the drivers on this LLVM expect it as a pointer.
    fn handle_pointer(&self, op: Op) -> Option<StorageClass> {
        let first_with_types = match self.options.target_env {
            ir::TargetEnv::SpvIr => since::HANDLE_TYPES,
            _ => since::OPENCL_HANDLE_TYPES,
        };
        let is_old = !self.ir.target.is_hlsl() && self.llvm.version() < first_with_types;
        op.handle_class().filter(|_| is_old)
    }
}

fn target_type_name(op: Op) -> Result<String> {
    let name = op.info().and_then(|info| info.legacy_name().strip_prefix("Type"));
    Ok(format!("spirv.{}", name.ok_or_else(|| Fault::unknown(op))?))
}
