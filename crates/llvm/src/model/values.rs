//! What all values have: a kind, a type, a name and operands.

use hashbrown::HashTable;
use rspv_ir::entity::entity_impl;

use super::{
    FastMath, List, Module, Opcode, Pool, Span, Text, Type, TypeId, ValueKind, View, flag,
};

/// A value of a module. Its lowest bit says whether it belongs to a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(u32);
entity_impl!(ValueId, "value");

/// An instruction, argument, constant or symbol. It displays much as LLVM prints it.
pub type Value<'a> = View<'a, ValueId>;

impl ValueId {
    #[inline]
    pub(crate) fn global(position: usize) -> ValueId {
        ValueId((position as u32) << 1)
    }

    #[inline]
    pub(crate) fn local(position: usize) -> ValueId {
        ValueId((position as u32) << 1 | 1)
    }

    /// Whether it is an instruction or an argument.
    #[inline]
    pub fn is_local(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its place among the local values, or among the others: an index for a dense table. The
    /// arguments of a function are consecutive, and so are its instructions.
    #[inline]
    pub fn position(self) -> usize {
        (self.0 >> 1) as usize
    }
}

/// The small parts of memory accesses and comparisons, as bitcode numbers them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    /// One more than the logarithm of the alignment.
    pub alignment: u8,
    pub ordering: u8,
    pub scope: u8,
    /// The predicate, the operation of an `atomicrmw`, or the ordering of a failed `cmpxchg`.
    pub variety: u8,
}

/// The bits of [`Entry::marks`].
pub(crate) mod mark {
    pub const VOLATILE: u8 = 1;
    /// A `cmpxchg` is weak, an `atomicrmw` is elementwise, or a `landingpad` is a cleanup.
    pub const SPECIAL: u8 = 2;
    pub const HAS_METADATA: u8 = 4;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub kind: ValueKind,
    pub opcode: Option<Opcode>,
    /// Fast-math flags, or those of [`flag`].
    pub flags: u8,
    pub marks: u8,
    pub access: Access,
    pub ty: TypeId,
    /// The inner type, or an index into the table that has the rest of this kind of value.
    pub extra: u32,
    pub operands: Span,
}

impl Entry {
    #[inline]
    pub fn new(kind: ValueKind, ty: TypeId) -> Entry {
        let (access, operands) = (Access::default(), Span::default());
        Entry { kind, opcode: None, flags: 0, marks: 0, access, ty, extra: 0, operands }
    }

    #[inline]
    pub fn instruction(opcode: Opcode, ty: TypeId) -> Entry {
        Entry { opcode: Some(opcode), ..Entry::new(ValueKind::Instruction, ty) }
    }
}

#[derive(Default)]
pub(crate) struct Values {
    /// Symbols and constants, and then arguments and instructions.
    pub entries: [Vec<Entry>; 2],
    pub operands: Pool<ValueId>,
    /// Lists of blocks or of indices, each after its length.
    literals: Vec<u32>,
    /// The bits of numbers.
    pub words: Vec<u64>,
    /// The elements of arrays of numbers, lowest byte first.
    pub bytes: Vec<u8>,
    pub assembly: Vec<super::InlineAsm>,
    pub constants: HashTable<(u32, ValueId)>,
    /// By position, as far as the last that has a name.
    pub local_names: Vec<Text>,
}

impl Values {
    #[inline]
    pub fn entry(&self, id: ValueId) -> &Entry {
        &self.entries[usize::from(id.is_local())][id.position()]
    }

    #[inline]
    pub fn entry_mut(&mut self, id: ValueId) -> &mut Entry {
        &mut self.entries[usize::from(id.is_local())][id.position()]
    }

    pub fn push_global(&mut self, entry: Entry) -> ValueId {
        self.entries[0].push(entry);
        ValueId::global(self.entries[0].len() - 1)
    }

    #[inline]
    pub fn push_local(&mut self, entry: Entry) -> ValueId {
        self.entries[1].push(entry);
        ValueId::local(self.entries[1].len() - 1)
    }

    /// Stores a list of blocks or indices, and gives what an entry knows it by.
    #[inline]
    pub fn add_literals(&mut self, literals: impl ExactSizeIterator<Item = u32>) -> u32 {
        let start = self.literals.len() as u32;
        self.literals.push(literals.len() as u32);
        self.literals.extend(literals);
        start
    }

    #[inline]
    pub fn literals(&self, start: u32) -> &[u32] {
        let literals = &self.literals[start as usize..];
        &literals[1..][..literals[0] as usize]
    }
}

impl Module {
    /// How many symbols and constants there are: a bound on their positions.
    pub fn global_count(&self) -> usize {
        self.values.entries[0].len()
    }

    /// How many arguments and instructions there are.
    #[inline]
    pub fn local_count(&self) -> usize {
        self.values.entries[1].len()
    }

    /// Makes room for `count` more instructions.
    pub fn reserve(&mut self, count: usize) {
        self.values.entries[1].reserve(count);
        self.values.operands.0.reserve(count * 2);
    }

    /// Names an argument, an instruction or a symbol that has no name yet. A symbol's gets a suffix
    /// if it is taken.
    pub fn set_name(&mut self, value: ValueId, name: &str) {
        let view = self.view(value);
        if name.is_empty() || !view.name().is_empty() || view.ty().kind() == super::TypeKind::Void {
            return;
        }
        if !value.is_local() {
            return self.name_symbol(value, name);
        }
        let (name, names) = (self.add_text(name), &mut self.values.local_names);
        if names.len() <= value.position() {
            names.resize(value.position() + 1, Text::default());
        }
        names[value.position()] = name;
    }

    /// Adds `nsw` and `nuw` to an instruction that can have them.
    pub fn add_wrap_flags(&mut self, value: ValueId, no_signed_wrap: bool, no_unsigned_wrap: bool) {
        if value.is_local() && self.view(value).can_wrap() {
            self.values.entry_mut(value).flags |= (u8::from(no_signed_wrap) * flag::NO_SIGNED_WRAP)
                | (u8::from(no_unsigned_wrap) * flag::NO_UNSIGNED_WRAP);
        }
    }

    /// Marks a division or a shift `exact`.
    pub fn set_exact(&mut self, value: ValueId) {
        if value.is_local() && self.view(value).can_be_exact() {
            self.values.entry_mut(value).flags |= flag::EXACT;
        }
    }

    /// Sets the fast-math flags of an instruction that can have them.
    pub fn set_fast_math(&mut self, value: ValueId, flags: FastMath) {
        if value.is_local() && self.view(value).takes_fast_math() {
            self.values.entry_mut(value).flags |= flags.0;
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub(crate) fn entry(self) -> &'a Entry {
        self.module.values.entry(self.id)
    }

    /// What the value is.
    #[inline]
    pub fn kind(self) -> ValueKind {
        self.entry().kind
    }

    /// The operation of an instruction or a constant expression.
    #[inline]
    pub fn opcode(self) -> Option<Opcode> {
        self.entry().opcode
    }

    /// The type.
    #[inline]
    pub fn ty(self) -> Type<'a> {
        self.at(self.entry().ty)
    }

    /// The type that an opaque pointer leaves unsaid: the source type of a `getelementptr`, the
    /// allocated type of an `alloca`, the value type of a symbol, or the function type of a
    /// function, a call or inline assembly.
    #[inline]
    pub fn inner_type(self) -> Option<Type<'a>> {
        let ty = match self.opcode() {
            Some(Opcode::GetElementPtr | Opcode::Alloca) => TypeId::from_u32(self.entry().extra),
            Some(_) => self.call()?.ty,
            None => self.symbol().map(|it| it.ty).or_else(|| Some(self.as_inline_asm()?.ty))?,
        };
        Some(self.at(ty))
    }

    /// The name, which is empty for a numbered value.
    #[inline]
    pub fn name(self) -> &'a str {
        let name = match self.id.is_local() {
            true => self.module.values.local_names.get(self.id.position()),
            false => self.symbol().map(|symbol| &symbol.name),
        };
        name.map_or("", |&name| self.module.text(name))
    }

    /// The operands, in LLVM's order: a `store` has its value first, and a call its callee last.
    /// Blocks are not among them.
    #[inline]
    pub fn operands(self) -> List<'a, ValueId> {
        self.module.list(&self.module.values.operands[self.entry().operands])
    }

    /// One operand.
    #[inline]
    pub fn operand(self, index: usize) -> Option<Value<'a>> {
        self.operands().get(index)
    }

    /// The alignment in bytes of a memory access, an `alloca` or a symbol.
    #[inline]
    pub fn alignment(self) -> Option<u64> {
        Some(1 << self.entry().access.alignment.checked_sub(1)?)
    }

    fn can_wrap(self) -> bool {
        matches!(self.opcode(), Some(Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl))
    }

    fn can_be_exact(self) -> bool {
        matches!(self.opcode(), Some(Opcode::UDiv | Opcode::SDiv | Opcode::LShr | Opcode::AShr))
    }

    /// Whether arithmetic is marked `nsw`.
    #[inline]
    pub fn no_signed_wrap(self) -> bool {
        self.entry().flags & flag::NO_SIGNED_WRAP != 0 && self.can_wrap()
    }

    /// Whether arithmetic is marked `nuw`.
    #[inline]
    pub fn no_unsigned_wrap(self) -> bool {
        self.entry().flags & flag::NO_UNSIGNED_WRAP != 0 && self.can_wrap()
    }

    /// Whether a `getelementptr` is marked `inbounds`.
    #[inline]
    pub fn is_in_bounds(self) -> bool {
        self.entry().flags & flag::IN_BOUNDS != 0 && self.opcode() == Some(Opcode::GetElementPtr)
    }

    pub(crate) fn takes_fast_math(self) -> bool {
        use Opcode::*;
        match self.opcode() {
            Some(FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp) => true,
            Some(FPTrunc | FPExt | SIToFP | UIToFP) => true,
            Some(Phi | Select | Call) => {
                let mut ty = self.ty();
                if ty.is_literal() && ty.subtypes().all(|part| Some(part) == ty.subtypes().next()) {
                    return ty.subtypes().next().is_some_and(Type::is_float);
                }
                while let Some(element) = ty.element() {
                    ty = element;
                }
                ty.is_float()
            }
            _ => false,
        }
    }

    /// The fast-math flags.
    #[inline]
    pub fn fast_math(self) -> FastMath {
        let flags = self.entry().flags & FastMath::FAST.0;
        FastMath(if flags != 0 && self.takes_fast_math() { flags } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_instruction_is_six_words() {
        assert_eq!(size_of::<super::Entry>(), 24);
    }
}
