//! The data layout, and the sizes, alignments and offsets that it gives to types.

use std::cell::OnceCell;

use super::{Module, Type, TypeKind};
use crate::fault::{Built, IllFormed};

/// How the data layout stores a type. A size past 64 bits is the largest number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    /// The bits that hold the value.
    pub bits: u64,
    /// The bytes that a store may write.
    pub store_size: u64,
    /// The bytes between elements of an array.
    pub alloc_size: u64,
    /// The ABI alignment in bytes.
    pub alignment: u64,
}

pub(crate) struct Stored {
    layout: Layout,
    offsets: Box<[u64]>,
}

/// One rule, such as `i64:32:64` or `p3:32:32`.
#[derive(Clone, Copy)]
struct Rule {
    letter: char,
    /// The width of the type, or the address space of a pointer.
    key: u32,
    /// A pointer's width.
    bits: u32,
    /// In bytes.
    alignment: u64,
    preferred: u64,
}

/// A parsed `target datalayout`.
#[derive(Clone)]
pub struct DataLayout {
    text: String,
    /// A later rule overrides an earlier one.
    rules: Vec<Rule>,
    /// The address space of an `alloca` that names none.
    pub alloca_space: u32,
    /// The address space of a function that names none.
    pub program_space: u32,
    /// Whether the highest byte of a number comes first.
    pub is_big_endian: bool,
    /// Whether a vector with no rule of its own is aligned as its element is.
    pub aligns_vectors_as_elements: bool,
}

/// What holds where a layout is silent.
const DEFAULT_RULES: &str = "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64";

impl Default for DataLayout {
    fn default() -> Self {
        DataLayout {
            text: String::new(),
            rules: DEFAULT_RULES.split('-').filter_map(Rule::parse).collect(),
            alloca_space: 0,
            program_space: 0,
            is_big_endian: false,
            aligns_vectors_as_elements: false,
        }
    }
}

impl Rule {
    fn parse(text: &str) -> Option<Rule> {
        let mut parts = text.split(':');
        let head = parts.next()?;
        // A pointer may have flags, and a name for its address space.
        let digits = head.split('(').next()?.trim_start_matches(char::is_alphabetic);
        let (letter, key) =
            (head.chars().next()?, digits.parse().or_else(|_| format!("0{digits}").parse()).ok()?);
        let bits =
            if letter == 'p' { parts.next()?.parse().ok().filter(|&bits| bits > 0)? } else { key };
        let mut bytes = parts.map(|bits| {
            let bits = bits.parse::<u16>().ok().filter(|bits| bits % 8 == 0)?;
            Some(u64::from(bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two())
        });
        let alignment = bytes.next()??;
        Some(Rule {
            letter,
            key,
            bits,
            alignment,
            preferred: bytes.next().unwrap_or(Some(alignment))?,
        })
    }
}

impl DataLayout {
    /// More than any target has, and few enough to search.
    const MOST_RULES: usize = 256;

    fn parse(text: &str) -> Option<DataLayout> {
        let mut layout = DataLayout { text: text.into(), ..DataLayout::default() };
        for part in text.split_terminator('-') {
            match part.split_at_checked(1)? {
                ("e", "") => layout.is_big_endian = false,
                ("E", "") => layout.is_big_endian = true,
                ("v", "e") => layout.aligns_vectors_as_elements = true,
                ("A", space) => layout.alloca_space = space.parse().ok()?,
                ("P", space) => layout.program_space = space.parse().ok()?,
                ("p" | "i" | "f" | "v" | "a", _) => layout.rules.push(Rule::parse(part)?),
                ("G" | "S" | "F" | "m" | "n" | "s", _) => {}
                _ => return None,
            }
        }
        (layout.rules.len() <= Self::MOST_RULES).then_some(layout)
    }

    /// The layout as LLVM spells it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The width of pointers into an address space.
    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).map_or(64, |rule| rule.bits)
    }

    fn rule(&self, letter: char, key: u64) -> Option<&Rule> {
        self.rules.iter().rfind(|rule| rule.letter == letter && u64::from(rule.key) == key)
    }

    fn pointer(&self, address_space: u32) -> Option<&Rule> {
        self.rule('p', address_space.into()).or_else(|| self.rule('p', 0))
    }

    /// The rule for the narrowest integer that is as wide, or else for the widest.
    fn integer(&self, bits: u32) -> Option<&Rule> {
        let widths = self.rules.iter().filter(|rule| rule.letter == 'i').map(|rule| rule.key);
        let width = widths.clone().filter(|&width| width >= bits).min().or(widths.max())?;
        self.rule('i', width.into())
    }
}

impl Module {
    /// The data layout.
    pub fn data_layout(&self) -> &DataLayout {
        &self.layout
    }

    /// Replaces the data layout.
    pub fn set_data_layout(&mut self, text: &str) -> Built<()> {
        self.layout = DataLayout::parse(text).ok_or(IllFormed("the data layout does not parse"))?;
        self.types.stored.values_mut().for_each(|stored| *stored = OnceCell::new());
        Ok(())
    }
}

impl Layout {
    fn new(bits: u64, alignment: u64) -> Layout {
        let store_size = if bits == u64::MAX { bits } else { bits.div_ceil(8) };
        Layout { bits, store_size, alloc_size: aligned(store_size, alignment), alignment }
    }
}

fn aligned(offset: u64, alignment: u64) -> u64 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

impl<'a> Type<'a> {
    /// The sizes and alignment of the type, if it has a size.
    #[inline]
    pub fn layout(self) -> Option<Layout> {
        Some(self.stored()?.layout)
    }

    /// The offset in bytes of a member of a structure.
    pub fn member_offset(self, index: u32) -> Option<u64> {
        self.stored()?.offsets.get(index as usize).copied()
    }

    /// The alignment of an `alloca` that states none.
    pub fn preferred_alignment(self) -> Option<u64> {
        let layout = self.layout()?;
        match self.element().filter(|_| self.kind() == TypeKind::Array) {
            Some(element) => element.preferred_alignment(),
            None => Some(self.rule(layout.bits).map_or(1, |it| it.preferred).max(layout.alignment)),
        }
    }

    #[inline]
    fn stored(self) -> Option<&'a Stored> {
        self.module.types.stored[self.id].get_or_init(|| self.store()).as_ref()
    }

    fn rule(self, bits: u64) -> Option<&'a Rule> {
        let rules = &self.module.layout;
        match self.kind() {
            TypeKind::Int => rules.integer(self.int_width()),
            TypeKind::Pointer | TypeKind::TargetExt => rules.pointer(self.address_space()),
            TypeKind::Vector | TypeKind::ScalableVector => rules.rule('v', bits),
            TypeKind::Struct => rules.rule('a', 0),
            _ => rules.rule('f', bits),
        }
    }

    /// It recurses as deeply as types nest, which every way of making them limits.
    #[cold]
    fn store(self) -> Option<Stored> {
        let ruled = |bits: u64| {
            let natural = bits.div_ceil(8).next_power_of_two();
            Layout::new(bits, self.rule(bits).map_or(natural, |rule| rule.alignment))
        };
        let layout = match (self.kind(), self.name(), self.int_parameters()) {
            (TypeKind::Struct, ..) => return self.store_members(),
            (TypeKind::Array, ..) => {
                let element = self.element()?.layout()?;
                let bytes = element.alloc_size.saturating_mul(self.length());
                Layout::new(bytes.saturating_mul(8), element.alignment)
            }
            (TypeKind::Vector | TypeKind::ScalableVector, ..) => {
                let lane = self.element()?.layout()?;
                let bits = lane.bits.checked_mul(self.length()).filter(|&bits| bits < 1 << 60)?;
                match self.rule(bits) {
                    None if self.module.layout.aligns_vectors_as_elements => {
                        Layout::new(bits, lane.alignment)
                    }
                    _ => ruled(bits),
                }
            }
            (_, Some("spirv.Padding" | "dx.Padding"), &[bytes]) => {
                Layout::new(u64::from(bytes) * 8, 1)
            }
            (_, Some("spirv.Type"), &[_, bytes, alignment])
                if bytes > 0 && alignment.is_power_of_two() =>
            {
                Layout::new(u64::from(bytes) * 8, alignment.into())
            }
            (_, Some("spirv.Type"), _) => Layout::new(32, 4),
            (_, Some("spirv.IntegralConstant" | "spirv.Literal"), _) => return None,
            (TypeKind::Pointer | TypeKind::TargetExt, ..) => {
                ruled(self.module.layout.pointer_bits(self.address_space()).into())
            }
            _ => ruled(Some(self.scalar_width()).filter(|&bits| bits > 0)?.into()),
        };
        Some(Stored { layout, offsets: Box::default() })
    }

    fn store_members(self) -> Option<Stored> {
        let (mut end, mut alignment) = (0u64, 1);
        let mut offsets = Vec::with_capacity(self.subtypes().len());
        for member in self.subtypes() {
            let member = member.layout()?;
            let own = if self.is_packed() { 1 } else { member.alignment };
            offsets.push(aligned(end, own));
            end = aligned(end, own).saturating_add(member.alloc_size);
            alignment = alignment.max(own);
        }
        let least = self.rule(0).filter(|_| !self.is_packed()).map_or(1, |rule| rule.alignment);
        let layout = Layout::new(aligned(end, alignment).saturating_mul(8), alignment.max(least));
        (!self.is_opaque()).then(|| Stored { layout, offsets: offsets.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offsets(layout: &str, middle: fn(&mut Module) -> crate::TypeId) -> (u64, u64) {
        let mut module = Module::default();
        module.set_data_layout(layout).unwrap();
        let members =
            [module.int_type(8).unwrap(), middle(&mut module), module.int_type(8).unwrap()];
        let ty = module.struct_type("", &members, false).unwrap();
        (module.view(ty).member_offset(1).unwrap(), module.view(ty).layout().unwrap().alloc_size)
    }

    #[test]
    fn a_wide_integer_takes_the_widest_rule() {
        let wide = |module: &mut Module| module.int_type(128).unwrap();
        assert_eq!(offsets("", wide), (4, 24));
        assert_eq!(offsets("e-i64:64", wide), (8, 32));
        assert_eq!(offsets("e-i64:64-i128:128", wide), (16, 48));
    }

    #[test]
    fn a_vector_with_no_rule_is_aligned_by_size_or_by_element() {
        let triple = |module: &mut Module| {
            let float = module.plain_type(TypeKind::Float).unwrap();
            module.vector_type(float, 3).unwrap()
        };
        assert_eq!(offsets("e", triple), (16, 48));
        assert_eq!(offsets("e-ve", triple), (4, 20));
        assert_eq!(offsets("e-v96:32", triple), (4, 20));
    }

    #[test]
    fn a_malformed_layout_is_refused() {
        for text in ["x", "i32", "i32:12", "p:0:8", "Ax", "e--"] {
            assert!(Module::default().set_data_layout(text).is_err(), "{text}");
        }
    }
}
