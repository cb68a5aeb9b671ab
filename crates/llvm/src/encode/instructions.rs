//! The record of each instruction.

use rspv_ir::Result;

use super::Encoder;
use crate::bitstream::{Shape, Tail, Writer, fold_sign};
use crate::model::{Access, Call, Family, flag, mark};
use crate::versions::codes::function::*;
use crate::versions::since;
use crate::{Block, Opcode, TypeKind, Value, ValueId};

const fn shape(code: u32, widths: &'static [u32]) -> Shape {
    Shape { code, widths, tail: Tail::Nothing }
}

/// The commonest first.
pub(super) const SHAPES: &[Shape] = &[
    shape(LOAD, &[7, 6, 4, 2]),
    shape(STORE, &[7, 4, 4, 2]),
    shape(BINARY, &[4, 7, 5]),
    Shape { code: GEP, widths: &[3, 6], tail: Tail::Numbers(7) },
    shape(PLACE, &[8, 6, 8, 6, 2]),
    shape(SAME_PLACE, &[]),
    Shape { code: CALL, widths: &[4, 17, 6, 8], tail: Tail::Numbers(6) },
    shape(CAST, &[4, 6, 5]),
    shape(BINARY, &[4, 7, 5, 4]),
    shape(ALLOCA, &[6, 6, 8, 8]),
    shape(COMPARE, &[4, 7, 7]),
    Shape { code: BRANCH, widths: &[], tail: Tail::Numbers(6) },
];

impl Encoder<'_> {
    #[inline]
    pub(super) fn write_instruction(&mut self, out: &mut Writer, it: Value<'_>) -> Result<()> {
        for bundle in it.call().into_iter().flat_map(|call| &call.bundles) {
            self.fields.clear();
            self.fields.push(bundle.tag as u64);
            self.module.values.operands[bundle.inputs]
                .iter()
                .for_each(|&input| self.push_input(input));
            out.record(BUNDLE, &self.fields);
        }
        self.fields.clear();
        let code = self.instruction_record(it).ok_or_else(|| self.lacks("this instruction"))?;
        out.fitted(SHAPES, code, &self.fields);
        Ok(())
    }

    /// How far back the value with this number is.
    #[inline]
    pub(super) fn distance(&self, number: u32) -> u64 {
        self.body.current.wrapping_sub(number).into()
    }

    /// An operand whose type the reader knows.
    #[inline]
    fn push_plain(&mut self, value: ValueId) {
        self.fields.push(self.distance(self.number(value)));
    }

    /// An operand, and its type if it comes later.
    #[inline]
    fn push_typed(&mut self, value: ValueId) {
        let number = self.number(value);
        self.fields.push(self.distance(number));
        if number >= self.body.current {
            self.push_type_of(value);
        }
    }

    #[inline]
    fn push_type_of(&mut self, value: ValueId) {
        self.fields.push(self.type_number(self.module.values.entry(value).ty));
    }

    fn push_input(&mut self, input: ValueId) {
        if self.module.view(input).as_metadata().is_none() {
            return self.push_typed(input);
        }
        self.fields.push(METADATA_INPUT);
        self.push_argument(input);
    }

    fn push_argument(&mut self, argument: ValueId) {
        match self.module.view(argument).as_metadata() {
            Some(node) => {
                self.fields.push(self.distance(self.node_number(node.id).unwrap_or(0) as u32))
            }
            None => self.push_plain(argument),
        }
    }

    fn block_number(&self, block: Block<'_>) -> u64 {
        (block.id.as_u32() - self.body.first_block).into()
    }

    /// Fills in the fields, and gives the code.
    #[inline]
    fn instruction_record(&mut self, it: Value<'_>) -> Option<u32> {
        use Opcode::*;
        let (opcode, operands) = (it.opcode()?, it.operands().ids());
        let code = match (opcode, opcode.family(), operands) {
            (Load | Store | Alloca | GetElementPtr | Fence | AtomicRmw | AtomicCmpXchg, ..) => {
                return self.memory_record(it);
            }
            (Call | Invoke, ..) => return self.call_record(it, it.call()?),
            (Br | Switch | Ret | Resume | Unreachable | LandingPad, ..) => {
                return self.control_record(it);
            }
            (_, Some((Family::Cast, _)), &[value]) => {
                self.push_typed(value);
                self.fields.extend([self.type_number(it.ty().id), self.cast_code(opcode)]);
                CAST
            }
            (_, Some((_, code)), &[left, right]) => {
                self.pair(BINARY, left, right, |it| it.fields.push(code))
            }
            (ICmp | FCmp, _, &[left, right]) => self.pair(COMPARE, left, right, |own| {
                own.fields.push(it.entry().access.variety.into())
            }),
            (Select, _, &[condition, then, otherwise]) => {
                self.pair(SELECT, then, otherwise, |it| it.push_typed(condition))
            }
            (InsertElement, _, &[vector, lane, index]) => {
                self.pair(INSERT_ELEMENT, vector, lane, |it| it.push_typed(index))
            }
            (ShuffleVector, _, &[left, right, mask]) => {
                self.pair(SHUFFLE, left, right, |it| it.push_plain(mask))
            }
            (Phi, ..) => {
                self.push_type_of(it.id);
                for (value, block) in it.incoming() {
                    let distance = i64::from(self.body.current) - i64::from(self.number(value.id));
                    self.fields
                        .extend([fold_sign(distance.cast_unsigned()), self.block_number(block)]);
                }
                PHI
            }
            (VAArg, _, &[list]) => {
                self.push_type_of(list);
                self.push_plain(list);
                self.push_type_of(it.id);
                VA_ARG
            }
            _ => {
                operands.iter().for_each(|&operand| self.push_typed(operand));
                self.fields.extend(
                    it.indices()
                        .iter()
                        .map(|&index| u64::from(index))
                        .chain((opcode == FNeg).then_some(0)),
                );
                match opcode {
                    FNeg => UNARY,
                    Freeze => FREEZE,
                    ExtractElement => EXTRACT_ELEMENT,
                    ExtractValue => EXTRACT_VALUE,
                    _ => INSERT_VALUE,
                }
            }
        };
        self.fields.extend(Some(self.flags(it)).filter(|&flags| flags != 0));
        Some(code)
    }

    /// Two operands of related types, and whatever `rest` adds.
    #[inline]
    fn pair(
        &mut self,
        code: u32,
        first: ValueId,
        second: ValueId,
        rest: impl FnOnce(&mut Self),
    ) -> u32 {
        self.push_typed(first);
        self.push_plain(second);
        rest(self);
        code
    }

    /// The flags that this release has for an instruction. The others are only hints.
    #[inline]
    fn flags(&self, it: Value<'_>) -> u64 {
        let flags = u64::from(it.entry().flags);
        let first = match it.opcode() {
            _ if flags == 0 => return 0,
            Some(Opcode::UIToFP) if self.version >= since::FAST_MATH_FROM_INTEGERS => {
                return flags >> 1 << 2 | flags & 1;
            }
            Some(Opcode::UIToFP) if self.version >= since::OFFSET_FLAGS => {
                return flags & u64::from(flag::NON_NEGATIVE);
            }
            Some(Opcode::SIToFP | Opcode::UIToFP) => since::FAST_MATH_FROM_INTEGERS,
            Some(Opcode::ICmp | Opcode::FPExt | Opcode::FPTrunc) => since::COMPARISON_FLAGS,
            Some(Opcode::Trunc | Opcode::ZExt) => since::OFFSET_FLAGS,
            _ if it.ty().kind() == TypeKind::Struct => since::FAST_MATH_ON_STRUCTURES,
            _ => return flags,
        };
        if self.version >= first { flags } else { 0 }
    }

    #[inline]
    fn memory_record(&mut self, it: Value<'_>) -> Option<u32> {
        let (entry, operands) = (it.entry(), it.operands().ids());
        let Access { alignment, ordering, scope, variety } = entry.access;
        let [alignment, ordering, scope, variety] =
            [alignment, ordering, scope, variety].map(u64::from);
        let [is_volatile, is_special] =
            [mark::VOLATILE, mark::SPECIAL].map(|bit| u64::from(entry.marks & bit != 0));
        let access = [alignment, is_volatile, ordering, scope];
        let (code, rest): (u32, &[u64]) = match (entry.opcode?, operands) {
            (Opcode::Load, &[pointer]) => {
                self.push_typed(pointer);
                self.push_type_of(it.id);
                if ordering == 0 { (LOAD, &access[..2]) } else { (ATOMIC_LOAD, &access) }
            }
            (Opcode::Store, &[value, pointer]) => {
                self.push_typed(pointer);
                self.push_typed(value);
                if ordering == 0 { (STORE, &access[..2]) } else { (ATOMIC_STORE, &access) }
            }
            (Opcode::Alloca, &[count]) => {
                self.fields.push(self.type_number(it.inner_type()?.id));
                self.push_type_of(count);
                self.fields.extend([
                    self.number(count).into(),
                    alignment & 31 | ALLOCA_HAS_TYPE | alignment >> 5 << 8,
                ]);
                let space = it.ty().address_space();
                (
                    ALLOCA,
                    if space == self.module.layout.alloca_space { &[] } else { &[space.into()] },
                )
            }
            (Opcode::GetElementPtr, _) => {
                let known =
                    if self.version >= since::OFFSET_FLAGS { u8::MAX } else { flag::IN_BOUNDS };
                self.fields
                    .extend([(entry.flags & known).into(), self.type_number(it.inner_type()?.id)]);
                operands.iter().for_each(|&operand| self.push_typed(operand));
                (GEP, &[])
            }
            (Opcode::AtomicCmpXchg, &[pointer, expected, new]) => {
                self.push_typed(pointer);
                self.push_typed(expected);
                self.push_plain(new);
                (COMPARE_EXCHANGE, &[is_volatile, ordering, scope, variety, is_special, alignment])
            }
            (Opcode::AtomicRmw, &[pointer, value]) => {
                (since::atomic_update(it.rmw_op()?, is_special != 0) <= self.version)
                    .then_some(())?;
                self.push_typed(pointer);
                self.push_typed(value);
                (
                    ATOMIC_UPDATE,
                    &[
                        variety | (is_special * ELEMENTWISE),
                        is_volatile,
                        ordering,
                        scope,
                        alignment,
                    ],
                )
            }
            _ => (FENCE, &access[2..]),
        };
        self.fields.extend_from_slice(rest);
        Some(code)
    }

    fn call_record(&mut self, it: Value<'_>, call: &Call) -> Option<u32> {
        let (convention, flags) = (u64::from(call.convention.0), self.flags(it));
        self.fields.push(self.attributes.field(&call.attributes));
        let code = if it.opcode() == Some(Opcode::Invoke) {
            self.fields.push(convention | INVOKE_HAS_TYPE);
            it.targets().for_each(|block| self.fields.push(self.block_number(block)));
            INVOKE
        } else {
            let bits = convention << 1 | u64::from(call.markers) | CALL_HAS_TYPE;
            self.fields.push(if flags == 0 { bits } else { bits | CALL_HAS_FAST_MATH });
            self.fields.extend((flags != 0).then_some(flags));
            CALL
        };
        self.fields.push(self.type_number(call.ty));
        self.push_typed(it.callee()?.id);
        let (fixed, variadic) =
            it.arguments().ids().split_at_checked(it.inner_type()?.signature()?.1.len())?;
        fixed.iter().for_each(|&argument| self.push_argument(argument));
        variadic.iter().for_each(|&argument| self.push_typed(argument));
        Some(code)
    }

    fn control_record(&mut self, it: Value<'_>) -> Option<u32> {
        let operands = it.operands().ids();
        Some(match it.opcode()? {
            Opcode::Br => {
                it.targets().for_each(|block| self.fields.push(self.block_number(block)));
                operands.iter().for_each(|&condition| self.push_plain(condition));
                BRANCH
            }
            Opcode::Switch => {
                self.push_type_of(*operands.first()?);
                for (index, (value, block)) in it.incoming().enumerate() {
                    let number = self.number(value.id);
                    self.fields.extend([
                        if index == 0 { self.distance(number) } else { number.into() },
                        self.block_number(block),
                    ]);
                }
                SWITCH
            }
            Opcode::LandingPad => {
                self.push_type_of(it.id);
                self.fields.extend([
                    u64::from(it.entry().marks & mark::SPECIAL != 0),
                    operands.len() as u64,
                ]);
                for clause in it.operands() {
                    self.fields.push((clause.ty().kind() == TypeKind::Array).into());
                    self.push_typed(clause.id);
                }
                LANDING_PAD
            }
            opcode => {
                operands.iter().for_each(|&operand| self.push_typed(operand));
                match opcode {
                    Opcode::Ret => RETURN,
                    Opcode::Resume => RESUME,
                    _ => UNREACHABLE,
                }
            }
        })
    }
}
