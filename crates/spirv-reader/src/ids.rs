//! What each id stands for.

use rspv_ir::entity::EntityRef;
use rspv_ir::{Block, Error, Global, Inst, InstSet, Result, Type, limits};

/// What an id has become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Its definition has not been read.
    Unread,
    Type(Type),
    Global(Global),
    Inst(Inst),
    Block(Block),
    /// An instruction set that the grammar knows.
    Set(InstSet),
    /// A set that the grammar does not know, and whose instructions change no result.
    IgnoredSet,
}

impl Meaning {
    /// The global, if this is one that is no type.
    pub fn value(self) -> Option<Global> {
        match self {
            Meaning::Global(global) => Some(global),
            _ => None,
        }
    }
}

/// The offset of an id's definition, the link to its last annotation, and its meaning as a tag and
/// a payload. Plain zeroed words, so that a large bound costs only the pages that are touched.
type Row = [u32; 4];

pub struct Ids(Vec<Row>);

impl Ids {
    /// A table for the ids below `bound`, in a module of `words` words.
    pub fn new(bound: u32, words: usize) -> Result<Self> {
        limits::ID_BOUND.check((bound as usize).saturating_sub(words))?;
        Ok(Ids(vec![[0; 4]; bound as usize]))
    }

    #[inline]
    fn row(&self, id: u32) -> Row {
        self.0.get(id as usize).copied().unwrap_or_default()
    }

    #[inline]
    fn row_mut(&mut self, id: u32) -> Result<&mut Row> {
        let bound = self.0.len();
        let row = self.0.get_mut(id as usize).filter(|_| id != 0);
        row.ok_or_else(|| {
            Error::invalid(format!("id {id} is not between 0 and the bound, {bound}"))
        })
    }

    /// Notes that the instruction at `offset` defines `id`.
    #[inline]
    pub fn declare(&mut self, id: u32, offset: u32) -> Result<()> {
        match std::mem::replace(&mut self.row_mut(id)?[0], offset) {
            0 => Ok(()),
            _ => Err(Error::invalid(format!("id {id} is defined twice"))),
        }
    }

    /// The offset of the instruction that defines `id`.
    #[inline]
    pub fn offset(&self, id: u32) -> Result<u32> {
        match self.row(id)[0] {
            0 => Err(Error::invalid(format!("id {id} is used but never defined"))),
            offset => Ok(offset),
        }
    }

    /// The link to the last annotation of `id`; zero if it has none.
    #[inline]
    pub fn annotation_link(&self, id: u32) -> u32 {
        self.row(id)[1]
    }

    /// Sets that link, and gives the one before.
    #[inline]
    pub fn replace_annotation_link(&mut self, id: u32, link: u32) -> Result<u32> {
        Ok(std::mem::replace(&mut self.row_mut(id)?[1], link))
    }

    #[inline]
    pub fn meaning(&self, id: u32) -> Meaning {
        let [_, _, tag, payload] = self.row(id);
        match tag {
            1 => Meaning::Type(Type::new(payload as usize)),
            2 => Meaning::Global(Global::from_u32(payload)),
            3 => Meaning::Inst(Inst::from_u32(payload)),
            4 => Meaning::Block(Block::from_u32(payload)),
            5 => Meaning::Set(InstSet(payload as u16)),
            6 => Meaning::IgnoredSet,
            _ => Meaning::Unread,
        }
    }

    #[inline]
    pub fn set_meaning(&mut self, id: u32, meaning: Meaning) -> Result<()> {
        let packed = match meaning {
            Meaning::Unread => [0, 0],
            Meaning::Type(ty) => [1, ty.0.as_u32()],
            Meaning::Global(global) => [2, global.as_u32()],
            Meaning::Inst(inst) => [3, inst.as_u32()],
            Meaning::Block(block) => [4, block.as_u32()],
            Meaning::Set(set) => [5, set.0.into()],
            Meaning::IgnoredSet => [6, 0],
        };
        self.row_mut(id)?[2..].copy_from_slice(&packed);
        Ok(())
    }
}
