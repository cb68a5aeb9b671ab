//! Constants. Each is interned, and comes after its parts.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Entry, MetadataId, Module, Span, Type, TypeId, TypeKind, Value, ValueId, ValueKind};
use crate::fault::{Built, require};

/// The callee of a call of inline assembly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    /// The type of the function that it is called as.
    pub ty: TypeId,
    /// The instructions.
    pub text: String,
    /// The constraints on operands.
    pub constraints: String,
    /// Whether it is marked `sideeffect`.
    pub has_side_effects: bool,
}

/// What a constant holds besides its entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Contents<'a> {
    Operands(&'a [ValueId]),
    Words(&'a [u64]),
    Bytes(&'a [u8]),
}

impl Module {
    fn intern(&mut self, entry: Entry, contents: Contents<'_>) -> ValueId {
        let hash =
            FxBuildHasher.hash_one((entry.kind, entry.ty, entry.opcode, entry.extra, contents))
                as u32;
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let same =
            |&(own, id): &(u32, ValueId)| own == hash && self.view(id).key() == (entry, contents);
        if let Some(&(_, known)) = self.values.constants.find(widened(hash), same) {
            return known;
        }
        let (values, mut entry) = (&mut self.values, entry);
        match contents {
            Contents::Operands(operands) => {
                entry.operands = values.operands.add(operands.iter().copied())
            }
            Contents::Words(words) => {
                entry.extra = values.words.len() as u32;
                values.words.extend_from_slice(words);
            }
            Contents::Bytes(bytes) => {
                entry.extra = values.bytes.len() as u32;
                values.bytes.extend_from_slice(bytes);
            }
        }
        let id = values.push_global(entry);
        values.constants.insert_unique(widened(hash), (hash, id), |&(hash, _)| widened(hash));
        id
    }

    /// An integer or float with these bits, lowest word first, or a vector that repeats it.
    pub fn number(&mut self, ty: TypeId, words: &[u64]) -> Built<ValueId> {
        let (is_int, bits) = (self.view(ty).is_int(), self.view(ty).scalar_width());
        require(bits > 0, "a number has the type of something else")?;
        let word = |index: u32| {
            let unused = 64 - (bits - index * 64).min(64);
            words.get(index as usize).map_or(0, |word| word << unused >> unused)
        };
        let words: SmallVec<[u64; 2]> = (0..bits.div_ceil(64)).map(word).collect();
        let kind = if is_int { ValueKind::Int } else { ValueKind::Float };
        Ok(self.intern(Entry::new(kind, ty), Contents::Words(&words)))
    }

    /// An integer of a given width.
    pub fn int(&mut self, bits: u32, value: u64) -> Built<ValueId> {
        let ty = self.int_type(bits)?;
        self.number(ty, &[value])
    }

    /// The value with all bits zero.
    pub fn null(&mut self, ty: TypeId) -> Built<ValueId> {
        let view = self.view(ty);
        if view.lanes().is_none() && view.scalar_width() > 0 {
            return self.number(ty, &[]);
        }
        let is_image = matches!(view.name(), Some("spirv.Image" | "spirv.SignedImage"));
        require(!(is_image && view.kind() == TypeKind::TargetExt), "an image has no zero")?;
        self.simple_constant(ValueKind::Null, ty)
    }

    /// The integer, or vector of them, with all bits one.
    pub fn all_ones(&mut self, ty: TypeId) -> Built<ValueId> {
        let words = self.view(ty).scalar_width().div_ceil(64) as usize;
        self.number(ty, &vec![u64::MAX; words])
    }

    /// `undef`.
    pub fn undef(&mut self, ty: TypeId) -> Built<ValueId> {
        self.simple_constant(ValueKind::Undef, ty)
    }

    /// `poison`.
    pub fn poison(&mut self, ty: TypeId) -> Built<ValueId> {
        self.simple_constant(ValueKind::Poison, ty)
    }

    pub(crate) fn simple_constant(&mut self, kind: ValueKind, ty: TypeId) -> Built<ValueId> {
        let view = self.view(ty);
        let has_values = view.is_data() || view.kind() == TypeKind::Token;
        require(has_values, "a constant has a type that no value has")?;
        Ok(self.intern(Entry::new(kind, ty), Contents::Operands(&[])))
    }

    /// An array of `i8` that holds `text` and a final zero.
    pub fn string(&mut self, text: &str) -> Built<ValueId> {
        let byte = self.int_type(8)?;
        let ty = self.array_type(byte, text.len() as u64 + 1)?;
        self.data(ty, text.bytes().chain([0]).map(u64::from))
    }

    /// An array or a vector of numbers with these bits.
    pub(crate) fn data(
        &mut self,
        ty: TypeId,
        elements: impl Iterator<Item = u64>,
    ) -> Built<ValueId> {
        let size = self.view(ty).data_element_size().unwrap_or(0);
        let mut bytes = Vec::with_capacity(elements.size_hint().0 * size);
        elements.for_each(|element| bytes.extend_from_slice(&element.to_le_bytes()[..size]));
        let fits = size > 0 && (bytes.len() / size) as u64 == self.view(ty).length();
        require(fits, "a list of numbers does not suit its type")?;
        if bytes.iter().all(|&byte| byte == 0) {
            return self.null(ty);
        }
        Ok(self.intern(Entry::new(ValueKind::Data, ty), Contents::Bytes(&bytes)))
    }

    /// An array, structure or vector of constants, in the shortest form that says it.
    pub fn aggregate(&mut self, ty: TypeId, elements: &[ValueId]) -> Built<ValueId> {
        let (view, parts) = (self.view(ty), self.list(elements));
        let suits = |(index, part): (u64, Value<'_>)| {
            part.is_constant() && view.member(index) == Some(part.ty())
        };
        let is_whole = matches!(view.kind(), TypeKind::Array | TypeKind::Vector | TypeKind::Struct)
            && view.length() == elements.len() as u64;
        require(
            is_whole && (0..).zip(parts.clone()).all(suits),
            "an aggregate does not suit its type",
        )?;
        let all = |kind| parts.clone().all(|part| part.kind() == kind);
        if parts.clone().all(Value::is_null) {
            self.null(ty)
        } else if let Some(kind) =
            [ValueKind::Undef, ValueKind::Poison].into_iter().find(|&kind| all(kind))
        {
            self.simple_constant(kind, ty)
        } else if view.data_element_size().is_some()
            && (all(ValueKind::Int) || all(ValueKind::Float))
        {
            let numbers: Vec<u64> = parts.flat_map(Value::words).copied().collect();
            self.data(ty, numbers.into_iter())
        } else {
            Ok(self.intern(Entry::new(ValueKind::Aggregate, ty), Contents::Operands(elements)))
        }
    }

    /// The constant expression that does what the instruction `entry` does.
    pub(crate) fn expression(&mut self, entry: Entry, operands: &[ValueId]) -> Built<ValueId> {
        let are_constants = self.list(operands).all(Value::is_constant);
        require(are_constants, "a constant is computed from what is not constant")?;
        let entry = Entry { kind: ValueKind::Expression, ..entry };
        let id = self.intern(entry, Contents::Operands(operands));
        crate::verify::check_operation(self.view(id))?;
        // Typed pointers leave many steps that go nowhere.
        let stays =
            matches!(entry.opcode, Some(super::Opcode::BitCast | super::Opcode::GetElementPtr));
        let mut operands = self.list(operands);
        let same = operands.next().filter(|first| stays && first.ty().id == entry.ty);
        Ok(same.filter(|_| operands.all(Value::is_null)).map_or(id, Value::id))
    }

    /// Inline assembly, to be called.
    pub fn inline_asm(&mut self, assembly: InlineAsm) -> Built<ValueId> {
        crate::verify::check_constraints(self.view(assembly.ty), &assembly.constraints)?;
        let entry = Entry::new(ValueKind::InlineAsm, self.pointer_type(0)?);
        let extra = self.values.assembly.len() as u32;
        self.values.assembly.push(assembly);
        Ok(self.values.push_global(Entry { extra, ..entry }))
    }

    /// Metadata as the argument of an intrinsic.
    pub(crate) fn metadata_argument(&mut self, metadata: MetadataId) -> Built<ValueId> {
        let entry = Entry::new(ValueKind::Metadata, self.plain_type(TypeKind::Metadata)?);
        Ok(self.intern(Entry { extra: metadata.as_u32(), ..entry }, Contents::Operands(&[])))
    }
}

impl Type<'_> {
    /// The bytes in an element, if a constant of this type can be a [`ValueKind::Data`].
    pub(crate) fn data_element_size(self) -> Option<usize> {
        let element = self
            .element()
            .filter(|it| it.lanes().is_none() && self.kind() != TypeKind::ScalableVector)?;
        matches!(element.scalar_width(), 8 | 16 | 32 | 64)
            .then(|| element.scalar_width() as usize / 8)
    }
}

impl<'a> Value<'a> {
    fn key(self) -> (Entry, Contents<'a>) {
        let entry = Entry { operands: Span::default(), ..*self.entry() };
        match entry.kind {
            ValueKind::Int | ValueKind::Float => {
                (Entry { extra: 0, ..entry }, Contents::Words(self.words()))
            }
            ValueKind::Data => (Entry { extra: 0, ..entry }, Contents::Bytes(self.data())),
            _ => (entry, Contents::Operands(self.operands().ids())),
        }
    }

    /// Whether it is a constant, or the address of a symbol.
    #[inline]
    pub fn is_constant(self) -> bool {
        !self.id.is_local() && !matches!(self.kind(), ValueKind::Metadata | ValueKind::InlineAsm)
    }

    /// The bits of a constant integer or float, lowest word first, padded with zeros.
    #[inline]
    pub fn words(self) -> &'a [u64] {
        if !matches!(self.kind(), ValueKind::Int | ValueKind::Float) {
            return &[];
        }
        let len = self.ty().scalar_width().div_ceil(64) as usize;
        &self.module.values.words[self.entry().extra as usize..][..len]
    }

    /// A constant integer, read as unsigned, if it fits.
    #[inline]
    pub fn as_u64(self) -> Option<u64> {
        let (&low, high) = self.words().split_first().filter(|_| self.kind() == ValueKind::Int)?;
        high.iter().all(|&word| word == 0).then_some(low)
    }

    /// A constant integer of at most 64 bits, read as signed.
    pub fn as_i64(self) -> Option<i64> {
        let (word, padding) = (self.as_u64()?, 64u32.checked_sub(self.ty().scalar_width())?);
        Some((word << padding).cast_signed() >> padding)
    }

    /// The elements of a [`ValueKind::Data`], packed, with the lowest byte of each first.
    pub fn data(self) -> &'a [u8] {
        let size = self.ty().data_element_size().filter(|_| self.kind() == ValueKind::Data);
        let bytes = |size| {
            &self.module.values.bytes[self.entry().extra as usize..]
                [..size * self.ty().length() as usize]
        };
        size.map_or(&[], bytes)
    }

    /// The bits of each element of a [`ValueKind::Data`].
    pub fn numbers(self) -> impl ExactSizeIterator<Item = u64> + Clone + use<'a> {
        self.elements().map(little_endian)
    }

    fn elements(self) -> std::slice::ChunksExact<'a, u8> {
        self.data().chunks_exact(self.ty().data_element_size().unwrap_or(1))
    }

    /// Element `index` of a constant array or vector of integers, whichever way it is stored.
    pub fn int_element(self, index: usize) -> Option<u64> {
        match self.kind() {
            ValueKind::Null => Some(0),
            ValueKind::Data => self.elements().nth(index).map(little_endian),
            ValueKind::Aggregate => self.operand(index)?.as_u64(),
            _ => self.as_u64(),
        }
    }

    /// Whether this is a constant with all bits zero.
    pub fn is_null(self) -> bool {
        match self.kind() {
            ValueKind::Int | ValueKind::Float => self.words().iter().all(|&word| word == 0),
            kind => kind == ValueKind::Null,
        }
    }

    /// The parts of a [`ValueKind::InlineAsm`].
    pub fn as_inline_asm(self) -> Option<&'a InlineAsm> {
        (self.kind() == ValueKind::InlineAsm)
            .then(|| &self.module.values.assembly[self.entry().extra as usize])
    }

    /// The value under any casts of pointers, and steps that go nowhere.
    pub fn without_pointer_casts(self) -> Value<'a> {
        use super::Opcode::{AddrSpaceCast, BitCast, GetElementPtr};
        let under = |value: &Value<'a>| {
            let mut operands = value.operands();
            let base = operands.next().filter(|base| base.ty().kind() == TypeKind::Pointer)?;
            let is_cast = matches!(value.opcode()?, AddrSpaceCast | BitCast | GetElementPtr);
            (is_cast && operands.all(Value::is_null)).then_some(base)
        };
        // Unreachable code may hold a cycle.
        let chain = std::iter::successors(Some(self), under);
        chain.take(rspv_ir::limits::NESTING.most as usize).last().unwrap_or(self)
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
