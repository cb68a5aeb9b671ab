//! A builder for expansions: terse integer arithmetic at any width, in every lane.
//!
//! It folds what is known, so a general expansion is as short as a special one where operands are
//! constant. Booleans are one-bit integers here.

use super::Consumer;
use rspv_ir::{
    Block, Builder, Decoration, Func, Inst, Module, Op, OpExt, Operand, OperandList, Result,
    Rewrite, Type, Value, limits, operands,
};
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

/// A list of lanes, limbs or arguments.
pub type Values = SmallVec<[Value; 4]>;

/// A [`Builder`] that knows the target.
pub struct Code<'a, 'm> {
    builder: &'a mut Builder<'m>,
    pub consumer: &'a Consumer<'a>,
    /// How many instructions the function had before this stage.
    before: usize,
}

impl<'m> Deref for Code<'_, 'm> {
    type Target = Builder<'m>;

    fn deref(&self) -> &Builder<'m> {
        self.builder
    }
}

impl<'m> DerefMut for Code<'_, 'm> {
    fn deref_mut(&mut self) -> &mut Builder<'m> {
        self.builder
    }
}

/// [`Module::rewrite`] with a [`Code`], and a bound on what it adds.
pub fn rewrite(
    module: &mut Module,
    func: Func,
    consumer: &Consumer<'_>,
    visit: impl FnMut(&mut Code<'_, '_>, Inst) -> Result<Rewrite>,
) -> Result<()> {
    rewrite_where(module, func, consumer, |_| true, visit)
}

/// [`rewrite`], for the instructions whose opcode `is_wanted`.
pub fn rewrite_where(
    module: &mut Module,
    func: Func,
    consumer: &Consumer<'_>,
    is_wanted: impl Fn(Op) -> bool,
    mut visit: impl FnMut(&mut Code<'_, '_>, Inst) -> Result<Rewrite>,
) -> Result<()> {
    let before = module.functions[&func].insts.len();
    let mut head = None;
    let matters = |op: Op| is_wanted(op) || op.is_terminator() || op == Op::LoopMerge;
    module.rewrite_where(func, matters, |builder, inst| {
        let (op, start) = (builder.func.insts.op(inst), *head.get_or_insert(builder.block()));
        if op.is_terminator() {
            head = None;
        } else if op == Op::LoopMerge && start != builder.block() {
            return Ok(return_to_header(builder, inst, start));
        }
        if !is_wanted(op) {
            return Ok(Rewrite::Keep);
        }
        let mut code = Code { builder, consumer, before };
        let outcome = visit(&mut code, inst)?;
        code.reserve(0)?;
        Ok(outcome)
    })
}

/// Moves the merge instruction of a block that was split to the first part, which the loop returns to.
fn return_to_header(builder: &mut Builder<'_>, merge: Inst, header: Block) -> Rewrite {
    let tail = builder.block();
    for operand in builder
        .func
        .insts
        .operands_mut(merge)
        .iter_mut()
        .filter(|operand| operand.block() == Some(header))
    {
        *operand = tail.into();
    }
    let insts = &mut builder.func.blocks[header].insts;
    insts.insert(insts.len().saturating_sub(1), merge);
    Rewrite::Remove
}

/// A right operand: a value, or a number that takes the type of the left one.
pub trait Right: Copy {
    fn typed(self, module: &mut Module, ty: Type) -> Value;
}

impl Right for Value {
    fn typed(self, _: &mut Module, _: Type) -> Value {
        self
    }
}

impl Right for u32 {
    fn typed(self, module: &mut Module, ty: Type) -> Value {
        module.const_int(ty, self.into())
    }
}

impl Right for i32 {
    fn typed(self, module: &mut Module, ty: Type) -> Value {
        module.const_signed(ty, self.into())
    }
}

macro_rules! shorthands {
    ($general:ident: $($name:ident = $op:ident),*) => {$(
        pub fn $name(&mut self, left: Value, right: impl Right) -> Value {
            self.$general(Op::$op, left, right)
        }
    )*};
}

impl<'a, 'm> Code<'a, 'm> {
    pub fn new(builder: &'a mut Builder<'m>, consumer: &'a Consumer<'a>) -> Self {
        let before = builder.func.insts.len();
        Code { builder, consumer, before }
    }

    /// Refuses to go on if `count` more instructions would be too many.
    pub fn reserve(&self, count: u64) -> Result<()> {
        let added = (self.func.insts.len() - self.before) as u64;
        limits::EXPANSION.check(added.saturating_add(count))
    }

    /// The type of a value. What has none is taken for `void`, which the writer then refuses.
    pub fn ty(&mut self, value: Value) -> Type {
        self.type_of(value).unwrap_or_else(|_| self.module.void_type())
    }

    /// The width of each lane of a type; a pointer's too.
    pub fn width_of(&self, ty: Type) -> u32 {
        self.module.scalar_width(ty).unwrap_or(self.module.pointer_bits())
    }

    pub fn width(&mut self, value: Value) -> u32 {
        let ty = self.ty(value);
        self.width_of(ty)
    }

    /// Integers of `width` bits, in as many lanes as `value` has.
    pub fn ints_like(&mut self, value: Value, width: u32) -> Type {
        let (shape, int) = (self.ty(value), self.module.int_type(width));
        self.module.shaped_like(shape, int)
    }

    /// `number` with the type of `like`.
    pub fn number(&mut self, like: Value, number: impl Right) -> Value {
        let ty = self.ty(like);
        number.typed(self.module, ty)
    }

    /// The constant of type `ty` in which just these bits are set.
    pub fn mask(&mut self, ty: Type, bits: impl Iterator<Item = u32>) -> Value {
        let mut words = SmallVec::<[u64; 4]>::new();
        for bit in bits {
            words.resize(words.len().max(bit as usize / 64 + 1), 0);
            words[bit as usize / 64] |= 1 << (bit % 64);
        }
        self.module.const_bits(ty, &words)
    }

    pub fn make(&mut self, op: Op, ty: Type, arguments: &[Value]) -> Value {
        let operands: OperandList = arguments.iter().copied().map(Operand::Value).collect();
        self.emit(op, ty, &operands)
    }

    /// An operation whose result has the type of its only operand.
    pub fn unary(&mut self, op: Op, value: Value) -> Value {
        let ty = self.ty(value);
        self.make(op, ty, &[value])
    }

    /// An operation whose result has the type of its left operand.
    pub fn op(&mut self, op: Op, left: Value, right: impl Right) -> Value {
        let ty = self.ty(left);
        let right = right.typed(self.module, ty);
        self.fold(op, ty, left, right).unwrap_or_else(|| self.make(op, ty, &[left, right]))
    }

    /// A comparison.
    pub fn test(&mut self, op: Op, left: Value, right: impl Right) -> Value {
        let (ty, right) = (self.ints_like(left, 1), self.number(left, right));
        self.fold(op, ty, left, right).unwrap_or_else(|| self.make(op, ty, &[left, right]))
    }

    shorthands!(op: add = IAdd, sub = ISub, mul = IMul, and = BitwiseAnd, or = BitwiseOr,
        xor = BitwiseXor, shl = ShiftLeftLogical, lshr = ShiftRightLogical,
        ashr = ShiftRightArithmetic);
    shorthands!(test: eq = IEqual, ne = INotEqual, ult = ULessThan, slt = SLessThan);

    pub fn not(&mut self, value: Value) -> Value {
        match self.module.int_value(value) {
            Some(_) => self.xor(value, -1),
            None => self.unary(Op::Not, value),
        }
    }

    /// A right shift that keeps the sign if `signed`.
    pub fn shr(&mut self, value: Value, amount: impl Right, signed: bool) -> Value {
        if signed { self.ashr(value, amount) } else { self.lshr(value, amount) }
    }

    /// `condition ? yes : no`.
    pub fn choose(&mut self, condition: Value, yes: Value, no: impl Right) -> Value {
        let (ty, no) = (self.ty(yes), self.number(yes, no));
        match self.module.int_value(condition) {
            Some(0) => no,
            None if yes != no => self.make(Op::Select, ty, &[condition, yes, no]),
            _ => yes,
        }
    }

    /// The one of two integers that wins the comparison `op`.
    pub fn extreme(&mut self, op: Op, left: Value, right: impl Right) -> Value {
        let wins = self.test(op, left, right);
        self.choose(wins, left, right)
    }

    /// `-value` where `condition` holds.
    pub fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let zero = self.number(value, 0);
        let negated = self.sub(zero, value);
        self.choose(condition, negated, value)
    }

    /// Extends or cuts an integer to `width` bits.
    pub fn resize(&mut self, value: Value, width: u32, signed: bool) -> Value {
        let (from, ty) = (self.width(value), self.ints_like(value, width));
        if from == width {
            return value;
        }
        if !signed {
            return match self.module.int_value(value) {
                Some(known) => self.module.const_int(ty, known),
                None => self.make(Op::UConvert, ty, &[value]),
            };
        }
        match self.module.signed_value(value) {
            Some(known) => self.module.const_signed(ty, known),
            None => self.make(Op::SConvert, ty, &[value]),
        }
    }

    /// The bits of each lane of a float or pointer, as an integer.
    pub fn bits(&mut self, value: Value) -> Value {
        let (from, width) = (self.ty(value), self.width(value));
        let ty = self.ints_like(value, width);
        self.reinterpret(value, from, ty, Op::ConvertPtrToU)
    }

    /// The inverse of [`Self::bits`].
    pub fn with_bits(&mut self, ty: Type, bits: Value) -> Value {
        self.reinterpret(bits, ty, ty, Op::ConvertUToPtr)
    }

    fn reinterpret(&mut self, value: Value, typed: Type, to: Type, for_pointers: Op) -> Value {
        match self.module.scalar_width(typed) {
            _ if self.ty(value) == to => value,
            Some(_) => self.make(Op::Bitcast, to, &[value]),
            None => self.make(for_pointers, to, &[value]),
        }
    }

    /// `like`'s instruction again, with its decorations but another opcode, type and operands.
    pub fn remake(&mut self, like: Inst, op: Op, ty: Type, operands: &[Operand]) -> Value {
        let inst = self.append(op, Some(ty), operands);
        self.func.insts.copy_decorations(like, inst);
        inst.into()
    }

    /// Decorates the result of a new instruction.
    pub fn decorated(&mut self, value: Value, kind: Decoration, operands: &[Operand]) -> Value {
        if let Value::Inst(inst) = value {
            self.func.insts.decorate(inst, kind, operands);
        }
        value
    }

    /// The struct `ty` of two results.
    pub fn pair(&mut self, ty: Type, first: Value, second: Value) -> Value {
        self.emit(Op::CompositeConstruct, ty, &operands![first, second])
    }

    fn fold(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Option<Value> {
        let known = |value| self.module.int_value(value);
        let result = match (op, known(left), known(right)) {
            (
                Op::IAdd
                | Op::ISub
                | Op::BitwiseOr
                | Op::BitwiseXor
                | Op::ShiftLeftLogical
                | Op::ShiftRightLogical
                | Op::ShiftRightArithmetic,
                _,
                Some(0),
            )
            | (Op::IMul, _, Some(1))
            | (
                Op::IMul | Op::BitwiseAnd | Op::ShiftLeftLogical | Op::ShiftRightLogical,
                Some(0),
                _,
            ) => {
                return Some(left);
            }
            (Op::IAdd | Op::BitwiseOr | Op::BitwiseXor, Some(0), _)
            | (Op::IMul | Op::BitwiseAnd, _, Some(0)) => return Some(right),
            (Op::ULessThan, _, Some(0)) => 0,
            (_, Some(_), Some(_)) => {
                return crate::shared::fold::exact(self.module, op, ty, &operands![left, right]);
            }
            _ => return None,
        };
        Some(self.module.const_int(ty, result))
    }
}
