//! Appending instructions to a function.

use crate::{
    Block, Error, Func, Function, Inst, Module, Op, Operand, OperandList, Result, Site,
    StorageClass, Type, Value, operands,
};

/// A cursor at the end of a block. [`Module::edit`] and [`Module::rewrite`] hand these out.
pub struct Builder<'a> {
    /// The module, for types, constants and other functions.
    pub module: &'a mut Module,
    /// The function being built.
    pub func: &'a mut Function,
    /// Given to each new instruction.
    pub site: Site,
    pub(crate) block: Option<Block>,
    /// Variables that join the entry block when the builder is dropped.
    variables: Vec<Inst>,
}

impl<'a> Builder<'a> {
    /// A builder in no block, for a body that is not in `module.functions` at the moment.
    pub fn new(module: &'a mut Module, func: &'a mut Function) -> Builder<'a> {
        Builder { module, func, site: Site::default(), block: None, variables: Vec::new() }
    }

    /// The block that instructions go to. The first use without one starts a block.
    #[inline]
    pub fn block(&mut self) -> Block {
        self.block.unwrap_or_else(|| {
            let block = self.new_block();
            self.start_block(block);
            block
        })
    }

    /// A new block, to branch to now and start later.
    pub fn new_block(&mut self) -> Block {
        self.func.new_block()
    }

    /// Puts a new block next in the layout, and continues in it.
    pub fn start_block(&mut self, block: Block) {
        self.func.layout.push(block);
        self.block = Some(block);
    }

    /// Continues at the end of a block without touching the layout.
    pub fn move_to(&mut self, block: Block) {
        self.block = Some(block);
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Inst {
        let inst = self.func.insts.push(op, ty, operands);
        self.func.sites[inst] = self.site;
        inst
    }

    /// Appends an instruction that exists already.
    #[inline]
    pub fn place(&mut self, inst: Inst) {
        let block = self.block();
        self.func.blocks[block].insts.push(inst);
    }

    /// Appends a new instruction.
    #[inline]
    pub fn append(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Inst {
        let inst = self.create(op, ty, operands);
        self.place(inst);
        inst
    }

    /// Appends an instruction with a result.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.append(op, Some(ty), operands).into()
    }

    /// Appends an instruction without a result.
    #[inline]
    pub fn effect(&mut self, op: Op, operands: &[Operand]) -> Inst {
        self.append(op, None, operands)
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, value: Value) -> Result<Type> {
        self.func
            .type_of(self.module, value)
            .ok_or_else(|| Error::invalid("an operand has no type"))
    }

    /// The opcode and operands that define a value.
    #[inline]
    pub fn definition(&self, value: Value) -> (Op, &[Operand]) {
        self.func.definition(self.module, value)
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Result<Value> {
        Ok(self.emit(op, self.type_of(left)?, &operands![left, right]))
    }

    /// A comparison, lane by lane.
    pub fn compare(&mut self, op: Op, left: Value, right: Value) -> Result<Value> {
        let (shape, boolean) = (self.type_of(left)?, self.module.bool_type());
        let ty = self.module.shaped_like(shape, boolean);
        Ok(self.emit(op, ty, &operands![left, right]))
    }

    /// `condition ? yes : no`.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Result<Value> {
        Ok(self.emit(Op::Select, self.type_of(yes)?, &operands![condition, yes, no]))
    }

    /// The conversion `op` of `value` to `ty`; `value` itself if it has that type.
    pub fn convert(&mut self, op: Op, ty: Type, value: Value) -> Result<Value> {
        Ok(if self.type_of(value)? == ty { value } else { self.emit(op, ty, &operands![value]) })
    }

    /// Part `index` of a composite.
    pub fn extract(&mut self, composite: Value, index: u32) -> Result<Value> {
        let ty = self.module.member_type(self.type_of(composite)?, index.into());
        let ty = ty.ok_or_else(|| Error::invalid("a part is taken from what is no composite"))?;
        Ok(match self.module.const_part(composite, index.into()) {
            Some(part) => part,
            None => self.emit(Op::CompositeExtract, ty, &operands![composite, index]),
        })
    }

    /// A composite of these parts.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        let parts: OperandList = parts.iter().copied().map(Operand::Value).collect();
        self.emit(Op::CompositeConstruct, ty, &parts)
    }

    /// The scalar `lane` in every lane of `ty`; `lane` itself if `ty` is no vector.
    pub fn splat(&mut self, ty: Type, lane: Value) -> Value {
        match (self.module.vector_len(ty), self.module.int_value(lane)) {
            (Some(len), None) => self.emit(
                Op::CompositeConstruct,
                ty,
                &OperandList::from_elem(lane.into(), len as usize),
            ),
            _ => self.module.const_splat(ty, lane),
        }
    }

    /// A call. One that returns nothing has the type `void`.
    pub fn call(&mut self, callee: Func, arguments: &[Value]) -> Inst {
        let mut operands = OperandList::from_slice(&operands![callee]);
        operands.extend(arguments.iter().copied().map(Operand::Value));
        self.append(Op::FunctionCall, self.module.globals.ty(callee.0), &operands)
    }

    /// A whole body that passes the parameters to `callee`, and returns its result.
    pub fn forward_to(&mut self, callee: Func) -> Result<()> {
        let arguments: Vec<Value> = self.func.params.iter().map(|&param| param.into()).collect();
        let result = Value::from(self.call(callee, &arguments));
        match self.module.type_op(self.type_of(result)?) {
            Op::TypeVoid => self.effect(Op::Return, &[]),
            _ => self.effect(Op::ReturnValue, &operands![result]),
        };
        Ok(())
    }

    /// The address of a new local variable, which goes to the head of the entry block.
    pub fn variable(&mut self, ty: Type) -> Value {
        let pointer = self.module.pointer_type(StorageClass::Function, ty);
        let variable =
            self.create(Op::Variable, Some(pointer), &operands![StorageClass::Function.0]);
        self.variables.push(variable);
        variable.into()
    }

    /// An unconditional branch.
    pub fn branch(&mut self, target: Block) {
        self.effect(Op::Branch, &operands![target]);
    }

    /// A two-way branch.
    pub fn branch_if(&mut self, condition: Value, yes: Block, no: Block) {
        self.effect(Op::BranchConditional, &operands![condition, yes, no]);
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        if !self.variables.is_empty() {
            self.func.insert_after_variables(self.variables.drain(..));
        }
    }
}
