//! Adding an instruction to a function, and the type that follows from its operands.

use super::{BlockId, Entry, Module, Opcode, Span, TypeId, TypeKind, ValueId};
use crate::fault::{Built, IllFormed, require};

/// Where the next instruction of a function goes. A terminator ends a block, and starts the next.
#[derive(Clone, Default)]
pub struct Cursor {
    /// The blocks that have no terminator yet.
    pub(super) open: std::ops::Range<u32>,
    /// The position at which the first of them starts.
    pub(super) start: usize,
}

impl Cursor {
    /// The block that the next instruction goes to.
    pub fn block(&self) -> Option<BlockId> {
        self.open.clone().next().map(BlockId::from_u32)
    }
}

impl Module {
    #[inline(always)]
    pub(crate) fn append(&mut self, cursor: &mut Cursor, entry: Entry) -> Built<ValueId> {
        require(!cursor.open.is_empty(), "an instruction follows the last block")?;
        let id = self.values.push_local(entry);
        if entry.opcode.is_some_and(Opcode::is_terminator) {
            let end = self.local_count();
            self.blocks[BlockId::from_u32(cursor.open.start)].instructions =
                Span::between(cursor.start, end);
            (cursor.open.start, cursor.start) = (cursor.open.start + 1, end);
        }
        Ok(id)
    }

    /// The result type of `entry` given the type of each operand; its own, where they do not decide it.
    #[inline(always)]
    pub(crate) fn operation_type(
        &mut self,
        entry: &Entry,
        type_of: impl Fn(&Module, usize) -> Option<TypeId>,
    ) -> Built<TypeId> {
        use Opcode::*;
        let operand = |index| type_of(self, index).ok_or(IllFormed("an operand is missing"));
        match entry.opcode {
            Some(FNeg | Freeze | InsertElement | InsertValue) => operand(0),
            Some(Select) => operand(1),
            Some(ICmp | FCmp) => self.shaped_like(operand(0)?, self.bool_type()),
            Some(ExtractElement) => Ok(self.view(operand(0)?).scalar().id),
            Some(ShuffleVector) => {
                self.shaped_like(operand(2)?, self.view(operand(0)?).scalar().id)
            }
            Some(ExtractValue) => self.part_type(operand(0)?, self.values.literals(entry.extra)),
            Some(AtomicCmpXchg) => self.struct_type("", &[operand(1)?, self.bool_type()], false),
            Some(GetElementPtr) => {
                let (base, mut indices) = (operand(0)?, (1..).map_while(|at| type_of(self, at)));
                match indices.find(|&index| self.view(index).lanes().is_some()) {
                    Some(shape) => self.shaped_like(shape, self.view(base).scalar().id),
                    None => Ok(base),
                }
            }
            _ => Ok(entry.ty),
        }
    }

    /// The type that the indices of an `extractvalue` or an `insertvalue` lead to.
    pub(crate) fn part_type(&self, whole: TypeId, path: &[u32]) -> Built<TypeId> {
        let part = path.iter().try_fold(self.view(whole), |ty, &index| {
            let has_it = matches!(ty.kind(), TypeKind::Struct | TypeKind::Array)
                && u64::from(index) < ty.length();
            ty.member(index.into()).filter(|_| has_it)
        });
        part.filter(|_| !path.is_empty())
            .map(|ty| ty.id)
            .ok_or(IllFormed("an aggregate has no such part"))
    }
}
