//! Data layouts other than SPIR's. The optimiser has computed offsets and sizes by the module's own,
//! so a type that a driver would lay out otherwise gets a stand-in that says where each part is.

use super::with_users;
use crate::forward::legalise::consumer::is_standard;
use rspv_ir::{
    Decoration, Error, Function, Inst, Layouts, Module, Op, OpExt, Operand, Result, Type, TypeKind,
    Value, operands,
};
use std::collections::BTreeMap;

/// The types that the module lays out otherwise than a driver does.
#[derive(Default)]
pub(super) struct Foreign {
    /// Those that can have a stand-in, in order.
    pub types: Vec<Type>,
    /// Pointers that get more room than they need, each with the bytes to spare.
    pub roomy: BTreeMap<Type, u64>,
    /// Other pointers and plain numbers of another size, for which nothing can stand in.
    misfits: Vec<Type>,
}

impl Foreign {
    pub fn find(module: &Module) -> Foreign {
        let mut foreign = Foreign::default();
        let (mut own, mut drivers) = (Layouts::default(), Layouts::of_drivers());
        let types = module.globals.keys().filter(|&it| module.globals.ty(it).is_none()).map(Type);
        for ty in types.filter(|_| module.data_layout.is_some()) {
            let (size, usual) = (own.size(module, ty), drivers.size(module, ty));
            match module.kind(ty) {
                _ if size == usual && own.offsets(module, ty) == drivers.offsets(module, ty) => {}
                TypeKind::Int { width, .. } if !is_standard(width) => foreign.types.push(ty),
                TypeKind::Pointer { .. } if size > usual => {
                    foreign.roomy.extend(size.zip(usual).map(|(size, usual)| (ty, size - usual)))
                }
                TypeKind::Vector { element, .. } if foreign.spare_bytes(element) > 0 => {
                    foreign.misfits.push(ty)
                }
                _ if module.member_type(ty, 0).is_some() => foreign.types.push(ty),
                _ => foreign.misfits.push(ty),
            }
        }
        foreign
    }

    pub fn has(&self, ty: Type) -> bool {
        self.types.binary_search(&ty).is_ok()
    }

    /// How many bytes of its room in an aggregate a value of this type leaves over.
    pub fn spare_bytes(&self, ty: Type) -> u64 {
        self.roomy.get(&ty).copied().unwrap_or(0)
    }

    /// Refuses a module in which the size of a misfit matters.
    pub fn refuse_misfits(&self, module: &Module) -> Result<()> {
        if self.misfits.is_empty() {
            return Ok(());
        }
        let holders = with_users(module, &self.misfits, |ty| module.member_type(ty, 0).is_some());
        let misfits = |ty: Type, is_alone: bool| {
            holders.contains(ty) && !(is_alone && module.member_type(ty, 0).is_none())
        };
        for (&func, body) in &module.functions {
            for inst in body.body() {
                let is_misfit = match body.insts.op(inst) {
                    op if op.is_access_chain() => {
                        stepped_type(module, body, inst).is_some_and(|ty| holders.contains(ty))
                    }
                    _ => {
                        held_type(module, body, inst).is_some_and(|(ty, alone)| misfits(ty, alone))
                    }
                };
                if is_misfit {
                    let message = "The data layout gives a pointer or a number another size than \
                                   the target has, and this memory depends on that";
                    return Err(
                        Error::unsupported(message).at(|| module.position(func, body.sites[inst]))
                    );
                }
            }
        }
        Ok(())
    }
}

/// The type that an access chain moves through, unless it stays where it is.
fn stepped_type(module: &Module, body: &Function, chain: Inst) -> Option<Type> {
    let (source, indices) = match *body.insts.operands(chain) {
        [Operand::Type(source), _, ref indices @ ..] => (source, indices),
        [Operand::Value(base), ref indices @ ..] => {
            (module.pointee(module.scalar_of(body.type_of(module, base)?))?, indices)
        }
        _ => return None,
    };
    let is_zero = |index: &Operand| index.value().and_then(|it| module.int_value(it)) == Some(0);
    (!indices.iter().all(is_zero)).then_some(source)
}

/// The type that `inst` declares, loads or stores, and whether that has a variable to itself.
fn held_type(module: &Module, body: &Function, inst: Inst) -> Option<(Type, bool)> {
    let is_alone = |pointer: Value| {
        let uncast = match body.definition(module, pointer) {
            (Op::Bitcast | Op::PtrCastToGeneric, &[Operand::Value(source)]) => source,
            _ => pointer,
        };
        body.definition(module, uncast).0.is_variable()
    };
    match body.definition(module, inst.into()) {
        (Op::Load, &[Operand::Value(from), ..]) => Some((body.insts.ty(inst)?, is_alone(from))),
        (Op::Store, &[Operand::Value(to), Operand::Value(value), ..]) => {
            Some((body.type_of(module, value)?, is_alone(to)))
        }
        _ => Some((module.variable_contents(&body.insts, inst)?, true)),
    }
}

/// Gives each variable that states no alignment that of its type, which a stand-in may not have.
pub(super) fn state_alignments(module: &mut Module, is_replaced: impl Fn(Type) -> bool) {
    let (mut own, mut drivers) = (Layouts::default(), Layouts::of_drivers());
    for variable in module.roots.clone() {
        if module.globals.decoration(variable, Decoration::Alignment).is_none()
            && let Some(ty) = module.variable_contents(&module.globals, variable)
            && let Some((own, usual)) = own.of(module, ty).zip(drivers.of(module, ty))
            && (own.align > usual.align || is_replaced(ty))
            && let Ok(bytes) = u32::try_from(own.align)
        {
            module.globals.decorate(variable, Decoration::Alignment, &operands![bytes]);
        }
    }
}
