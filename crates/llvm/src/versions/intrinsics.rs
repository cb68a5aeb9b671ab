//! The names and signatures of intrinsics.

use std::fmt::Write;

use rspv_ir::LlvmVersion;
use smallvec::SmallVec;

use super::generated::ROWS;
use crate::fault::{Built, IllFormed};
use crate::{Module, Type, TypeId, TypeKind, ValueId};

/// What a result or a parameter may be. A number counts the free types, which the name spells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Any,
    AnyInt,
    AnyFloat,
    AnyVector,
    AnyPointer,
    /// A free vector of pointers with as many lanes as another.
    PointersLike(usize),
    Int(u32),
    Of(TypeKind),
    Same(usize),
    ElementOf(usize),
    /// An `i1` for each lane.
    MaskOf(usize),
    ShapedLike(usize),
    /// The same elements, and the length divided by the second number.
    FractionOf(usize, u64),
    Unchecked,
    /// Any further arguments.
    Rest,
}

pub(crate) struct Row {
    /// Without `llvm.`.
    name: &'static str,
    since: LlvmVersion,
    results: &'static [Slot],
    parameters: &'static [Slot],
    /// A bit for each argument that must be a constant.
    pub constants: u32,
}

pub(super) const fn row(
    name: &'static str,
    since: u32,
    results: &'static [Slot],
    parameters: &'static [Slot],
    constants: u32,
) -> Row {
    Row { name, since: LlvmVersion(since), results, parameters, constants }
}

const PREFIX: &str = "llvm.";

type FreeTypes<'a> = SmallVec<[Type<'a>; 4]>;

impl Slot {
    fn is_free(self) -> bool {
        use Slot::*;
        matches!(self, Any | AnyInt | AnyFloat | AnyVector | AnyPointer | PointersLike(_))
    }

    fn admits(self, ty: Type<'_>, free: &[Type<'_>]) -> bool {
        match self {
            Slot::Any | Slot::Unchecked | Slot::Rest => true,
            Slot::AnyInt => ty.is_int(),
            Slot::AnyFloat => ty.is_float(),
            Slot::AnyVector => ty.lanes().is_some(),
            Slot::AnyPointer => ty.kind() == TypeKind::Pointer,
            Slot::PointersLike(of) => ty.is_pointer() && ty.lanes() == free[of].lanes(),
            Slot::Int(bits) => ty.int_width() == bits,
            Slot::Of(kind) => ty.kind() == kind,
            Slot::Same(of) => ty == free[of],
            Slot::ElementOf(of) => free[of].lanes().is_some() && ty == free[of].scalar(),
            Slot::MaskOf(of) => ty.scalar().int_width() == 1 && ty.lanes() == free[of].lanes(),
            Slot::ShapedLike(of) => ty.lanes() == free[of].lanes(),
            Slot::FractionOf(of, parts) => {
                ty.lanes().is_some()
                    && ty.scalar() == free[of].scalar()
                    && ty.length() * parts == free[of].length()
            }
        }
    }
}

impl Row {
    /// The row whose name is the longest start of `name`.
    pub fn of(name: &str) -> Option<&'static Row> {
        let name = name.strip_prefix(PREFIX)?;
        let starts = name.match_indices('.').map(|(end, _)| &name[..end]).chain([name]);
        let found =
            starts.rev().find_map(|start| ROWS.binary_search_by_key(&start, |row| row.name).ok());
        let has_suffixes =
            |row: &Row| row.results.iter().chain(row.parameters).any(|slot| slot.is_free());
        Some(&ROWS[found?]).filter(|row| row.name.len() == name.len() || has_suffixes(row))
    }

    /// Whether it belongs to SPIR-V, whose signatures change from one release to the next.
    pub fn is_for_target(&self) -> bool {
        self.name.starts_with("spv.")
    }

    /// The free types of `function_type`, if that is one of this intrinsic's.
    pub fn free_types<'a>(&self, function_type: Type<'a>) -> Option<FreeTypes<'a>> {
        let (result, parameters) = function_type.signature()?;
        let results: FreeTypes<'a> = match self.results.len() {
            0 | 1 => Some(result).filter(|it| it.kind() != TypeKind::Void).into_iter().collect(),
            _ => result.subtypes().filter(|_| result.kind() == TypeKind::Struct).collect(),
        };
        let fixed = self.parameters.strip_suffix(&[Slot::Rest]).unwrap_or(self.parameters);
        let counts_agree = results.len() == self.results.len()
            && parameters.len() == fixed.len()
            && function_type.is_variadic() == (fixed.len() < self.parameters.len());
        let pairs = self.results.iter().chain(fixed).zip(results.iter().copied().chain(parameters));
        let free: FreeTypes<'a> =
            pairs.clone().filter(|it| it.0.is_free()).map(|it| it.1).collect();
        (counts_agree && pairs.clone().all(|(slot, ty)| slot.admits(ty, &free))).then_some(free)
    }
}

/// `name` without its type suffixes, if it is that of a known intrinsic.
pub(crate) fn base_name(name: &str) -> Option<&str> {
    Some(&name[..PREFIX.len() + Row::of(name)?.name.len()])
}

/// Whether `version` has the intrinsic called `name`, such as `llvm.tan`.
pub fn has_intrinsic(name: &str, version: LlvmVersion) -> bool {
    Row::of(name).is_some_and(|row| row.since <= version)
}

/// `base` with a suffix for each of `types`.
pub(crate) fn spelled(base: &str, types: &[Type<'_>]) -> String {
    let mut name = base.to_owned();
    for &ty in types {
        name.push('.');
        spell(ty, &mut name);
    }
    name
}

fn spell(ty: Type<'_>, name: &mut String) {
    /// Types can double in size at each level. LLVM mends a name that is spelled wrongly.
    const LONGEST: usize = 1 << 12;
    if name.len() > LONGEST {
        return;
    }
    let own = ty.name().unwrap_or_default();
    let (start, separator, end) = match ty.kind() {
        TypeKind::Int => (format!("i{}", ty.int_width()), "", ""),
        TypeKind::BFloat => ("bf16".into(), "", ""),
        TypeKind::PpcFp128 => ("ppcf128".into(), "", ""),
        TypeKind::Pointer => (format!("p{}", ty.address_space()), "", ""),
        TypeKind::Array => (format!("a{}", ty.length()), "", ""),
        TypeKind::Vector => (format!("v{}", ty.length()), "", ""),
        TypeKind::ScalableVector => (format!("nxv{}", ty.length()), "", ""),
        TypeKind::Struct if ty.is_literal() => ("sl_".into(), "", "s"),
        TypeKind::Struct => return name.extend(["s_", own, "s"]),
        TypeKind::TargetExt => (format!("t{own}"), "_", "t"),
        TypeKind::Void => ("isVoid".into(), "", ""),
        kind => {
            (kind.float_bits().map_or(kind.keyword().into(), |bits| format!("f{bits}")), "", "")
        }
    };
    name.push_str(&start);
    for part in ty.subtypes() {
        name.push_str(separator);
        spell(part, name);
    }
    ty.int_parameters().iter().for_each(|int| _ = write!(name, "_{int}"));
    name.push_str(end);
}

impl Module {
    /// The overload of type `ty` of an intrinsic, such as `llvm.fabs`. It has no attributes, as
    /// LLVM gives it its own.
    pub fn intrinsic(&mut self, name: &str, ty: TypeId) -> Built<ValueId> {
        let row = Row::of(name).ok_or(IllFormed("LLVM has no such intrinsic"))?;
        let free = row.free_types(self.view(ty));
        let free = free.ok_or(IllFormed("an intrinsic does not take such operands"))?;
        let name = spelled(&name[..PREFIX.len() + row.name.len()], &free);
        drop(free);
        self.declared(&name, ty)
    }

    /// The function with this name and type, which is declared if it is new.
    pub(crate) fn declared(&mut self, name: &str, ty: TypeId) -> Built<ValueId> {
        let known = self.symbol(name).filter(|it| it.inner_type() == Some(self.view(ty)));
        match known.map(|it| it.id) {
            Some(known) => Ok(known),
            None => self.function(ty, self.layout.program_space, name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_name_wins_and_only_an_overloaded_one_takes_suffixes() {
        assert_eq!(base_name("llvm.memcpy.inline.p0.p1.i64"), Some("llvm.memcpy.inline"));
        assert_eq!(base_name("llvm.memcpy.p0i8.p0i8.i32"), Some("llvm.memcpy"));
        assert_eq!(base_name("llvm.trap.hard"), None);
        assert_eq!(base_name("memcpy"), None);
    }

    #[test]
    fn a_declaration_spells_its_free_types() {
        let mut module = Module::default();
        let (int, flag) = (module.int_type(16).unwrap(), module.int_type(1).unwrap());
        let [ints, flags] = [int, flag].map(|lane| module.vector_type(lane, 4).unwrap());
        let pair = module.struct_type("", &[ints, flags], false).unwrap();
        let right = module.function_type(pair, &[ints, ints], false).unwrap();
        let wrong = module.function_type(pair, &[ints, int], false).unwrap();
        let made = module.intrinsic("llvm.uadd.with.overflow", right).unwrap();
        assert_eq!(module.view(made).name(), "llvm.uadd.with.overflow.v4i16");
        assert!(module.intrinsic("llvm.uadd.with.overflow", wrong).is_err());
    }
}
