//! Where one pointer may point to any of many local variables, those become the elements of one
//! array. An access then takes an index, and not a switch with a case for each.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Builder, Function, Inst, Layouts, Module, Op, OpExt, Operand, Result, Type, operands,
};
use rustc_hash::FxHashMap;

use crate::forward::shader::numbers::leaves;

/// Up to this many stay apart, so that a driver can keep them in registers.
const MOST_APART: usize = 8;

pub fn gather(module: &mut Module) -> Result<()> {
    for func in module.definitions() {
        for pool in pools(module, &module.functions[&func]) {
            module.edit(func, |b| merge(b, &pool))?;
        }
    }
    Ok(())
}

/// Sets of pointers that choices and steps connect, each named by one of them.
#[derive(Default)]
struct Webs(SecondaryMap<Inst, Option<Inst>>);

impl Webs {
    fn find(&mut self, mut inst: Inst) -> Inst {
        while let Some(parent) = self.0[inst] {
            self.0[inst] = self.0[parent].or(Some(parent));
            inst = parent;
        }
        inst
    }

    fn join(&mut self, one: Inst, other: Inst) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = Some(one.min(other)).filter(|_| one != other);
    }
}

/// The variables of each large web, with their types.
fn pools(module: &Module, body: &Function) -> Vec<Vec<(Inst, Type)>> {
    let is_pointer =
        |&it: &Inst| body.insts.ty(it).and_then(|ty| module.storage_class(ty)).is_some();
    let is_choice =
        |&it: &Inst| matches!(body.insts.op(it), Op::Phi | Op::Select) && is_pointer(&it);
    if !body.body().any(|inst| is_choice(&inst)) {
        return Vec::new();
    }
    let (mut webs, mut passed) = (Webs::default(), SecondaryMap::<Inst, bool>::new());
    for inst in body.body() {
        let op = body.insts.op(inst);
        for used in body.insts.operands(inst).iter().filter_map(|it| it.inst()).filter(is_pointer) {
            passed[used] |= op == Op::FunctionCall;
            if op.is_access_chain() || is_choice(&inst) {
                webs.join(inst, used);
            }
        }
    }
    let mut pools = FxHashMap::<Inst, Vec<_>>::default();
    for variable in
        body.body().filter(|&it| body.insts.op(it) == Op::UntypedVariableKHR && !passed[it])
    {
        if let &[_, Operand::Type(ty)] = body.insts.operands(variable)
            && leaves(module, vec![ty]).all(|leaf| module.scalar_width(leaf).is_some())
        {
            pools.entry(webs.find(variable)).or_default().push((variable, ty));
        }
    }
    pools.into_values().filter(|pool| pool.len() > MOST_APART).collect()
}

/// Variables of one type become an array of it, and others an array of words.
fn merge(b: &mut Builder<'_>, pool: &[(Inst, Type)]) -> Result<()> {
    let ((first, own), mut layouts) = (pool[0], Layouts::default());
    let element = if pool.iter().all(|it| it.1 == own) { own } else { b.module.int_type(32) };
    let unit = layouts.size(b.module, element).unwrap_or(1).max(1);
    let (pointer, mut len) = (b.func.insts.ty(first), 0);
    let class = b.func.insts.operands(first)[0];
    for &(variable, ty) in pool {
        let index = b.module.const_u32(len as u32);
        if variable != first {
            let step = operands![element, first, index];
            b.func.insts.replace(variable, Op::UntypedPtrAccessChainKHR, pointer, &step);
        }
        len += layouts.size(b.module, ty).unwrap_or(0).div_ceil(unit);
    }
    let array = b.module.array_type(element, len);
    b.func.insts.set_operands(first, &operands![class, array]);
    Ok(())
}
