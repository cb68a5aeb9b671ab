//! Which functions call which.

use crate::{Func, Function, Inst, Module, Op};
use cranelift_entity::{EntitySet, SecondaryMap};

impl Function {
    /// The function that `inst` calls, if it is a direct call.
    #[inline]
    pub fn callee(&self, inst: Inst) -> Option<Func> {
        if self.insts.op(inst) != Op::FunctionCall {
            return None;
        }
        self.insts.operands(inst).first()?.global().map(Func)
    }

    /// Each direct call, with the function that it calls.
    pub fn calls(&self) -> impl Iterator<Item = (Inst, Func)> {
        let code = self.insts.may_hold(&[Op::FunctionCall]).then(|| self.body());
        code.into_iter().flatten().filter_map(|inst| Some((inst, self.callee(inst)?)))
    }
}

/// The direct calls of each function.
#[derive(Default)]
pub struct Callers(SecondaryMap<Func, Vec<(Func, Inst)>>);

impl Callers {
    /// Finds the calls in every function of `module`.
    pub fn new(module: &Module) -> Callers {
        let mut callers = Callers::default();
        for (&caller, body) in &module.functions {
            body.calls().for_each(|(call, callee)| callers.0[callee].push((caller, call)));
        }
        callers
    }

    /// Each call of `callee`, with the function that it is in.
    pub fn of(&self, callee: Func) -> &[(Func, Inst)] {
        &self.0[callee]
    }

    /// `functions`, and every function from which calls lead to one of them.
    pub fn leading_to(&self, mut functions: Vec<Func>) -> EntitySet<Func> {
        let mut found = EntitySet::new();
        while let Some(func) = functions.pop() {
            if found.insert(func) {
                functions.extend(self.of(func).iter().map(|&(caller, _)| caller));
            }
        }
        found
    }
}

impl Module {
    /// The functions that a constant names, or an instruction does other than as its callee.
    pub fn addressed_functions(&self) -> EntitySet<Func> {
        let in_globals = self.globals.keys().map(|global| self.globals.operands(global));
        let in_code = self.functions.values().flat_map(|body| {
            let past_callee = |inst| usize::from(body.callee(inst).is_some());
            body.body().map(move |inst| &body.insts.operands(inst)[past_callee(inst)..])
        });
        let mut addressed = EntitySet::new();
        addressed
            .extend(in_globals.chain(in_code).flatten().filter_map(|it| self.as_func(it.value()?)));
        addressed
    }

    /// Whether `func` is defined in another module. An intrinsic is defined in none.
    pub fn is_import(&self, func: Func) -> bool {
        self.functions.get(&func).is_some_and(Function::is_declaration)
            && !self.name_of(func).is_some_and(|name| name.starts_with("llvm."))
    }
}
