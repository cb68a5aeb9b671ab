//! Taking vectors apart and putting them together.

use super::code::{Code, Values};
use rspv_ir::{
    Class, Glsl, Inst, Instruction, Llvm, Op, OpExt, OpenCl, Operand, OperandList, Result, Type,
    Value, operands,
};

impl Code<'_, '_> {
    /// Part `index`, of type `ty`, of something made of `count` parts.
    pub fn part(&mut self, value: Value, ty: Type, index: u32, count: u32) -> Value {
        let made = match self.definition(value) {
            (Op::CompositeConstruct, parts) if parts.len() == count as usize => {
                parts.get(index as usize).and_then(|part| part.value())
            }
            _ => self.module.const_part(value, index.into()),
        };
        made.unwrap_or_else(|| self.emit(Op::CompositeExtract, ty, &operands![value, index]))
    }

    /// One lane of a vector. A scalar is the same in every lane.
    pub fn lane(&mut self, value: Value, index: u32) -> Value {
        let ty = self.ty(value);
        let element = self.module.scalar_of(ty);
        match self.module.vector_len(ty) {
            Some(len) if index >= len => self.module.undef(element),
            Some(len) => self.part(value, element, index, len),
            None => value,
        }
    }

    /// How many lanes `ty` has. A scalar has one.
    pub fn len(&self, ty: Type) -> u32 {
        self.module.vector_len(ty).unwrap_or(1)
    }

    pub fn lanes(&mut self, value: Value) -> Values {
        let ty = self.ty(value);
        (0..self.len(ty)).map(|index| self.lane(value, index)).collect()
    }

    /// The value of type `ty` with these lanes.
    pub fn assemble(&mut self, ty: Type, lanes: &[Value]) -> Value {
        match lanes {
            &[scalar] if self.module.vector_len(ty).is_none() => scalar,
            _ => self.make(Op::CompositeConstruct, ty, lanes),
        }
    }

    /// The value of type `ty` whose lanes `lane` computes from their indices.
    pub fn tabulate(
        &mut self,
        ty: Type,
        mut lane: impl FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Value> {
        let lanes = (0..self.len(ty)).map(|index| lane(self, index));
        let lanes = lanes.collect::<Result<Values>>()?;
        Ok(self.assemble(ty, &lanes))
    }

    /// `scalar` in as many lanes as `like` has.
    pub fn spread(&mut self, scalar: Value, like: Value) -> Value {
        let (shape, element) = (self.ty(like), self.ty(scalar));
        let ty = self.module.shaped_like(shape, element);
        self.splat(ty, scalar)
    }

    /// Operands with each vector replaced by one of its lanes.
    pub fn lane_operands(&mut self, operands: &[Operand], index: u32) -> OperandList {
        let lane = |&operand: &Operand| match operand {
            Operand::Value(value) => self.lane(value, index).into(),
            other => other,
        };
        operands.iter().map(lane).collect()
    }

    /// Does what `inst` does, one lane of its result type `ty` at a time.
    pub fn scalarise(&mut self, inst: Inst, ty: Type) -> Result<Value> {
        let Instruction { op, operands, .. } = self.func.insts.get(inst);
        let element = self.module.scalar_of(ty);
        self.tabulate(ty, |c, index| {
            let operands = c.lane_operands(&operands, index);
            Ok(c.remake(inst, op, element, &operands))
        })
    }

    /// `yes` where `index` is `position`, and else `no`.
    pub fn choose_at(&mut self, index: Value, position: u32, yes: Value, no: Value) -> Value {
        if position.unbounded_shr(self.width(index)) != 0 {
            return no;
        }
        let here = self.eq(index, position);
        self.choose(here, yes, no)
    }

    /// The one of `choices` at `index`; `otherwise` past their end.
    pub fn pick(&mut self, choices: &[Value], index: Value, otherwise: Value) -> Value {
        let numbered = (0..).zip(choices);
        numbered.fold(otherwise, |rest, (at, &choice)| self.choose_at(index, at, choice, rest))
    }
}

/// Whether each lane of the result depends only on the same lane of the operands.
pub fn is_lanewise(c: &Code<'_, '_>, op: Op, ty: Type, operands: &[Operand]) -> bool {
    let types = || operands.iter().filter_map(|operand| c.type_of(operand.value()?).ok());
    let mut lens = types().filter_map(|ty| c.module.vector_len(ty)).peekable();
    if lens.peek().is_none() || !lens.all(|len| Some(len) == c.module.vector_len(ty)) {
        return false;
    }
    match (op, op.info().map(|info| info.class)) {
        (Llvm::AddrSpaceCast | Op::ExpectKHR | Op::ArithmeticFenceEXT, _) => true,
        (Op::VectorTimesScalar | Op::MatrixTimesVector | Op::VectorTimesMatrix, _)
        | (Op::GroupNonUniformBallot | Op::GroupNonUniformPartitionEXT, _)
        | (OpenCl::Cross | OpenCl::Normalize | OpenCl::FastNormalize, _)
        | (OpenCl::Shuffle | OpenCl::Shuffle2 | OpenCl::Select, _)
        | (Glsl::Cross | Glsl::Normalize | Glsl::FaceForward | Glsl::Reflect | Glsl::Refract, _) => {
            false
        }
        (_, Some(Class::Extended)) => types().all(|ty| c.module.scalar_width(ty).is_some()),
        (_, Some(Class::Derivative | Class::NonUniform | Class::Group)) => true,
        _ => op.is_access_chain() || op.only_computes(),
    }
}
