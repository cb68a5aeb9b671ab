//! SPIR-V may call a variable, a parameter or a member `Volatile`. LLVM says that only of accesses.

use rspv_ir::{
    Access, Decoration, Function, Global, Inst, Module, Op, Result, ReverseOptions, Type, Value,
    held_operation,
};
use rustc_hash::FxHashSet;

/// The volatile parts of a module's globals.
#[derive(Default)]
struct Volatile {
    /// Variables, and constant addresses inside them or inside a volatile member.
    addresses: FxHashSet<Global>,
    members: FxHashSet<(Type, u64)>,
    /// The structs and arrays that have such a member somewhere.
    holders: FxHashSet<Type>,
}

/// Marks each load, store and copy of volatile memory.
pub fn mark_accesses(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let globals = module.globals.has_any(Decoration::Volatile).then(|| Volatile::find(module));
    let (in_globals, volatile) = (globals.is_some(), globals.unwrap_or_default());
    for func in module.definitions() {
        let body = &module.functions[&func];
        if in_globals || body.insts.has_any(Decoration::Volatile) {
            for access in volatile.accesses(module, body) {
                module.functions[&func].change_access(access, Access::volatile);
            }
        }
    }
    Ok(())
}

impl Volatile {
    /// A global comes after its parts, so one sweep finds all.
    fn find(module: &Module) -> Volatile {
        let (mut found, no_body) = (Volatile::default(), Function::default());
        for global in module.globals.keys() {
            found.read_decorations(module, global);
            let mut parts = module.globals.operands(global).iter().filter_map(|part| part.ty());
            match module.globals.op(global) {
                Op::SpecConstantOp if found.leads_inside(module, &no_body, global.into()) => {
                    found.addresses.insert(global);
                }
                Op::TypeStruct | Op::TypeArray if parts.any(|ty| found.holders.contains(&ty)) => {
                    found.holders.insert(Type(global));
                }
                _ => {}
            }
        }
        found
    }

    fn read_decorations(&mut self, module: &Module, global: Global) {
        let decorations = module.globals.decorations(global);
        for decor in decorations.filter(|decor| decor.kind == Decoration::Volatile) {
            if let Some(member) = decor.member {
                self.members.insert((Type(global), member.into()));
                self.holders.insert(Type(global));
            } else {
                self.addresses.insert(global);
            }
        }
    }

    /// Whether `value` is made from a volatile global's address, or selects a volatile member.
    fn leads_inside(&self, module: &Module, body: &Function, value: Value) -> bool {
        let (op, operands) = body.definition(module, value);
        let (op, operands) = held_operation(op, operands);
        let is_pointer =
            body.type_of(module, value).is_some_and(|ty| module.storage_class(ty).is_some());
        let mut globals = operands.iter().filter_map(|operand| operand.global());
        is_pointer && op != Op::Load && globals.any(|global| self.addresses.contains(&global))
            || body.chain_steps(module, op, operands).any(|step| self.members.contains(&step))
    }

    /// The accesses to mark.
    fn accesses(&self, module: &Module, body: &Function) -> Vec<Inst> {
        let is_source = |&inst: &Inst| {
            body.insts.decoration(inst, Decoration::Volatile).is_some()
                || self.leads_inside(module, body, inst.into())
        };
        let sources = body.insts.keys().filter(is_source).map(Value::Inst).collect();
        let derived = body.derived_addresses(module, sources);
        let is_volatile = |value: Value| {
            let pointee = body.type_of(module, value).and_then(|ty| module.pointee(ty));
            pointee.is_some_and(|ty| self.holders.contains(&ty))
                || match value {
                    Value::Global(global) => self.addresses.contains(&global),
                    Value::Inst(inst) => derived.contains(&inst),
                }
        };
        let is_marked = |&inst: &Inst| {
            let pointers = match body.insts.op(inst) {
                Op::Load | Op::Store => 1,
                Op::CopyMemory | Op::CopyMemorySized => 2,
                _ => 0,
            };
            let pointers = body.insts.operands(inst).iter().take(pointers);
            pointers.filter_map(|pointer| pointer.value()).any(is_volatile)
        };
        body.body().filter(is_marked).collect()
    }
}
