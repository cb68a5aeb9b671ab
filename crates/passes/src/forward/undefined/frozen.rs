//! Does without `freeze`, by leaving it nothing to do: no poison reaches its operand.
//!
//! A driver inlines and forwards stores, so the search for what feeds a `freeze` goes through calls
//! and through memory.

use std::collections::BTreeMap;

use super::total::{Aim, make_total};
use rspv_ir::{
    Callers, Class, Func, Function, Inst, Llvm, Module, Op, Operands, Result, Rewrite,
    StorageClass, Value,
};
use rustc_hash::FxHashSet;

/// Makes total all that `freezes` are computed from, and removes them.
pub(super) fn thaw(module: &mut Module, freezes: Vec<(Func, Inst)>) -> Result<()> {
    if freezes.is_empty() {
        return Ok(());
    }
    let mut holders: Vec<Func> = freezes.iter().map(|&(func, _)| func).collect();
    holders.dedup();
    let search = Search {
        module,
        callers: None,
        pending: freezes,
        seen: FxHashSet::default(),
        returning: FxHashSet::default(),
        memories: Vec::new(),
        found: BTreeMap::new(),
    };
    for (func, insts) in search.run() {
        make_total(module, func, insts, Aim::NoPoison)?;
    }
    holders.into_iter().try_for_each(|func| {
        module.rewrite(func, |b, inst| match b.definition(inst.into()) {
            (Llvm::Freeze, operands) => operands.value(0).map(Rewrite::Replace),
            _ => Ok(Rewrite::Keep),
        })
    })
}

struct Search<'m> {
    module: &'m Module,
    callers: Option<Callers>,
    pending: Vec<(Func, Inst)>,
    seen: FxHashSet<(Func, Inst)>,
    /// The functions whose results are followed.
    returning: FxHashSet<Func>,
    /// The kinds of memory whose stores are followed.
    memories: Vec<StorageClass>,
    /// The instructions to make total.
    found: BTreeMap<Func, Vec<Inst>>,
}

impl Search<'_> {
    fn run(mut self) -> BTreeMap<Func, Vec<Inst>> {
        while let Some((func, inst)) = self.pending.pop() {
            if self.seen.insert((func, inst)) {
                self.visit(func, inst);
            }
        }
        self.found
    }

    fn visit(&mut self, func: Func, inst: Inst) {
        let module = self.module;
        let body = &module.functions[&func];
        let (op, operands) = body.definition(module, inst.into());
        let is_defined = |callee: &Func| !module.functions[callee].is_declaration();
        let sources = match op {
            Op::FunctionParameter => return self.follow_arguments(func, inst),
            Op::Load => return self.follow_load(func, inst),
            Op::Variable | Op::UntypedVariableKHR => return,
            _ if op.info().is_some_and(|info| info.class == Class::Atomic) => return,
            _ if let Some(callee) = body.callee(inst).filter(is_defined) => {
                return self.follow_results(callee);
            }
            // A poison address is undefined behaviour in LLVM too.
            Op::Store => &operands[1..],
            _ => operands,
        };
        self.pending.extend(sources.iter().filter_map(|source| Some((func, source.inst()?))));
        self.found.entry(func).or_default().push(inst);
    }

    fn follow_arguments(&mut self, func: Func, param: Inst) {
        let module = self.module;
        let Some(index) = module.functions[&func].params.iter().position(|&it| it == param) else {
            return;
        };
        for &(caller, call) in self.callers.get_or_insert_with(|| Callers::new(module)).of(func) {
            match module.functions[&caller].insts.operands(call).value(index + 1) {
                Ok(Value::Inst(argument)) => self.pending.push((caller, argument)),
                // Its undefined constants become zero.
                _ => self.found.entry(caller).or_default().push(call),
            }
        }
    }

    fn follow_results(&mut self, func: Func) {
        if self.returning.insert(func) {
            let body = &self.module.functions[&func];
            let ends = body.layout.iter().filter_map(|&block| body.terminator(block));
            let returns = ends.filter(|&end| body.insts.op(end) == Op::ReturnValue);
            self.pending.extend(returns.map(|end| (func, end)));
        }
    }

    /// Private memory may never have been written, so its load becomes volatile. Other memory holds
    /// poison only if some store has put it there.
    fn follow_load(&mut self, func: Func, load: Inst) {
        let body = &self.module.functions[&func];
        match accessed(self.module, body, load) {
            Some(StorageClass::Function) => self.found.entry(func).or_default().push(load),
            None | Some(StorageClass::UniformConstant | StorageClass::Input) => {}
            Some(class) if self.memories.contains(&class) => {}
            Some(class) => {
                self.memories.push(class);
                self.follow_stores(class);
            }
        }
    }

    fn follow_stores(&mut self, class: StorageClass) {
        let may_overlap = |other| other == class || [class, other].contains(&StorageClass::Generic);
        for (&func, body) in &self.module.functions {
            let stores = body.body().filter(|&inst| body.insts.op(inst) == Op::Store);
            let stores =
                stores.filter(|&it| accessed(self.module, body, it).is_some_and(may_overlap));
            self.pending.extend(stores.map(|store| (func, store)));
        }
    }
}

/// The kind of memory that a load or store reaches, as far as its own function shows.
fn accessed(module: &Module, body: &Function, access: Inst) -> Option<StorageClass> {
    let base = body.base_address(module, body.insts.operands(access).value(0).ok()?);
    module.storage_class(body.type_of(module, base)?)
}
