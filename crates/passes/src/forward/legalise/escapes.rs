//! Which addresses a function, or anything that it calls, may keep for later.

use rspv_ir::entity::EntitySet;
use rspv_ir::{Class, Func, Function, FunctionParameterAttribute, Inst, Module, Op, OpExt};
use rustc_hash::FxHashMap;

/// Calls nested deeper than this are taken to keep their arguments.
const DEEPEST_CALL: usize = 16;

/// The values of `func` that may be kept, or that one of those or of `known` is computed from.
pub fn kept(module: &Module, func: &Function, known: Vec<Inst>) -> EntitySet<Inst> {
    let mut search = Search { module, callees: FxHashMap::default() };
    search.kept(func, known, 0)
}

struct Search<'m> {
    module: &'m Module,
    /// What each callee keeps; `None` while that is being found out.
    callees: FxHashMap<Func, Option<EntitySet<Inst>>>,
}

impl Search<'_> {
    fn kept(&mut self, func: &Function, mut pending: Vec<Inst>, depth: usize) -> EntitySet<Inst> {
        for inst in func.body() {
            let (op, operands) = (func.insts.op(inst), func.insts.operands(inst));
            let callee = operands.first().and_then(|it| self.module.as_func(it.value()?));
            for (index, operand) in operands.iter().enumerate() {
                let is_kept = match op {
                    Op::FunctionCall => {
                        index > 0 && self.keeps(callee, index - 1, depth) != Some(false)
                    }
                    Op::ReturnValue | Op::FunctionPointerCallINTEL | Op::AsmCallINTEL => true,
                    _ => index > 0 && (op == Op::Store || class_of(op) == Some(Class::Atomic)),
                };
                pending.extend(operand.inst().filter(|_| is_kept));
            }
        }
        let mut kept = EntitySet::new();
        while let Some(inst) = pending.pop() {
            if kept.insert(inst) && hands_on(func.insts.op(inst)) {
                pending.extend(func.insts.operands(inst).iter().filter_map(|it| it.inst()));
            }
        }
        kept
    }

    /// Whether `callee` may keep its parameter `index`, if that can be told.
    fn keeps(&mut self, callee: Option<Func>, index: usize, depth: usize) -> Option<bool> {
        use FunctionParameterAttribute as Attribute;
        let callee = callee?;
        let body = self.module.functions.get(&callee)?;
        let param = *body.params.get(index)?;
        let promises = |attribute| body.has_attribute(param, attribute);
        if promises(Attribute::NoCapture) || promises(Attribute::ByVal) {
            return Some(false);
        }
        if !self.callees.contains_key(&callee) && !body.is_declaration() && depth < DEEPEST_CALL {
            self.callees.insert(callee, None);
            let kept = self.kept(body, Vec::new(), depth + 1);
            self.callees.insert(callee, Some(kept));
        }
        Some(self.callees.get(&callee)?.as_ref()?.contains(param))
    }
}

fn class_of(op: Op) -> Option<Class> {
    op.info().map(|info| info.class)
}

/// Whether the result of `op` may hold an address that an operand holds.
fn hands_on(op: Op) -> bool {
    use Class::{Arithmetic, Bit, Composite, Conversion};
    op.is_access_chain()
        || op.is_ir_only()
        || matches!(op, Op::Select | Op::Phi)
        || matches!(class_of(op), Some(Arithmetic | Bit | Composite | Conversion))
}
