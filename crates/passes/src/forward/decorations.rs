//! Leaves out the decorations of a kernel module that stand on a target that may not have them.
//!
//! They come from `spirv.Decorations` metadata, which an optimiser may leave on any value. Each of
//! these only promises something, or has reached the accesses that it governs, so no meaning is lost.

use rspv_ir::entity::EntityRef;
use rspv_ir::{
    Arena, Decor, Decoration, ForwardOptions, FunctionParameterAttribute, Module, Op, OpExt,
    OpenCl, Result, StorageClass, Version,
};

/// Removes every such decoration.
pub fn drop_misplaced(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let version = module.max_version(options);
    for (global, kept) in misplaced(module, &module.globals, version) {
        keep(&mut module.globals, global, &kept);
    }
    for index in 0..module.functions.len() {
        for (inst, kept) in misplaced(module, &module.functions[index].insts, version) {
            keep(&mut module.functions[index].insts, inst, &kept);
        }
    }
    Ok(())
}

/// Each entry with a decoration too many, and for each of its decorations whether that stays.
fn misplaced<K: EntityRef>(
    module: &Module,
    arena: &Arena<K>,
    version: Version,
) -> Vec<(K, Vec<bool>)> {
    let verdicts = |key: K| {
        let class = arena.ty(key).and_then(|ty| module.storage_class(module.scalar_of(ty)));
        let target = Target { op: arena.op(key), class, version };
        arena.decorations(key).map(move |decor| decor.member.is_some() || target.takes(decor))
    };
    let faulty = arena.decorated().filter(|&key| !verdicts(key).all(|fits| fits));
    faulty.map(|key| (key, verdicts(key).collect())).collect()
}

fn keep<K: EntityRef>(arena: &mut Arena<K>, key: K, kept: &[bool]) {
    let mut kept = kept.iter();
    arena.retain_decorations(key, |_| kept.next() == Some(&true));
}

struct Target {
    op: Op,
    /// Where it points, if it is a pointer.
    class: Option<StorageClass>,
    version: Version,
}

impl Target {
    fn takes(&self, decor: Decor<'_>) -> bool {
        use Decoration as D;
        let is_variable = self.op.is_variable();
        let is_pointer = self.class.is_some() && self.op != Op::Function;
        let is_object = is_variable || self.op == Op::FunctionParameter && is_pointer;
        let is_private = matches!(self.class, Some(StorageClass::Function | StorageClass::Private));
        match decor.kind {
            D::Constant => is_variable && self.class != Some(StorageClass::Function),
            D::NonWritable => is_variable && is_private && self.version >= Version::V1_4,
            D::Restrict | D::Aliased | D::Volatile | D::Coherent | D::NonReadable => is_object,
            D::Alignment | D::AlignmentId | D::MaxByteOffset | D::MaxByteOffsetId => is_pointer,
            D::FuncParamAttr => self.takes_attribute(decor),
            D::NoUnsignedWrap => self.may_wrap(),
            D::NoSignedWrap => self.may_wrap() || matches!(self.op, Op::SNegate | OpenCl::SAbs),
            D::BuiltIn | D::LinkageAttributes if self.class == Some(StorageClass::Function) => {
                self.op == Op::Function
            }
            _ => true,
        }
    }

    fn takes_attribute(&self, decor: Decor<'_>) -> bool {
        use FunctionParameterAttribute as A;
        let attribute = decor.operands.first().and_then(|it| it.word()).map(A);
        match self.op {
            Op::Function => matches!(attribute, Some(A::Zext | A::Sext)),
            op => op == Op::FunctionParameter,
        }
    }

    fn may_wrap(&self) -> bool {
        matches!(self.op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical)
    }
}
