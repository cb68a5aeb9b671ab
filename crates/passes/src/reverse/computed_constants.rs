//! Computes at the start of each function the constants that it uses and LLVM cannot hold.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Builder, Func, Global, Inst, LinkageType, Llvm, Module, Op, Operand, OperandList, Operands,
    Result, ReverseOptions, Rewrite, Type, Value, held_operation, limits, operands,
};
use rustc_hash::FxHashMap;

/// Makes an instruction of each `OpSpecConstantOp` that is neither folded nor an address.
pub fn compute_operations(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let is_operation = |module: &Module, global| {
        module.globals.op(global) == Op::SpecConstantOp && !module.is_address_constant(global)
    };
    match module.globals.may_hold(&[Op::SpecConstantOp]) {
        true => compute(module, is_operation),
        false => Ok(()),
    }
}

/// OpenCL C has no sampler constants: clang calls a function with the sampler's bits. A variable
/// that holds one is only a name for it.
pub fn compute_samplers(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    if !module.globals.may_hold(&[Op::ConstantSampler]) {
        return Ok(());
    }
    let has_variables = module.globals.keys().any(|it| sampler_in(module, it).is_some());
    module.rewrite_all(if has_variables { &[Op::Load] } else { &[] }, |b, load| {
        let pointer = b.func.insts.operands(load).value(0)?;
        Ok(pointer
            .global()
            .and_then(|it| sampler_in(b.module, it))
            .map_or(Rewrite::Keep, Rewrite::Replace))
    })?;
    let roots = std::mem::take(&mut module.roots);
    module.roots = roots.into_iter().filter(|&root| sampler_in(module, root).is_none()).collect();
    compute(module, |module, global| module.globals.op(global) == Op::ConstantSampler)
}

fn sampler_in(module: &Module, variable: Global) -> Option<Value> {
    let contents = module.variable(variable)?.initialiser?;
    (module.globals.op(contents.global()?) == Op::ConstantSampler).then_some(contents)
}

/// Computes the constants that `is_source` picks, and those that are made of them.
fn compute(module: &mut Module, is_source: impl Fn(&Module, Global) -> bool) -> Result<()> {
    let mut prologue = Prologue::default();
    for global in module.globals.keys() {
        let mut parts =
            module.globals.operands(global).iter().filter_map(|it| it.value()?.global());
        let is_derived = || {
            instruction_for(module.globals.op(global)).is_some()
                && parts.any(|part| prologue.wanted.contains(part))
        };
        if is_source(module, global) || { is_derived }() {
            prologue.wanted.insert(global);
        }
    }
    let functions = if prologue.wanted.is_empty() { Vec::new() } else { module.definitions() };
    functions.into_iter().try_for_each(|func| module.edit(func, |b| prologue.serve(b)))
}

/// The instruction that does what a constant does with its operands.
fn instruction_for(op: Op) -> Option<Op> {
    Some(match op {
        Op::SpecConstantOp => op,
        Op::ConstantComposite | Op::SpecConstantComposite => Op::CompositeConstruct,
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            Op::CompositeConstructReplicateEXT
        }
        _ => return None,
    })
}

#[derive(Default)]
struct Prologue {
    wanted: EntitySet<Global>,
    sampler_initialiser: Option<Func>,
    /// What the current function computes, in order.
    code: Vec<Inst>,
    computed: FxHashMap<Global, Value>,
}

impl Prologue {
    fn serve(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let is_wanted = |it: &Operand| it.global().is_some_and(|it| self.wanted.contains(it));
        if !b.func.insts.all_operands().iter().any(is_wanted) {
            return Ok(());
        }
        let is_user = |&inst: &Inst| b.func.insts.operands(inst).iter().any(is_wanted);
        let mut users = Vec::new();
        b.func.body().filter(is_user).for_each(|user| users.push(user));
        for inst in users {
            for index in 0..b.func.insts.operands(inst).len() {
                b.func.insts.operands_mut(inst)[index] =
                    self.operand(b, b.func.insts.operands(inst)[index], 0)?;
            }
        }
        self.computed = FxHashMap::default();
        b.func.insert_after_variables(self.code.drain(..));
        Ok(())
    }

    fn operand(&mut self, b: &mut Builder<'_>, operand: Operand, depth: u32) -> Result<Operand> {
        let Some(global) = operand.global().filter(|&it| self.wanted.contains(it)) else {
            return Ok(operand);
        };
        if let Some(&known) = self.computed.get(&global) {
            return Ok(known.into());
        }
        limits::NESTING.check(depth)?;
        let (constant, ty) = (b.module.globals.get(global), b.type_of(global.into())?);
        let (op, own) =
            held_operation(instruction_for(constant.op).unwrap_or(constant.op), &constant.operands);
        let own: OperandList =
            own.iter().map(|&it| self.operand(b, it, depth + 1)).collect::<Result<_>>()?;
        let inst = match op {
            Op::ConstantSampler => self.sampler(b, ty, &own)?,
            _ => b.create(op, Some(ty), &own),
        };
        self.code.push(inst);
        self.computed.insert(global, inst.into());
        Ok(inst.into())
    }

    fn sampler(&mut self, b: &mut Builder<'_>, ty: Type, fields: &[Operand]) -> Result<Inst> {
        let (addressing, is_normalised, filter) =
            (fields.word(0)?, fields.word(1)?, fields.word(2)?);
        let bits =
            b.module.const_u32(is_normalised | addressing << 1 | filter.wrapping_add(1) << 4);
        let callee = *self.sampler_initialiser.get_or_insert_with(|| {
            let int = b.module.int_type(32);
            let func = b.module.add_function(ty, &[int]);
            b.module.set_linkage(func, "__translate_sampler_initializer", LinkageType::Import);
            b.module.globals.decorate(func.0, Llvm::C_CONVENTION, &[]);
            b.module.globals.decorate(func.0, Llvm::PRIVATE, &[]);
            func
        });
        Ok(b.create(Op::FunctionCall, Some(ty), &operands![callee, bits]))
    }
}
