//! Follows a function's pointers through access chains, casts and choices.

use crate::{Function, Inst, Module, Op, OpExt, Operand, Ops, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

impl Function {
    /// Each composite that an access chain goes into, with the index; 0 if that is no constant.
    /// Any other operation has no steps.
    pub fn chain_steps<'a>(
        &self,
        module: &'a Module,
        op: Op,
        operands: &'a [Operand],
    ) -> impl Iterator<Item = (Type, u64)> + use<'a> {
        let (mut ty, indices) = match operands {
            _ if !op.is_access_chain() => (None, operands),
            [Operand::Type(base), _, indices @ ..] => (Some(*base), indices),
            [Operand::Value(base), indices @ ..] => {
                (self.type_of(module, *base).and_then(|ty| module.pointee(ty)), indices)
            }
            _ => (None, operands),
        };
        indices.iter().skip(op.steps_over_base().into()).map_while(move |index| {
            let (outer, index) = (ty?, module.int_value(index.value()?).unwrap_or(0));
            ty = module.member_type(outer, index);
            Some((outer, index))
        })
    }

    /// The instructions whose result may point into what one of `sources` points to. A pointer
    /// that goes through memory, an integer or a call is not followed.
    pub fn derived_addresses(&self, module: &Module, mut sources: Vec<Value>) -> FxHashSet<Inst> {
        let mut users: FxHashMap<Value, Vec<Inst>> = FxHashMap::default();
        for inst in self.body().filter(|&inst| self.passes_address_on(module, inst)) {
            for value in self.insts.operands(inst).iter().filter_map(|operand| operand.value()) {
                users.entry(value).or_default().push(inst);
            }
        }
        let mut derived = FxHashSet::default();
        while let Some(source) = sources.pop() {
            derived.extend(source.inst());
            sources.extend(users.remove(&source).into_iter().flatten().map(Value::Inst));
        }
        derived
    }

    /// The pointer that access chains and casts lead back to from `pointer`.
    pub fn base_address(&self, module: &Module, pointer: Value) -> Value {
        let source = |&value: &Value| {
            let (op, operands) = self.definition(module, value);
            let (op, operands) = crate::held_operation(op, operands);
            let is_cast = matches!(op, Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr);
            let source = operands.iter().find_map(|operand| operand.value())?;
            module.storage_class(self.type_of(module, source)?)?;
            (is_cast || op.is_access_chain()).then_some(source)
        };
        let chain = std::iter::successors(Some(pointer), source);
        chain.take(crate::limits::NESTING.most as usize).last().unwrap_or(pointer)
    }

    fn passes_address_on(&self, module: &Module, inst: Inst) -> bool {
        let op = self.insts.op(inst);
        let is_cast = Ops::POINTER_CASTS.has(op);
        (is_cast || op.is_access_chain() || matches!(op, Op::CopyObject | Op::Select | Op::Phi))
            && self.insts.ty(inst).is_some_and(|ty| module.storage_class(ty).is_some())
    }
}
