//! Where each attribute may stand, and which exclude one another.

use crate::fault::{Built, IllFormed, require};
use crate::model::{AttributeData, alignment_code};
use crate::versions::attributes::{Argument, FUNCTION, Keyword, PARAMETER, RESULT, Subject};
use crate::{AttributePlace, Type, TypeKind, Value, ValueKind};

/// No place has two keywords of one row.
const EXCLUSIVE: &[&[&str]] = &[
    &["zeroext", "signext"],
    &["readnone", "readonly", "writeonly"],
    &["byval", "byref", "sret", "inalloca", "preallocated", "nest"],
    &["alwaysinline", "noinline"],
    &["optnone", "optsize"],
    &["optnone", "minsize"],
    &["optnone", "optdebug"],
];

/// Checks every attribute of a symbol or a call.
pub(super) fn check_all(owner: Value<'_>) -> Built<()> {
    for (place, group) in owner.attribute_list().map_or(&[][..], |list| list.groups()) {
        group.iter().try_for_each(|attribute| check_alone(owner, *place, attribute))?;
        let keywords = || group.iter().filter_map(AttributeData::keyword);
        require(keywords().all(|one| !keywords().any(|other| exclude(one, other))), EXCLUDED)?;
    }
    let own = owner.attributes(AttributePlace::Function);
    require(!own.has("optnone") || own.has("noinline"), "optnone needs noinline")
}

const EXCLUDED: &str = "two attributes exclude each other";

fn exclude(one: Keyword, other: Keyword) -> bool {
    one != other
        && EXCLUSIVE.iter().any(|row| row.contains(&one.name()) && row.contains(&other.name()))
}

/// Whether `attribute` can join those that `owner` has at `place`.
pub(crate) fn check_attribute(
    owner: Value<'_>,
    place: AttributePlace,
    attribute: &AttributeData,
) -> Built<()> {
    check_alone(owner, place, attribute)?;
    let mut others = owner.attributes(place).id.iter().filter_map(AttributeData::keyword);
    require(
        attribute.keyword().is_none_or(|own| !others.any(|other| exclude(own, other))),
        EXCLUDED,
    )
}

fn check_alone(owner: Value<'_>, place: AttributePlace, attribute: &AttributeData) -> Built<()> {
    let signature = owner
        .inner_type()
        .and_then(Type::signature)
        .filter(|_| owner.kind() != ValueKind::Variable);
    let (bit, subject) = match (place, signature) {
        (AttributePlace::Function, _) => (FUNCTION, None),
        (AttributePlace::Return, Some((result, _))) => (RESULT, Some(result)),
        (AttributePlace::Parameter(index), Some((_, parameters))) => {
            let ty = parameters
                .get(index as usize)
                .or(owner.arguments().get(index as usize).map(Value::ty));
            (PARAMETER, Some(ty.ok_or(IllFormed("an attribute is on a parameter past the last"))?))
        }
        _ => return Err(IllFormed("a variable has no parameters and no result")),
    };
    let Some(keyword) = attribute.keyword() else {
        return Ok(());
    };
    let row = keyword.row();
    require(
        row.places & bit != 0 || owner.kind() == ValueKind::Variable,
        "an attribute does not belong where it is",
    )?;
    let suits = |ty: Type<'_>| match row.subject {
        Subject::Anything => ty.kind() != TypeKind::Void,
        Subject::Integer => ty.kind() == TypeKind::Int,
        Subject::Pointer => ty.kind() == TypeKind::Pointer,
        Subject::Pointers => ty.is_pointer(),
    };
    require(subject.is_none_or(suits), "an attribute does not suit the type that it is on")?;
    let is_whole = match (row.argument, attribute) {
        (_, &AttributeData::Number(Keyword::ALIGN, bytes)) => alignment_code(bytes).is_ok(),
        (Argument::Type, &AttributeData::Typed(_, ty)) => {
            keyword.name() == "elementtype" || owner.at(ty).layout().is_some()
        }
        (Argument::Nothing | Argument::Number, AttributeData::Number(..)) => true,
        (Argument::Range | Argument::Ranges, AttributeData::Ranges(..)) => true,
        _ => false,
    };
    require(is_whole, "an attribute has an impossible argument")?;
    let is_early = matches!(place, AttributePlace::Parameter(..=1));
    require(keyword.name() != "sret" || is_early, "sret must be on the first or second parameter")
}
