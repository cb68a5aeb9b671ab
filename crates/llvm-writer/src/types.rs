//! Types.

use rspv_ir::{self as ir, Decoration, FPEncoding, Llvm, Op, Operand, Operands, StorageClass};
use rspv_llvm::{IllTyped, Type, TypeKind};

use crate::{Fault, Result, Writer};

/// The operands of `OpTypeImage` with its optional access qualifier, less the sampled type.
const IMAGE_PARAMETERS: usize = 7;

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn ty(&mut self, ty: ir::Type) -> Result<Type<'a>> {
        if let Some(known) = self.types[ty] {
            return Ok(known);
        }
        let made = self.nested(|writer| writer.make_type(ty))?;
        self.types[ty] = Some(made);
        Ok(made)
    }

    pub(crate) fn void(&self) -> Result<Type<'a>> {
        Ok(self.llvm.plain_type(TypeKind::Void)?)
    }

    pub(crate) fn size_type(&self) -> Result<Type<'a>> {
        Ok(self.llvm.int_type(self.ir.pointer_bits())?)
    }

    /// The bytes between elements of an array of `ty`.
    pub(crate) fn size_of(&self, ty: Type<'a>) -> Result<u64> {
        Ok(self.llvm.module().layout(ty).ok_or(IllTyped)?.alloc_size)
    }

    /// `scalar` with as many lanes as `shape` has.
    pub(crate) fn shaped_like(&self, shape: Type<'a>, scalar: Type<'a>) -> Result<Type<'a>> {
        Ok(match shape.kind() {
            TypeKind::Vector => self.llvm.vector_type(scalar, shape.length() as u32)?,
            _ => scalar,
        })
    }

    /// A structure without its name, as intrinsics return it; any other type itself.
    pub(crate) fn literal(&self, ty: Type<'a>) -> Result<Type<'a>> {
        Ok(match ty.kind() {
            TypeKind::Struct => self.llvm.struct_type("", ty.subtypes(), false)?,
            _ => ty,
        })
    }

    pub(crate) fn address_space(&self, class: StorageClass) -> Result<u32> {
        let class = match class {
            StorageClass::CodeSectionINTEL if !self.options.function_pointer_address_space => {
                StorageClass::Function
            }
            StorageClass::Private if self.is_vector_compute() => StorageClass::Function,
            _ => class,
        };
        ir::address_space_of(class).ok_or_else(|| {
            let name = class.name().unwrap_or("with an unknown number");
            Fault::unsupported(format!("the storage class {name} has no address space in LLVM IR"))
        })
    }

    fn type_list(&mut self, operands: &[Operand]) -> Result<Vec<Type<'a>>> {
        (0..operands.len()).map(|index| self.ty(operands.ty(index)?)).collect()
    }

    fn make_type(&mut self, ty: ir::Type) -> Result<Type<'a>> {
        use ir::TypeKind as Kind;
        Ok(match self.ir.kind(ty) {
            Kind::Void => self.void()?,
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
                self.llvm.pointer_type(self.code_address_space()?)?
            }
            Kind::Pointer { class, .. } => self.llvm.pointer_type(self.address_space(class)?)?,
            Kind::Function { result, params } => {
                let (result, parameters) = (self.ty(result)?, self.type_list(params)?);
                self.llvm.function_type(result, &parameters, false)?
            }
            Kind::Other(op) => self.opaque_type(op, self.ir.globals.operands(ty.0))?,
        })
    }

    fn float_type(&self, width: u32, encoding: Option<FPEncoding>) -> Result<Type<'a>> {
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

    fn array_type(&mut self, element: ir::Type, length: u64) -> Result<Type<'a>> {
        let element = self.ty(element)?;
        Ok(self.llvm.array_type(element, length)?)
    }

    fn struct_type(&mut self, ty: ir::Type, members: &[Operand]) -> Result<Type<'a>> {
        let name = self.ir.name_of(ty).filter(|name| !name.is_empty());
        let packed = self.ir.globals.decoration(ty.0, Decoration::CPacked).is_some();
        let members = self.type_list(members)?;
        // Clang leaves the structs that only arrange a layout without a name.
        let unnamed = if self.ir.is_shader() && packed { "" } else { "structtype" };
        Ok(self.llvm.struct_type(name.unwrap_or(unnamed), &members, packed)?)
    }

    fn opaque_type(&mut self, op: Op, operands: &'a [Operand]) -> Result<Type<'a>> {
        let is_opencl_c =
            !self.ir.is_shader() && self.options.target_env != rspv_ir::TargetEnv::SpvIr;
        if rspv_llvm::OPENCL_HANDLES_ARE_POINTERS
            && is_opencl_c
            && let Some(class) = handle_class(op)
        {
            return Ok(self.llvm.pointer_type(self.address_space(class)?)?);
        }
        match op {
            Op::TypeOpaque => Ok(self.llvm.opaque_type(self.ir.text(operands.text(0)?))),
            Op::TypePipeStorage => {
                Ok(self.llvm.pointer_type(self.address_space(StorageClass::CrossWorkgroup)?)?)
            }
            Op::TypeTokenINTEL | Llvm::TypeToken => Ok(self.llvm.plain_type(TypeKind::Token)?),
            Llvm::TypeTarget => {
                self.target_type(self.ir.text(operands.text(0)?), &operands[1..], 0)
            }
            Op::TypeImage | Op::TypeSampledImage if self.ir.is_shader() => {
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
    ) -> Result<Type<'a>> {
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        for &operand in operands {
            match operand {
                Operand::Type(ty) => types.push(self.ty(ty)?),
                Operand::Word(word) => ints.push(word),
                Operand::Value(value) => {
                    ints.push(u32::try_from(self.constant_number(value)?).or(Err(IllTyped))?);
                }
                _ => return Err(Fault::IllTyped),
            }
        }
        ints.resize(ints.len().max(fewest), 0);
        Ok(self.llvm.target_type(name, &types, &ints)?)
    }
}

/// What an OpenCL C handle points into, where it is a pointer.
fn handle_class(op: Op) -> Option<StorageClass> {
    match op {
        Op::TypeImage | Op::TypeSampledImage | Op::TypePipe => Some(StorageClass::CrossWorkgroup),
        Op::TypeSampler => Some(StorageClass::UniformConstant),
        Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeQueue | Op::TypeReserveId => {
            Some(StorageClass::Function)
        }
        _ => None,
    }
}

fn target_type_name(op: Op) -> Result<String> {
    let name = op.info().and_then(|info| info.legacy_name().strip_prefix("Type"));
    Ok(format!("spirv.{}", name.ok_or_else(|| Fault::unknown(op))?))
}
