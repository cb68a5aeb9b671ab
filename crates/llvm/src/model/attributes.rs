//! Attributes of functions, calls and variables.

use std::sync::Arc;

use super::{Module, Type, TypeId, Value, ValueId, View};
use crate::versions::attributes::{Argument, Keyword};

/// The part of a function or a call that attributes describe.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum AttributePlace {
    /// The function, the call or the variable as a whole.
    Function,
    /// The result.
    Return,
    /// A parameter, counted from 0.
    Parameter(u32),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AttributeData {
    /// With 0 if it takes no number.
    Number(Keyword, u64),
    Typed(Keyword, TypeId),
    /// With its fields in bitcode.
    Ranges(Keyword, Box<[u64]>),
    Text(Box<str>, Box<str>),
}

impl AttributeData {
    pub(crate) fn keyword(&self) -> Option<Keyword> {
        match *self {
            Self::Number(keyword, _) | Self::Typed(keyword, _) | Self::Ranges(keyword, _) => {
                Some(keyword)
            }
            Self::Text(..) => None,
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::Text(key, _) => key,
            other => other.keyword().map_or("", Keyword::name),
        }
    }
}

pub(crate) type Group = (AttributePlace, Arc<[AttributeData]>);

/// The attributes at each place, in the order of the places. Calls share theirs.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct AttributeList(pub Option<Arc<Vec<Group>>>);

impl AttributeList {
    #[inline]
    pub fn groups(&self) -> &[Group] {
        self.0.as_deref().map_or(&[], |groups| groups)
    }

    #[inline]
    pub fn at(&self, place: AttributePlace) -> &[AttributeData] {
        let groups = self.groups();
        groups.binary_search_by_key(&place, |group| group.0).map_or(&[], |index| &groups[index].1)
    }

    /// Adds an attribute, in place of any with the same name.
    pub fn insert(&mut self, place: AttributePlace, new: AttributeData) {
        let is_other =
            |old: &&AttributeData| old.keyword() != new.keyword() || old.name() != new.name();
        let mut group: Vec<_> = self.at(place).iter().filter(is_other).cloned().collect();
        group.push(new);
        let groups = Arc::make_mut(self.0.get_or_insert_default());
        match groups.binary_search_by_key(&place, |group| group.0) {
            Ok(index) => groups[index].1 = group.into(),
            Err(index) => groups.insert(index, (place, group.into())),
        }
    }

    /// Moves the attributes of each parameter to the one that `new` says, or drops them.
    pub fn move_parameters(&mut self, new: impl Fn(u32) -> Option<u32>) {
        Arc::make_mut(self.0.get_or_insert_default()).retain_mut(|(place, _)| match place {
            AttributePlace::Parameter(index) => new(*index).map(|new| *index = new).is_some(),
            _ => true,
        });
    }
}

/// An attribute to add.
#[derive(Clone, Copy, Debug)]
pub enum NewAttribute<'a> {
    /// A keyword alone, such as `nounwind`.
    Flag(&'a str),
    /// A keyword with a number, such as `align`.
    Int(&'a str, u64),
    /// A keyword with a type, such as `byval`.
    Typed(&'a str, TypeId),
    /// `"key"="text"`.
    Text(&'a str, &'a str),
    /// `captures(none)`.
    NoCapture,
    /// `memory(none)`.
    ReadsNothing,
    /// `memory(read)`.
    OnlyReads,
}

impl NewAttribute<'_> {
    fn data(self) -> Option<AttributeData> {
        let keyword =
            |name, argument| Keyword::named(name).filter(|it| it.row().argument == argument);
        Some(match self {
            Self::Flag(name) => AttributeData::Number(keyword(name, Argument::Nothing)?, 0),
            Self::Int(name, number) => {
                AttributeData::Number(keyword(name, Argument::Number)?, number)
            }
            Self::Typed(name, ty) => AttributeData::Typed(keyword(name, Argument::Type)?, ty),
            Self::Text("", _) => return None,
            Self::Text(key, text) => AttributeData::Text(key.into(), text.into()),
            Self::NoCapture => AttributeData::Number(Keyword::CAPTURES, 0),
            Self::ReadsNothing => AttributeData::Number(Keyword::MEMORY, 0),
            Self::OnlyReads => {
                AttributeData::Number(Keyword::MEMORY, crate::versions::memory::READ_ALL)
            }
        })
    }
}

impl Module {
    /// Adds an attribute to a function, a call or a variable. Returns whether LLVM allows it there.
    pub fn add_attribute(
        &mut self,
        to: ValueId,
        place: AttributePlace,
        new: NewAttribute<'_>,
    ) -> bool {
        let suits =
            |new: &AttributeData| crate::verify::check_attribute(self.view(to), place, new).is_ok();
        let new = new.data().filter(suits);
        new.zip(self.attributes_mut(to)).map(|(new, list)| list.insert(place, new)).is_some()
    }

    pub(crate) fn attributes_mut(&mut self, of: ValueId) -> Option<&mut AttributeList> {
        match self.view(of).call() {
            Some(_) => Some(&mut self.calls[self.values.entry(of).extra as usize].attributes),
            None => Some(&mut self.symbol_mut(of).ok()?.attributes),
        }
    }
}

/// One attribute.
pub type Attribute<'a> = View<'a, &'a AttributeData>;

/// The attributes at one place.
pub type Attributes<'a> = View<'a, &'a [AttributeData]>;

impl<'a> Value<'a> {
    #[inline]
    pub(crate) fn attribute_list(self) -> Option<&'a AttributeList> {
        self.call().map(|call| &call.attributes).or_else(|| Some(&self.symbol()?.attributes))
    }

    /// The attributes of a function, a call or a variable. A call does not inherit its callee's.
    pub fn attributes(self, place: AttributePlace) -> Attributes<'a> {
        self.at(self.attribute_list().map_or(&[][..], |list| list.at(place)))
    }
}

impl<'a> Attributes<'a> {
    /// Each attribute.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Attribute<'a>> + Clone + use<'a> {
        self.id.iter().map(move |data| self.at(data))
    }

    /// The attribute called `name`, such as `byval` or `hlsl.shader`.
    pub fn get(self, name: &str) -> Option<Attribute<'a>> {
        self.iter().find(|attribute| attribute.name() == name)
    }

    /// Whether there is an attribute called `name`.
    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl<'a> Attribute<'a> {
    /// The keyword, or the key of a string attribute.
    pub fn name(self) -> &'a str {
        self.id.name()
    }

    /// Whether it has the form `"key"="text"`.
    pub fn is_string(self) -> bool {
        self.id.keyword().is_none()
    }

    /// Whether it is a keyword alone.
    pub fn is_flag(self) -> bool {
        self.id.keyword().is_some_and(|keyword| keyword.row().argument == Argument::Nothing)
    }

    /// The value of a string attribute.
    pub fn text(self) -> &'a str {
        if let AttributeData::Text(_, text) = self.id { text } else { "" }
    }

    /// The number in an attribute such as `align` or `dereferenceable`.
    pub fn int(self) -> u64 {
        if let AttributeData::Number(_, number) = *self.id { number } else { 0 }
    }

    /// The type in an attribute such as `byval` or `sret`.
    pub fn ty(self) -> Option<Type<'a>> {
        if let AttributeData::Typed(_, ty) = *self.id { Some(self.at(ty)) } else { None }
    }
}
