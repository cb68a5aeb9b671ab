//! Finds storage classes for pointers that have no address space.
//!
//! To OpenCL, address space 0 is a work-item's private memory. To C, Rust and most other languages it
//! is all memory: variables of the module lie there, and so do a kernel's buffers. Here such pointers
//! are *open*. Those that may flow into each other form a group, and each group gets the one class
//! that all its members point into, or else `Generic`. So a table is read as constant memory, and a
//! module needs OpenCL 2.0's features only where one pointer really serves several kinds of memory.

mod apply;
mod flow;
mod groups;
mod retype;

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Decoration, ForwardOptions, Func, FunctionParameterAttribute, Inst, Llvm, Module, Op, Result,
    SourceLanguage, StorageClass, Type, TypeKind, held_operation,
};

/// Gives every open pointer and variable its storage class. A module that uses address space 0 as
/// OpenCL does is left alone.
pub fn place_pointers(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let Some(open) = Open::find(module, options) else {
        return Ok(());
    };
    let plan = flow::follow(module, &open, options);
    apply::apply(module, &open, plan, options)
}

/// The pointers whose storage class is yet to be found.
struct Open {
    /// The class that the reader gave them.
    class: StorageClass,
    /// Whether they may point anywhere. If not, the module has only some plain constants among them,
    /// and a pointer from elsewhere is a private one.
    is_flat: bool,
    /// The types that are such a pointer, or have one among their parts.
    holders: EntitySet<Type>,
}

impl Open {
    fn find(module: &Module, options: &ForwardOptions) -> Option<Open> {
        if module.is_generic_by_default() {
            return Some(Open::new(module, StorageClass::Generic, true));
        }
        let class = StorageClass::Function;
        let variables =
            module.roots.iter().filter_map(|&root| Some((root, module.variable(root)?)));
        let mut variables = variables.filter(|(_, variable)| variable.class == class).peekable();
        let (has_buffers, has_casts) = (has_open_buffers(module, options), has_open_casts(module));
        if variables.peek().is_none() && !has_buffers && !has_casts {
            return None;
        }
        let mut open =
            Open::new(module, class, has_buffers || has_casts && !has_generic_pointers(module));
        open.is_flat |= variables.any(|(root, variable)| {
            module.linkage(root).is_some()
                || module.globals.decoration(root, Decoration::Constant).is_none()
                || variable.contents.is_some_and(|ty| open.holders.contains(ty))
        });
        Some(open)
    }

    fn new(module: &Module, class: StorageClass, is_flat: bool) -> Open {
        let mut holders = EntitySet::new();
        for ty in module.globals.keys().map(Type) {
            let mut parts = module.globals.operands(ty.0).iter().filter_map(|part| part.ty());
            let holds = match module.kind(ty) {
                TypeKind::Pointer { class: own, .. } => own == class,
                TypeKind::Array { .. } | TypeKind::Vector { .. } | TypeKind::Struct { .. } => {
                    parts.any(|part| holders.contains(part))
                }
                _ => false,
            };
            holders.extend(holds.then_some(ty));
        }
        Open { class, is_flat, holders }
    }

    fn is_pointer(&self, module: &Module, ty: Type) -> bool {
        module.storage_class(ty) == Some(self.class)
    }
}

/// Whether a kernel of some language other than OpenCL's uses a buffer with no address space, or one
/// that the options name takes one.
fn has_open_buffers(module: &Module, options: &ForwardOptions) -> bool {
    let has_one = |kernel: Func| {
        let body = &module.functions[&kernel];
        let is_open = |param: Inst| {
            body.insts.op(param) == Op::FunctionParameter
                && body.insts.ty(param).and_then(|ty| module.storage_class(ty))
                    == Some(StorageClass::Function)
                && is_buffer(module, kernel, param)
        };
        let mut used =
            body.body().flat_map(|inst| body.insts.operands(inst)).filter_map(|it| it.inst());
        body.params.iter().copied().any(is_open)
            && (!options.kernels.is_empty() || used.any(is_open))
    };
    module.source.language.is_none_or(|(language, _)| language == SourceLanguage::Unknown)
        && module.entry_points.iter().any(|entry| has_one(entry.func))
}

/// Whether a kernel's pointer parameter leads to memory of the host's.
fn is_buffer(module: &Module, kernel: Func, param: Inst) -> bool {
    let body = &module.functions[&kernel];
    !body.has_attribute(param, FunctionParameterAttribute::ByVal)
        && body.insts.decoration(param, Llvm::HANDLE).is_none()
}

/// Whether anything is cast between address space 0 and a named one.
fn has_open_casts(module: &Module) -> bool {
    let globals = &module.globals;
    let is_open = |ty: Option<Type>| {
        ty.and_then(|ty| module.storage_class(module.scalar_of(ty))) == Some(StorageClass::Function)
    };
    let in_constants = globals.may_hold(&[Op::SpecConstantOp])
        && globals.keys().any(|it| {
            globals.op(it) == Op::SpecConstantOp
                && held_operation(Op::SpecConstantOp, globals.operands(it)).0 == Llvm::AddrSpaceCast
        });
    in_constants
        || module.definitions_with(&[Llvm::AddrSpaceCast]).iter().any(|func| {
            let body = &module.functions[func];
            body.body()
                .any(|it| body.insts.op(it) == Llvm::AddrSpaceCast && is_open(body.insts.ty(it)))
        })
}

/// A language that has these keeps address space 0 for private memory, and for its functions.
fn has_generic_pointers(module: &Module) -> bool {
    module.globals.keys().any(|it| module.storage_class(Type(it)) == Some(StorageClass::Generic))
}
