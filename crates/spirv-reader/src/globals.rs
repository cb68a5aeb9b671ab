//! Types, constants, variables and function headers.

use crate::ids::Meaning;
use crate::operands::{Role, misplaced};
use crate::reader::Reader;
use rspv_ir::stream::RawInst;
use rspv_ir::{Class, Error, Global, Op, Operand, OperandList, Result, Type, TypeKind, limits};

/// How a global is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Making {
    /// Equal ones are one, unless decorated.
    Interned,
    /// It has an identity, so a stand-in can be used before its operands are known.
    Nominal,
    /// It has an identity and stays even if nothing uses it.
    Root,
}

fn making(op: Op) -> Option<Making> {
    Some(match op {
        Op::TypeStruct | Op::TypeOpaque | Op::Function | Op::AsmINTEL => Making::Nominal,
        Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
            Making::Nominal
        }
        Op::Variable | Op::UntypedVariableKHR | Op::String => Making::Root,
        Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => Making::Root,
        Op::Undef | Op::PoisonKHR | Op::AsmTargetINTEL | Op::ConstantFunctionPointerINTEL => {
            Making::Interned
        }
        // Two of one size are still two pipes.
        Op::ConstantPipeStorage => Making::Nominal,
        _ if op.is_type() => Making::Interned,
        _ => match op.info()?.class {
            Class::ConstantCreation => Making::Interned,
            Class::Extended if op.set().import_name()?.starts_with("NonSemantic.") => Making::Root,
            _ => return None,
        },
    })
}

impl Reader<'_> {
    /// Reads a global in its turn.
    pub fn global(&mut self, inst: &RawInst<'_>) -> Result<()> {
        let Role::Op(op) = self.role(inst)? else {
            return Ok(());
        };
        let (Some(making), Some(id)) = (making(op), inst.result) else {
            return Err(Error::invalid(format!("Op{op:?} cannot stand outside a function")));
        };
        if making == Making::Interned && self.ids.meaning(id) != Meaning::Unread {
            return Ok(());
        }
        let ty = self.result_type(inst)?;
        let mut operands = OperandList::new();
        self.operands(inst, &mut operands)?;
        self.normalise(op, ty, &mut operands)?;
        let depth = self.depth(op, ty, &operands)?;
        let global = match self.ids.meaning(id) {
            Meaning::Global(stand_in) | Meaning::Type(Type(stand_in)) => {
                self.module.globals.set_operands(stand_in, &operands);
                stand_in
            }
            _ if making == Making::Interned && !self.is_decorated(id) => {
                self.module.intern(op, ty, &operands)
            }
            _ => self.module.globals.push(op, ty, &operands),
        };
        if making == Making::Root {
            self.module.roots.push(global);
        }
        self.depths[global] = depth;
        self.define(id, op, global)
    }

    /// Gives a meaning to a global that is used before its turn.
    pub fn global_ahead(&mut self, id: u32, inst: &RawInst<'_>) -> Result<()> {
        let Role::Op(op) = self.role(inst)? else {
            return Err(misplaced(id));
        };
        self.lookahead += 1;
        limits::NESTING.check(self.lookahead)?;
        match making(op) {
            Some(Making::Interned) => self.global(inst)?,
            // Once functions are read, every global has had its turn.
            Some(_) if !self.has_read_globals => {
                let ty = self.result_type(inst)?;
                let stand_in = self.module.globals.push(op, ty, &[]);
                self.define(id, op, stand_in)?;
            }
            _ => return Err(misplaced(id)),
        }
        self.lookahead -= 1;
        Ok(())
    }

    fn define(&mut self, id: u32, op: Op, global: Global) -> Result<()> {
        self.ids.set_meaning(
            id,
            if op.is_type() { Meaning::Type(Type(global)) } else { Meaning::Global(global) },
        )
    }

    /// Brings numbers into the IR's form: kernels have no signs, and constants no stray bits.
    fn normalise(&self, op: Op, ty: Option<Type>, operands: &mut [Operand]) -> Result<()> {
        match (op, operands, ty.map(|ty| self.module.kind(ty))) {
            (Op::TypeInt, [Operand::Word(width), Operand::Word(sign)], _) => {
                limits::INT_BITS.check(*width)?;
                *sign = u32::from(*sign != 0 && self.module.target.has_signed_integers);
            }
            (Op::TypeVector, [_, Operand::Word(len)], _) => limits::VECTOR_LANES.check(*len)?,
            (
                Op::Constant | Op::SpecConstant,
                [.., Operand::Word(top)],
                Some(TypeKind::Int { width, signed: false } | TypeKind::Float { width, .. }),
            ) => *top &= u32::MAX >> (width.wrapping_neg() % 32),
            _ => {}
        }
        Ok(())
    }

    /// How deeply a new global nests. What is reached through an address does not count.
    fn depth(&self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Result<u16> {
        let globals = &self.module.globals;
        let mut deepest = ty.map_or(0, |ty| self.depths[ty.0]);
        for part in operands.iter().filter_map(|operand| operand.global()) {
            match (op, globals.op(part), self.depths[part]) {
                (Op::TypePointer, Op::TypeStruct, _)
                | (_, Op::Variable | Op::UntypedVariableKHR | Op::Function, _) => {}
                (
                    Op::TypeStruct
                    | Op::TypeArray
                    | Op::TypeRuntimeArray
                    | Op::TypeVector
                    | Op::TypeMatrix,
                    Op::TypeStruct,
                    0,
                ) => {
                    return Err(Error::invalid("a struct is used by value before it is defined"));
                }
                (_, _, depth) => deepest = deepest.max(depth),
            }
        }
        limits::NESTING.check(deepest + 1)?;
        Ok(deepest + 1)
    }
}
