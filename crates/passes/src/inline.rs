//! Replaces calls by the bodies of their callees.

use rspv_ir::debug::CallSite;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Builder, Decoration, Error, Func, Function, FunctionParameterAttribute, Inst, Llvm,
    Module, Op, OpExt, Operand, OperandList, Operands, Result, Rewrite, Site, Value, limits,
    operands,
};

/// Inlines every call of a defined function that `should_inline` picks, callees first. The callees
/// stay in the module.
///
/// # Errors
/// If any function calls itself, however indirectly, or if a function grows past the limit.
pub fn inline(module: &mut Module, should_inline: impl Fn(&Module, Func) -> bool) -> Result<()> {
    let mut picked: SecondaryMap<Func, bool> = SecondaryMap::new();
    for func in callees_first(module)? {
        if calls(module, &module.functions[&func]).any(|(callee, _)| picked[callee]) {
            module.edit(func, |builder| inline_into(builder, &picked))?;
        }
        picked[func] = should_inline(module, func);
    }
    Ok(())
}

/// The calls of defined functions in `body`.
fn calls<'a>(module: &'a Module, body: &'a Function) -> impl Iterator<Item = (Func, Site)> + 'a {
    let is_defined = |func: &Func| {
        module
            .functions
            .get(func)
            .is_some_and(|callee| !callee.is_declaration())
    };
    body.body().filter_map(move |inst| {
        Some((
            callee(module, body, inst).filter(is_defined)?,
            body.sites[inst],
        ))
    })
}

fn callee(module: &Module, body: &Function, inst: Inst) -> Option<Func> {
    let operands = (body.insts.op(inst) == Op::FunctionCall).then(|| body.insts.operands(inst))?;
    module.as_func(operands.first()?.value()?)
}

/// The defined functions, each after all that it calls.
fn callees_first(module: &Module) -> Result<Vec<Func>> {
    let mut finished: SecondaryMap<Func, Option<bool>> = SecondaryMap::new();
    let mut order = Vec::new();
    for root in module.definitions() {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(func) = next.take().filter(|&func| finished[func].is_none()) {
                finished[func] = Some(false);
                path.push((func, calls(module, &module.functions[&func])));
            }
            let Some((caller, remaining)) = path.last_mut() else {
                break;
            };
            match remaining.next() {
                Some((callee, site)) if finished[callee] == Some(false) => {
                    let name = module.name_of(callee).unwrap_or("<unnamed>");
                    let error =
                        Error::unsupported(format!("A shader cannot recurse, but @{name} does."));
                    return Err(error.at(|| module.position(*caller, site)));
                }
                Some((callee, _)) => next = Some(callee),
                None => {
                    finished[*caller] = Some(true);
                    order.push(*caller);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

fn inline_into(builder: &mut Builder<'_>, picked: &SecondaryMap<Func, bool>) -> Result<()> {
    let size_before = builder.func.insts.len();
    let mut variables = Vec::new();
    let mut last_token = None;
    builder.rewrite(|builder, inst| {
        if builder.func.insts.op(inst) == Llvm::ConvergenceUse {
            last_token = Some(builder.func.insts.operands(inst).value(0)?);
            return Ok(Rewrite::Keep);
        }
        let token = last_token.take();
        let Some(func) = callee(builder.module, builder.func, inst).filter(|&func| picked[func])
        else {
            return Ok(Rewrite::Keep);
        };
        let callee = std::mem::take(&mut builder.module.functions[&func]);
        let (values, blocks) = Default::default();
        let call = builder
            .site
            .location
            .expand()
            .filter(|_| callee.subprogram.is_some());
        let call_site = call.map(|call| CallSite::new(&mut builder.module.debug, call));
        let result = Expansion {
            call_site,
            builder,
            callee: &callee,
            values,
            blocks,
            variables: &mut variables,
            token,
        }
        .run(inst);
        builder.module.functions[&func] = callee;
        limits::EXPANSION.check(builder.func.insts.len() - size_before)?;
        Ok(result?.map_or(Rewrite::Remove, Rewrite::Replace))
    })?;
    if let Some(entry) = builder.func.entry() {
        builder.func.blocks[entry].insts.splice(0..0, variables);
    }
    Ok(())
}

/// The copying of one callee to one call.
struct Expansion<'a, 'b> {
    builder: &'a mut Builder<'b>,
    callee: &'a Function,
    values: SecondaryMap<Inst, Option<Value>>,
    blocks: SecondaryMap<Block, Option<Block>>,
    /// Variables on their way to the caller's entry block.
    variables: &'a mut Vec<Inst>,
    /// The convergence token of the call.
    token: Option<Value>,
    /// Where the call is, if it and the callee have debug info.
    call_site: Option<CallSite>,
}

impl Expansion<'_, '_> {
    /// Leaves the builder where the callee has returned, and gives the value that it returns.
    fn run(mut self, call: Inst) -> Result<Option<Value>> {
        let call = self.builder.func.insts.get(call);
        for (index, &param) in self.callee.params.iter().enumerate() {
            self.values[param] = Some(self.pass(param, call.operands.value(index + 1)?)?);
        }
        self.reserve();
        let after = self.builder.new_block();
        let mut returns = OperandList::new();
        for (index, &block) in self.callee.layout.iter().enumerate() {
            if let Some(copy) = self.blocks[block].filter(|_| index > 0) {
                self.builder.start_block(copy);
            }
            for &inst in &self.callee.blocks[block].insts {
                let operands = self.operands(inst);
                if matches!(self.callee.insts.op(inst), Op::Return | Op::ReturnValue) {
                    let parent = self.builder.block();
                    returns.extend(operands.iter().flat_map(|&value| [value, parent.into()]));
                    self.builder.branch(after);
                } else {
                    self.copy(inst, operands);
                }
            }
        }
        self.builder.start_block(after);
        let Some(ty) = call
            .ty
            .filter(|&ty| self.builder.module.type_op(ty) != Op::TypeVoid)
        else {
            return Ok(None);
        };
        Ok(Some(match returns[..] {
            [] => self.builder.module.undef(ty),
            [Operand::Value(only), _] => only,
            _ => self.builder.emit(Op::Phi, ty, &returns),
        }))
    }

    /// The value that `param` has in the callee: for `byval`, the address of a copy.
    fn pass(&mut self, param: Inst, argument: Value) -> Result<Value> {
        let by_value = self.callee.insts.decorations(param).any(|decor| {
            decor.kind == Decoration::FuncParamAttr
                && decor.operands == operands![FunctionParameterAttribute::ByVal.0]
        });
        if !by_value {
            return Ok(argument);
        }
        let builder = &mut *self.builder;
        let pointer = builder.type_of(argument)?;
        let declared = self
            .callee
            .insts
            .operands(param)
            .first()
            .and_then(|operand| operand.ty());
        let ty = builder.module.pointee(pointer).or(declared);
        let ty = ty.ok_or_else(|| Error::invalid("a byval parameter has no type"))?;
        let copy = crate::promote::new_variable(builder, pointer, ty);
        self.variables.push(copy);
        let content = builder.emit(Op::Load, ty, &operands![argument]);
        builder.effect(Op::Store, &operands![copy, content]);
        Ok(copy.into())
    }

    /// Makes every block and instruction first, since phis and branches refer forwards.
    fn reserve(&mut self) {
        for (index, &block) in self.callee.layout.iter().enumerate() {
            self.blocks[block] = Some(if index == 0 {
                self.builder.block()
            } else {
                self.builder.new_block()
            });
        }
        for inst in self.callee.body() {
            self.values[inst] = match self.callee.insts.op(inst) {
                Llvm::ConvergenceEntry if self.token.is_some() => self.token,
                op if op.is_debug_record() && self.call_site.is_none() => None,
                op => Some(
                    self.builder
                        .create(op, self.callee.insts.ty(inst), &[])
                        .into(),
                ),
            };
        }
    }

    fn operands(&self, inst: Inst) -> OperandList {
        let copy_of = |operand: Operand| match operand {
            Operand::Value(Value::Inst(inst)) => self.values[inst].map(Operand::Value),
            Operand::Block(block) => self.blocks[block].map(Operand::Block),
            _ => None,
        };
        self.callee
            .insts
            .operands(inst)
            .iter()
            .map(|&operand| copy_of(operand).unwrap_or(operand))
            .collect()
    }

    fn copy(&mut self, inst: Inst, mut operands: OperandList) {
        let copy = self.values[inst]
            .filter(|&value| Some(value) != self.token)
            .and_then(Value::inst);
        let Some(copy) = copy else { return };
        if let Some((call, location)) = self
            .call_site
            .as_mut()
            .zip(self.callee.sites[inst].location.expand())
        {
            self.builder.func.sites[copy].location = call
                .inlined(&mut self.builder.module.debug, location)
                .into();
        }
        let initialiser_at = match self.callee.insts.op(inst) {
            Op::Variable => Some(1),
            Op::UntypedVariableKHR => Some(2),
            _ => None,
        };
        match initialiser_at {
            None => self.builder.place(copy),
            Some(index) => {
                // The variable now outlives a call, so each call must initialise it anew.
                if operands.len() > index {
                    self.builder
                        .effect(Op::Store, &[copy.into(), operands.remove(index)]);
                }
                self.variables.push(copy);
            }
        }
        let insts = &mut self.builder.func.insts;
        insts.set_operands(copy, &operands);
        insts.set_name(copy, self.callee.insts.name(inst));
        self.callee
            .insts
            .decorations(inst)
            .for_each(|decor| insts.add_decoration(copy, decor));
    }
}
