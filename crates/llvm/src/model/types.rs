//! Types. All but named structures are interned, so their ids compare them.

use std::cell::OnceCell;

use rspv_ir::entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::layout::Stored;
use super::{List, Module, TypeKind, View};
use crate::fault::{Built, require};

/// A type of a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

/// A type. It displays as LLVM prints it.
pub type Type<'a> = View<'a, TypeId>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TypeData {
    pub kind: TypeKind,
    /// An integer's width, a pointer's address space, or the length of a sequence.
    pub number: u64,
    pub parts: SmallVec<[TypeId; 4]>,
    /// A structure is packed, or a function variadic.
    pub is_special: bool,
    /// A structure is known by its identity, not its members.
    pub is_named: bool,
    /// A structure has no body.
    pub is_opaque: bool,
    /// Absent rather than empty: `memcmp` is very slow on the address that an empty box has.
    pub name: Option<Box<str>>,
    pub ints: SmallVec<[u32; 4]>,
}

impl TypeData {
    pub fn new(kind: TypeKind, number: u64, parts: &[TypeId]) -> TypeData {
        TypeData {
            kind,
            number,
            parts: SmallVec::from_slice(parts),
            is_special: false,
            is_named: false,
            is_opaque: false,
            name: None,
            ints: SmallVec::new(),
        }
    }
}

pub(crate) struct Types {
    pub data: PrimaryMap<TypeId, TypeData>,
    /// How each is stored, once that has been asked.
    pub stored: PrimaryMap<TypeId, OnceCell<Option<Stored>>>,
    /// The types that a kind, a number and at most one part describe, and then the others.
    simple: FxHashMap<(TypeKind, u64, Option<TypeId>), TypeId>,
    interned: FxHashMap<TypeData, TypeId>,
    names: FxHashSet<Box<str>>,
}

impl Default for Types {
    fn default() -> Self {
        let (data, stored, simple, interned, names) = Default::default();
        let mut types = Types { data, stored, simple, interned, names };
        types.simple(TypeKind::Void, 0, None);
        types.simple(TypeKind::Int, 1, None);
        types
    }
}

impl Types {
    fn simple(&mut self, kind: TypeKind, number: u64, part: Option<TypeId>) -> TypeId {
        if let Some(&known) = self.simple.get(&(kind, number, part)) {
            return known;
        }
        let ty = self.push(TypeData::new(kind, number, part.as_slice()));
        self.simple.insert((kind, number, part), ty);
        ty
    }

    fn intern(&mut self, data: TypeData) -> TypeId {
        if let Some(&known) = self.interned.get(&data) {
            return known;
        }
        let ty = self.push(data.clone());
        self.interned.insert(data, ty);
        ty
    }

    fn push(&mut self, data: TypeData) -> TypeId {
        self.stored.push(OnceCell::new());
        self.data.push(data)
    }
}

/// The widest integer, and the last address space.
const MOST_BITS: u32 = 1 << 23;
const LAST_ADDRESS_SPACE: u32 = (1 << 24) - 1;

impl Module {
    /// The one type of a kind that has no parameters, such as `void` or `float`.
    pub fn plain_type(&mut self, kind: TypeKind) -> Built<TypeId> {
        use TypeKind::*;
        let is_plain = matches!(kind, Void | Label | Metadata | Token | X86Amx);
        require(is_plain || kind.float_bits().is_some(), "the type lacks its parameters")?;
        Ok(self.types.simple(kind, 0, None))
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, value: super::ValueId) -> TypeId {
        self.values.entry(value).ty
    }

    /// `void`.
    #[inline]
    pub fn void_type(&self) -> TypeId {
        TypeId(0)
    }

    /// `i1`.
    #[inline]
    pub fn bool_type(&self) -> TypeId {
        TypeId(1)
    }

    /// An integer type.
    pub fn int_type(&mut self, bits: u32) -> Built<TypeId> {
        require((1..=MOST_BITS).contains(&bits), "an integer has an impossible width")?;
        Ok(self.types.simple(TypeKind::Int, bits.into(), None))
    }

    /// A pointer type.
    pub fn pointer_type(&mut self, address_space: u32) -> Built<TypeId> {
        require(address_space <= LAST_ADDRESS_SPACE, "an address space has more than 24 bits")?;
        Ok(self.types.simple(TypeKind::Pointer, address_space.into(), None))
    }

    /// A vector type.
    pub fn vector_type(&mut self, element: TypeId, length: u32) -> Built<TypeId> {
        self.vector_of_kind(TypeKind::Vector, element, length)
    }

    pub(crate) fn vector_of_kind(
        &mut self,
        kind: TypeKind,
        element: TypeId,
        length: u32,
    ) -> Built<TypeId> {
        let lane = self.view(element).kind();
        let is_lane = matches!(lane, TypeKind::Int | TypeKind::Pointer | TypeKind::TargetExt)
            || lane.float_bits().is_some();
        require(is_lane && length > 0, "a vector must have lanes, each a number or a pointer")?;
        Ok(self.types.simple(kind, length.into(), Some(element)))
    }

    /// `scalar` with as many lanes as `shape` has; `scalar` itself if `shape` is no vector.
    pub fn shaped_like(&mut self, shape: TypeId, scalar: TypeId) -> Built<TypeId> {
        match self.view(shape).lanes() {
            Some((kind, length)) => self.vector_of_kind(kind, scalar, length),
            None => Ok(scalar),
        }
    }

    /// An array type.
    pub fn array_type(&mut self, element: TypeId, length: u64) -> Built<TypeId> {
        self.check_members(&[element])?;
        Ok(self.types.simple(TypeKind::Array, length, Some(element)))
    }

    /// A new named structure, or the literal one if `name` is empty.
    pub fn struct_type(&mut self, name: &str, members: &[TypeId], packed: bool) -> Built<TypeId> {
        if name.is_empty() {
            self.check_members(members)?;
            let data = TypeData::new(TypeKind::Struct, members.len() as u64, members);
            return Ok(self.types.intern(TypeData { is_special: packed, ..data }));
        }
        let ty = self.opaque_type(name);
        self.set_members(ty, members, packed).map(|()| ty)
    }

    /// A new structure with no body. A name that is taken gets a suffix.
    pub fn opaque_type(&mut self, name: &str) -> TypeId {
        let data = TypeData::new(TypeKind::Struct, 0, &[]);
        let ty = self.types.push(TypeData { is_named: true, is_opaque: true, ..data });
        self.name_type(ty, name);
        ty
    }

    pub(crate) fn name_type(&mut self, ty: TypeId, name: &str) {
        let (mut unique, mut suffix) = (Box::<str>::from(name), self.types.names.len());
        while !name.is_empty() && !self.types.names.insert(unique.clone()) {
            (unique, suffix) = (format!("{name}.{suffix}").into(), suffix + 1);
        }
        self.types.data[ty].name = Some(unique);
    }

    pub(crate) fn set_members(
        &mut self,
        ty: TypeId,
        members: &[TypeId],
        packed: bool,
    ) -> Built<()> {
        self.check_members(members)?;
        let data = &mut self.types.data[ty];
        (data.parts, data.number) = (SmallVec::from_slice(members), members.len() as u64);
        (data.is_special, data.is_opaque) = (packed, false);
        Ok(())
    }

    fn check_members(&self, members: &[TypeId]) -> Built<()> {
        let are_data = self.list(members).all(Type::is_data);
        require(are_data, "an array or a structure holds what is not data")
    }

    /// A function type.
    pub fn function_type(
        &mut self,
        result: TypeId,
        parameters: &[TypeId],
        variadic: bool,
    ) -> Built<TypeId> {
        use TypeKind::{Function, Label, Metadata, Void};
        let is_result = !matches!(self.view(result).kind(), Function | Label | Metadata);
        let is_parameter = |ty: Type<'_>| !matches!(ty.kind(), Function | Label | Void);
        let is_possible = is_result && self.list(parameters).all(is_parameter);
        require(is_possible, "a function takes or gives what is not a value")?;
        let mut data = TypeData::new(Function, 0, &[result]);
        data.parts.extend_from_slice(parameters);
        Ok(self.types.intern(TypeData { is_special: variadic, ..data }))
    }

    /// A target extension type.
    pub fn target_type(&mut self, name: &str, types: &[TypeId], ints: &[u32]) -> TypeId {
        let data = TypeData::new(TypeKind::TargetExt, 0, types);
        self.types.intern(TypeData { name: Some(name.into()), ints: ints.into(), ..data })
    }
}

impl TypeKind {
    /// The width of a floating-point type.
    #[inline]
    pub fn float_bits(self) -> Option<u32> {
        match self {
            Self::Half | Self::BFloat => Some(16),
            Self::Float => Some(32),
            Self::Double => Some(64),
            Self::X86Fp80 => Some(80),
            Self::Fp128 | Self::PpcFp128 => Some(128),
            _ => None,
        }
    }
}

impl<'a> Type<'a> {
    #[inline]
    pub(crate) fn data(self) -> &'a TypeData {
        &self.module.types.data[self.id]
    }

    /// What the type is.
    #[inline]
    pub fn kind(self) -> TypeKind {
        self.data().kind
    }

    /// The types directly inside this one: the element of an array or vector, the members of a
    /// structure, the result and then the parameters of a function, or the type parameters of a
    /// target extension type.
    #[inline]
    pub fn subtypes(self) -> List<'a, TypeId> {
        self.module.list(&self.data().parts)
    }

    /// The element of an array or vector.
    #[inline]
    pub fn element(self) -> Option<Type<'a>> {
        use TypeKind::{Array, ScalableVector, Vector};
        matches!(self.kind(), Array | Vector | ScalableVector).then(|| self.subtypes().next())?
    }

    /// The type of part `index` of an array, vector or structure. Only a structure checks the index.
    #[inline]
    pub fn member(self, index: u64) -> Option<Type<'a>> {
        match self.kind() {
            TypeKind::Struct => self.subtypes().get(usize::try_from(index).ok()?),
            _ => self.element(),
        }
    }

    /// The kind and the length of a vector.
    #[inline]
    pub(crate) fn lanes(self) -> Option<(TypeKind, u32)> {
        let &TypeData { kind, number, .. } = self.data();
        matches!(kind, TypeKind::Vector | TypeKind::ScalableVector).then_some((kind, number as u32))
    }

    /// The element of a vector, or else the type itself.
    #[inline]
    pub fn scalar(self) -> Type<'a> {
        self.lanes().and_then(|_| self.subtypes().next()).unwrap_or(self)
    }

    /// Whether it is an integer, or a vector of them.
    #[inline]
    pub fn is_int(self) -> bool {
        self.scalar().kind() == TypeKind::Int
    }

    /// Whether it is a floating-point number, or a vector of them.
    #[inline]
    pub fn is_float(self) -> bool {
        self.scalar().kind().float_bits().is_some()
    }

    /// Whether it is a pointer, or a vector of them.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.scalar().kind() == TypeKind::Pointer
    }

    /// Whether a variable, a phi or a member may have it.
    #[inline]
    pub(crate) fn is_data(self) -> bool {
        use TypeKind::{Function, Label, Metadata, Token, Void};
        !matches!(self.kind(), Void | Label | Metadata | Function | Token)
    }

    /// The result and the parameters of a function type.
    #[inline]
    pub fn signature(self) -> Option<(Type<'a>, List<'a, TypeId>)> {
        let mut parts = self.subtypes();
        let result = parts.next().filter(|_| self.kind() == TypeKind::Function)?;
        Some((result, parts))
    }

    /// Whether a function type ends in `...`.
    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && self.data().is_special
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_width(self) -> u32 {
        if self.kind() == TypeKind::Int { self.data().number as u32 } else { 0 }
    }

    /// The width of an integer or a float, or of each lane of a vector of them.
    #[inline]
    pub fn scalar_width(self) -> u32 {
        let scalar = self.scalar();
        scalar.kind().float_bits().unwrap_or_else(|| scalar.int_width())
    }

    /// The address space of a pointer or a vector of pointers.
    #[inline]
    pub fn address_space(self) -> u32 {
        if self.is_pointer() { self.scalar().data().number as u32 } else { 0 }
    }

    /// The number of elements of an array, vector or structure.
    #[inline]
    pub fn length(self) -> u64 {
        if matches!(self.kind(), TypeKind::Int | TypeKind::Pointer) {
            0
        } else {
            self.data().number
        }
    }

    /// The name of a structure or a target extension type.
    pub fn name(self) -> Option<&'a str> {
        self.data().name.as_deref().filter(|name| !name.is_empty())
    }

    /// Whether a structure has no padding.
    pub fn is_packed(self) -> bool {
        self.kind() == TypeKind::Struct && self.data().is_special
    }

    /// Whether a structure has no body.
    pub fn is_opaque(self) -> bool {
        self.data().is_opaque
    }

    /// Whether a structure is known by its members alone.
    pub fn is_literal(self) -> bool {
        self.kind() == TypeKind::Struct && !self.data().is_named
    }

    /// The integer parameters of a target extension type.
    pub fn int_parameters(self) -> &'a [u32] {
        &self.data().ints
    }
}
