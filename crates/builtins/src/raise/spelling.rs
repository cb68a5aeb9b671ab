//! The source-level types and type names that mangled names give to IR types.

use std::rc::Rc;

use rspv_ir::{
    AddressSpaceMap, Dim, FPEncoding, Module, Op, OpExt, Operand, StorageClass, Type, TypeKind,
};

use super::{Callee, Form, Param, Part};
use crate::{CType, Qualifiers, mangle};

/// The name that `callee` links by, when its parameters have these types.
pub fn linkage_name(
    module: &Module,
    callee: &Callee,
    params: &[Type],
    spaces: &AddressSpaceMap,
) -> String {
    let name = callee.base_name(module);
    if !matches!(callee.form, Form::OpenCl | Form::Spirv) {
        return name;
    }
    let kinds = callee.spelling.iter().chain(callee.spelling.last().into_iter().cycle());
    let spell = |(&ty, &param)| parameter(module, callee, ty, param, spaces);
    mangle(&name, &params.iter().zip(kinds).map(spell).collect::<Vec<_>>())
}

fn parameter(
    module: &Module,
    callee: &Callee,
    ty: Type,
    param: Param,
    spaces: &AddressSpaceMap,
) -> CType {
    let speller = Speller {
        module,
        spaces,
        form: callee.form,
        signed: !matches!(
            param,
            Param::Unsigned
                | Param::ConstUnsigned
                | Param::VolatileUnsigned
                | Param::AtomicUnsigned
        ),
    };
    let (class, pointee) = match (param, module.kind(ty)) {
        (Param::MemoryOrder, _) => return CType::Named("memory_order".into()),
        (Param::MemoryScope, _) => return CType::Named("memory_scope".into()),
        (Param::NdRange, _) => return CType::Named("ndrange_t".into()),
        (Param::Block, _) => return CType::Block,
        (_, TypeKind::Pointer { class, pointee }) => (class, callee.pointee.or(pointee)),
        _ => return speller.spell(ty),
    };
    let pointee = match param {
        Param::Void | Param::ConstVoid => CType::Void,
        Param::Atomic | Param::AtomicUnsigned => CType::Atomic(Rc::new(speller.pointee(pointee))),
        _ => speller.pointee(pointee),
    };
    let qualifiers = Qualifiers {
        address_space: spaces.of(class).unwrap_or(0),
        constant: matches!(param, Param::Const | Param::ConstUnsigned | Param::ConstVoid),
        volatile: matches!(
            param,
            Param::Volatile | Param::VolatileUnsigned | Param::Atomic | Param::AtomicUnsigned
        ),
    };
    CType::Pointer(Rc::new(pointee), qualifiers)
}

/// Spells types. It recurses only as deep as types nest, which the readers limit.
struct Speller<'a> {
    module: &'a Module,
    spaces: &'a AddressSpaceMap,
    form: Form,
    signed: bool,
}

impl Speller<'_> {
    fn spell(&self, ty: Type) -> CType {
        let module = self.module;
        let int = |bits| CType::Int { bits, signed: self.signed };
        match module.kind(ty) {
            TypeKind::Void => CType::Void,
            TypeKind::Bool => CType::Bool,
            TypeKind::Float { width, encoding: None } => CType::Float(width),
            TypeKind::Float { encoding: Some(encoding), .. }
                if encoding == FPEncoding::BFloat16KHR.0 =>
            {
                CType::BFloat16
            }
            TypeKind::Int { width, .. } | TypeKind::Float { width, .. } => {
                int(if matches!(width, 8 | 16 | 64) { width } else { 32 })
            }
            TypeKind::Vector { element, len } => CType::Vector(Rc::new(self.spell(element)), len),
            TypeKind::Array { element, .. }
            | TypeKind::RuntimeArray { element }
            | TypeKind::Matrix { column: element, .. } => {
                self.pointer_in(StorageClass::Function, self.spell(element))
            }
            TypeKind::Pointer { class, pointee } => self.pointer_in(class, self.pointee(pointee)),
            TypeKind::Struct { .. } => {
                CType::Named(module.name_of(ty).unwrap_or("structtype").into())
            }
            TypeKind::Function { .. } => CType::Other,
            TypeKind::Other(op) => {
                match opencl_opaque_name(module, ty).filter(|_| self.form == Form::OpenCl) {
                    Some(name) => CType::Named(name.into()),
                    None => self.pointer_in(
                        op.handle_class().unwrap_or(StorageClass::CrossWorkgroup),
                        CType::Named(spirv_opaque_name(module, ty).into()),
                    ),
                }
            }
        }
    }

    /// What an untyped pointer points to is `char`.
    fn pointee(&self, pointee: Option<Type>) -> CType {
        pointee.map_or(CType::Int { bits: 8, signed: self.signed }, |ty| self.spell(ty))
    }

    fn pointer_in(&self, class: StorageClass, pointee: CType) -> CType {
        let address_space = self.spaces.of(class).unwrap_or(0);
        CType::Pointer(Rc::new(pointee), Qualifiers { address_space, ..Qualifiers::default() })
    }
}

/// A type as it appears inside a name, such as `uchar4`. One that OpenCL C lacks is mangled.
pub fn type_name(module: &Module, ty: Type, unsigned: bool) -> String {
    let sign = if unsigned && module.is_int(ty) { "u" } else { "" };
    let spaces = &AddressSpaceMap::default();
    let scalar =
        Speller { module, spaces, form: Form::Spirv, signed: true }.spell(module.scalar_of(ty));
    let name = match scalar {
        CType::Void => "void",
        CType::Bool => "bool",
        CType::Int { bits: 8, .. } => "char",
        CType::Int { bits: 16, .. } => "short",
        CType::Int { bits: 32, .. } => "int",
        CType::Int { .. } => "long",
        CType::Float(16) => "half",
        CType::Float(32) => "float",
        CType::Float(_) => "double",
        other => &mangle("", &[other]).split_off("_Z0".len()),
    };
    let lanes = module.vector_len(ty).map(|len| len.to_string()).unwrap_or_default();
    format!("{sign}{name}{lanes}")
}

fn opencl_opaque_name(module: &Module, ty: Type) -> Option<String> {
    let name = match module.type_op(ty) {
        Op::TypeImage => return opencl_image_name(module.globals.operands(ty.0)),
        Op::TypeSampler => "sampler",
        Op::TypeEvent => "event",
        Op::TypeDeviceEvent => "clkevent",
        Op::TypeQueue => "queue",
        Op::TypeReserveId => "reserveid",
        Op::TypePipe => "pipe",
        op => {
            let avc = op.name()?.strip_prefix("TypeAvc")?.strip_suffix("INTEL")?;
            return Some(
                Callee::new(&["ocl_intel_sub_group_avc".into(), Part::Snake(avc), "_t".into()])
                    .base_name(module),
            );
        }
    };
    Some(format!("ocl_{name}"))
}

fn opencl_image_name(operands: &[Operand]) -> Option<String> {
    let word = |index: usize| operands.get(index).and_then(|operand| operand.word());
    let flag = |index, suffix| if word(index) == Some(1) { suffix } else { "" };
    let shape = match Dim(word(1)?) {
        Dim::Dim1D => "1d",
        Dim::Dim2D => "2d",
        Dim::Dim3D => "3d",
        Dim::Buffer => "1d_buffer",
        _ => return None,
    };
    let access = ["ro", "wo", "rw"].get(word(7).unwrap_or(0) as usize)?;
    Some(format!(
        "ocl_image{shape}{}{}{}_{access}",
        flag(3, "_array"),
        flag(4, "_msaa"),
        flag(2, "_depth")
    ))
}

/// Such as `__spirv_Image__void_1_0_0_0_0_0_0`: the opcode, then each operand.
fn spirv_opaque_name(module: &Module, ty: Type) -> String {
    let op = module.type_op(ty);
    let base = op.info().map_or("Opaque", |info| info.legacy_name().trim_start_matches("Type"));
    let mut operands = module.globals.operands(ty.0);
    let mut is_image = op == Op::TypeImage;
    if let (Op::TypeSampledImage | Op::TypeVmeImageINTEL, &[Operand::Type(image)]) = (op, operands)
    {
        (operands, is_image) = (module.globals.operands(image.0), true);
    }
    let parts = operands.iter().filter_map(|&operand| match operand {
        Operand::Type(part) => Some(type_name(module, part, module.scalar_width(part) == Some(32))),
        Operand::Value(value) => Some(module.int_value(value)?.to_string()),
        _ => Some(operand.word()?.to_string()),
    });
    let read_only = (is_image && operands.len() == 7).then(|| "0".to_owned());
    let parts: Vec<_> = parts.chain(read_only).collect();
    let separator = if parts.is_empty() { "" } else { "__" };
    format!("__spirv_{base}{separator}{}", parts.join("_"))
}
