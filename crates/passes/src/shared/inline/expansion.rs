//! Copies one callee to one call.

use rspv_ir::debug::CallSite;
use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{
    Block, Builder, Decoration, Error, Func, Function, FunctionParameterAttribute, Inst, Llvm, Op,
    OpExt, Operand, OperandList, Operands, Result, Site, Value, operands,
};

/// A call to replace. It is in no block.
pub struct Call {
    pub inst: Inst,
    pub callee: Func,
    /// Its convergence token.
    pub token: Option<Value>,
    /// Whether its location is its own, and not that of a call around it.
    pub is_located: bool,
}

/// The copying of a callee, which pauses at each call inside that is to be replaced too.
pub struct Expansion {
    pub call: Call,
    /// The callee's body, on loan from the module.
    callee: Function,
    values: SecondaryMap<Inst, Option<Value>>,
    /// Where the copy of each block starts, and where it ends.
    blocks: SecondaryMap<Block, Option<Block>>,
    ends: SecondaryMap<Block, Option<Block>>,
    /// The next instruction: the index of its block in the layout, and its own there.
    next: (usize, usize),
    /// The token that the instruction just copied gives to a call.
    last_token: Option<Value>,
    /// Where the code goes on after the call, and the operands of a phi there.
    after: Block,
    returns: OperandList,
    variables: Vec<Inst>,
    /// Where the call is, if it and the callee have debug info.
    call_site: Option<CallSite>,
    /// The builder's site before this began.
    outer_site: Site,
    first_new: usize,
}

impl Expansion {
    /// Passes the arguments. Copies that this needs join `variables`.
    pub fn begin(builder: &mut Builder<'_>, call: Call, variables: &mut Vec<Inst>) -> Result<Self> {
        let outer_site = std::mem::replace(&mut builder.site, builder.func.sites[call.inst]);
        let callee = std::mem::take(&mut builder.module.functions[&call.callee]);
        let location = builder.site.location.expand();
        let location = location.filter(|_| call.is_located && callee.subprogram.is_some());
        let arguments = builder.func.insts.get(call.inst).operands;
        let mut this = Expansion {
            call,
            callee,
            values: SecondaryMap::new(),
            blocks: SecondaryMap::new(),
            ends: SecondaryMap::new(),
            next: (0, 0),
            last_token: None,
            after: builder.new_block(),
            returns: OperandList::new(),
            variables: Vec::new(),
            call_site: location.map(|call| CallSite::new(&mut builder.module.debug, call)),
            outer_site,
            first_new: builder.func.insts.len(),
        };
        for (index, &param) in this.callee.params.iter().enumerate() {
            let argument = arguments.value(index + 1)?;
            this.values[param] = Some(this.pass(builder, variables, param, argument)?);
        }
        this.reserve(builder);
        Ok(this)
    }

    /// Copies up to the next call of a `picked` function, or to the end.
    pub fn advance(&mut self, builder: &mut Builder<'_>, picked: &super::Picked) -> Option<Call> {
        while let Some(&block) = self.callee.layout.get(self.next.0) {
            if let Some(copy) = self.blocks[block].filter(|_| matches!(self.next, (1.., 0))) {
                builder.start_block(copy);
            }
            while let Some(&inst) = self.callee.blocks[block].insts.get(self.next.1) {
                self.next.1 += 1;
                if let Some(call) = self.copy(builder, inst, picked) {
                    return Some(call);
                }
            }
            self.ends[block] = Some(builder.block());
            self.next = (self.next.0 + 1, 0);
        }
        None
    }

    /// Leaves the builder where the callee has returned, and gives the value that it returns. The
    /// callee's variables join `variables`.
    pub fn finish(mut self, builder: &mut Builder<'_>, variables: &mut Vec<Inst>) -> Option<Value> {
        self.name_phi_parents(builder.func);
        variables.append(&mut self.variables);
        builder.module.functions[&self.call.callee] = self.callee;
        builder.start_block(self.after);
        let ty = builder.func.insts.ty(self.call.inst);
        let ty = ty.filter(|&ty| builder.module.type_op(ty) != Op::TypeVoid);
        let result = ty.map(|ty| match self.returns[..] {
            [] => builder.module.undef(ty),
            [Operand::Value(only), _] => only,
            _ => builder.emit(Op::Phi, ty, &self.returns),
        });
        let insts = &mut builder.func.insts;
        let is_unnamed = |new: &Inst| new.index() >= self.first_new && insts.name(*new).is_none();
        if let Some(new) = result.and_then(Value::inst).filter(is_unnamed) {
            insts.set_name(new, insts.name(self.call.inst));
        }
        builder.site = self.outer_site;
        result
    }

    /// Makes each phi name the blocks in which its parents now end.
    fn name_phi_parents(&self, func: &mut Function) {
        let phis = self.callee.layout.iter().flat_map(|&block| self.callee.phis(block));
        for (phi, copy) in phis.filter_map(|&phi| Some((phi, self.values[phi]?.inst()?))) {
            let old = self.callee.insts.operands(phi);
            for (old, new) in old.iter().zip(func.insts.operands_mut(copy)) {
                if let Operand::Block(parent) = *old {
                    *new = self.ends[parent].map_or(*new, Operand::Block);
                }
            }
        }
    }

    /// The value that `param` has in the callee: for `byval`, the address of a copy.
    fn pass(
        &self,
        builder: &mut Builder<'_>,
        variables: &mut Vec<Inst>,
        param: Inst,
        argument: Value,
    ) -> Result<Value> {
        let by_value = self.callee.insts.decorations(param).any(|decor| {
            decor.kind == Decoration::FuncParamAttr
                && decor.operands == operands![FunctionParameterAttribute::ByVal.0]
        });
        if !by_value {
            return Ok(argument);
        }
        let pointer = builder.type_of(argument)?;
        let declared = self.callee.insts.decoration_type(param, rspv_ir::Llvm::POINTEE);
        let ty = builder.module.pointee(pointer).or(declared);
        let ty = ty.ok_or_else(|| Error::invalid("a byval parameter has no type"))?;
        let copy = crate::shared::promote::new_variable(builder, pointer, ty);
        variables.push(copy);
        let content = builder.emit(Op::Load, ty, &operands![argument]);
        builder.effect(Op::Store, &operands![copy, content]);
        Ok(copy.into())
    }

    /// Makes every block and instruction first, since phis and branches refer forwards.
    fn reserve(&mut self, builder: &mut Builder<'_>) {
        for (index, &block) in self.callee.layout.iter().enumerate() {
            self.blocks[block] =
                Some(if index == 0 { builder.block() } else { builder.new_block() });
        }
        for inst in self.callee.body() {
            self.values[inst] = match self.callee.insts.op(inst) {
                Llvm::ConvergenceEntry if self.call.token.is_some() => self.call.token,
                op if op.is_debug_record() && self.call_site.is_none() => None,
                op => Some(builder.create(op, self.callee.insts.ty(inst), &[]).into()),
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

    /// Copies `inst`. If it calls a `picked` function, the copy is returned instead of placed.
    fn copy(
        &mut self,
        builder: &mut Builder<'_>,
        inst: Inst,
        picked: &super::Picked,
    ) -> Option<Call> {
        let (op, mut operands) = (self.callee.insts.op(inst), self.operands(inst));
        let given = (op == Llvm::ConvergenceUse).then(|| operands.first()?.value());
        let token = std::mem::replace(&mut self.last_token, given.flatten());
        if matches!(op, Op::Return | Op::ReturnValue) {
            let parent = builder.block();
            self.returns.extend(operands.iter().flat_map(|&value| [value, parent.into()]));
            builder.branch(self.after);
            return None;
        }
        let copy = self.values[inst].filter(|&value| Some(value) != self.call.token)?.inst()?;
        let is_located = self.locate(builder, inst, copy);
        let callee = super::callee(builder.module, &self.callee, inst).filter(|&func| picked[func]);
        if callee.is_none() {
            self.place(builder, copy, &mut operands);
        }
        let insts = &mut builder.func.insts;
        insts.set_operands(copy, &operands);
        insts.set_name(copy, self.callee.insts.name(inst));
        self.callee.insts.decorations(inst).for_each(|decor| insts.add_decoration(copy, decor));
        Some(Call { inst: copy, callee: callee?, token: token.or(self.call.token), is_located })
    }

    /// Gives `copy` the location of `inst` under that of the call, if both have one.
    fn locate(&mut self, builder: &mut Builder<'_>, inst: Inst, copy: Inst) -> bool {
        let location = self.callee.sites[inst].location.expand();
        let Some((call, location)) = self.call_site.as_mut().zip(location) else {
            return false;
        };
        builder.func.sites[copy].location =
            call.inlined(&mut builder.module.debug, location).into();
        true
    }

    fn place(&mut self, builder: &mut Builder<'_>, copy: Inst, operands: &mut OperandList) {
        let initialiser_at = match builder.func.insts.op(copy) {
            Op::Variable => 1,
            Op::UntypedVariableKHR => 2,
            _ => return builder.place(copy),
        };
        // The variable now outlives a call, so each call must initialise it anew.
        if operands.len() > initialiser_at {
            builder.effect(Op::Store, &[copy.into(), operands.remove(initialiser_at)]);
        }
        self.variables.push(copy);
    }
}
