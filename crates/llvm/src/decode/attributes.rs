//! Groups of attributes, and the lists that join them. One that rspv does not know is left out: an
//! attribute that is new can only promise more.

use std::sync::Arc;

use rspv_ir::{Result, limits::Limit};
use rustc_hash::FxHashMap;

use super::Decoder;
use super::fields::{Fields, small};
use crate::AttributePlace;
use crate::fault::damaged;
use crate::model::{AttributeData, AttributeList, Group};
use crate::versions::attributes::Keyword;
use crate::versions::codes::{attribute, entry};
use crate::versions::memory;

/// Every call that shares a group looks through it.
const GROUP_SIZE: Limit = Limit { what: "the number of attributes in one place", most: 1 << 10 };

pub(super) type Groups = FxHashMap<u64, Group>;

impl Decoder<'_> {
    pub(super) fn read_attribute_group(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        if code != entry::ATTRIBUTE_GROUP {
            return Ok(());
        }
        let [id, place] = fields.array()?;
        let place = match place {
            attribute::OF_FUNCTION => AttributePlace::Function,
            0 => AttributePlace::Return,
            _ => AttributePlace::Parameter(small(place - 1)?),
        };
        let (mut attributes, mut effects) = (Vec::new(), None);
        while !fields.is_empty() {
            let Some(attribute) = self.read_attribute(&mut fields)? else {
                continue;
            };
            match attribute.keyword().and_then(memory::allowed_by) {
                Some(allowed) if place == AttributePlace::Function => {
                    *effects.get_or_insert(allowed) &= allowed
                }
                _ => attributes.push(attribute),
            }
        }
        attributes.extend(effects.map(|effects| AttributeData::Number(Keyword::MEMORY, effects)));
        GROUP_SIZE.check(attributes.len())?;
        self.groups.insert(id, (place, attributes.into()));
        Ok(())
    }

    fn read_attribute(&self, fields: &mut Fields<'_>) -> Result<Option<AttributeData>> {
        let form = fields.next()?;
        if let attribute::KEY | attribute::KEY_AND_TEXT = form {
            let key = fields.terminated_text()?;
            let text =
                if form == attribute::KEY { String::new() } else { fields.terminated_text()? };
            return Ok(Some(AttributeData::Text(key.into(), text.into())));
        }
        let (keyword, start) = (Keyword::from_code(fields.next()?), fields.rest);
        Ok(match form {
            attribute::FLAG => keyword.map(upgraded_flag),
            attribute::NUMBER => keyword.zip(Some(fields.next()?)).and_then(upgraded_number),
            attribute::TYPE => keyword
                .zip(Some(self.ty(fields.next()?)?))
                .map(|(it, ty)| AttributeData::Typed(it, ty)),
            attribute::RANGE | attribute::RANGES => {
                let count = if form == attribute::RANGE { 1 } else { fields.next()? };
                let bits = fields.next()?;
                (0..count).try_for_each(|_| fields.skip_range(bits))?;
                keyword.map(|it| {
                    AttributeData::Ranges(it, start[..start.len() - fields.rest.len()].into())
                })
            }
            attribute::NO_TYPE => {
                return Err(self.unknown("an attribute that lacks its type, as before LLVM 12"));
            }
            _ => return Err(self.unknown(format_args!("an attribute of form {form}"))),
        })
    }

    pub(super) fn read_attribute_list(&mut self, code: u32, fields: Fields<'_>) -> Result<()> {
        if code != entry::ATTRIBUTE_LIST {
            return Ok(());
        }
        let group = |id| {
            self.groups
                .get(id)
                .cloned()
                .ok_or_else(|| damaged("a group of attributes is not defined"))
        };
        let mut groups = fields.rest.iter().map(group).collect::<Result<Vec<_>>>()?;
        groups.sort_by_key(|group| group.0);
        if groups.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(damaged("a list of attributes has two groups for one place"));
        }
        self.attribute_lists.push(AttributeList(Some(Arc::new(groups))));
        Ok(())
    }

    /// The list that a function, a variable or a call names.
    #[inline]
    pub(super) fn attribute_list(&self, field: u64) -> Result<AttributeList> {
        let Some(number) = field.checked_sub(1) else {
            return Ok(AttributeList::default());
        };
        let list = self.attribute_lists.get(small::<usize>(number)?);
        list.cloned().ok_or_else(|| damaged("a list of attributes is not defined"))
    }
}

fn upgraded_flag(keyword: Keyword) -> AttributeData {
    /// What `uwtable` alone means.
    const ASYNCHRONOUS: u64 = 2;
    match keyword {
        Keyword::NO_CAPTURE => AttributeData::Number(Keyword::CAPTURES, 0),
        Keyword::UNWIND_TABLE => AttributeData::Number(keyword, ASYNCHRONOUS),
        _ => AttributeData::Number(keyword, 0),
    }
}

fn upgraded_number((keyword, number): (Keyword, u64)) -> Option<AttributeData> {
    match keyword {
        Keyword::MEMORY => Some(AttributeData::Number(keyword, memory::decode(number))),
        // With a size it is only a hint about some of the bytes.
        Keyword::DEAD_ON_RETURN => {
            (number == u64::MAX).then_some(AttributeData::Number(keyword, 0))
        }
        _ => Some(AttributeData::Number(keyword, number)),
    }
}
