//! Groups of attributes, and the lists that join them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Encoder;
use crate::AttributePlace;
use crate::bitstream::Writer;
use crate::model::{AttributeData, AttributeList};
use crate::versions::attributes::{Argument, Keyword};
use crate::versions::codes::{attribute, block, entry};
use crate::versions::memory;

#[derive(Default)]
pub(super) struct Lists {
    /// Each as its record, but for its number.
    groups: IndexSet<Vec<u64>, FxBuildHasher>,
    lists: IndexSet<Vec<u64>, FxBuildHasher>,
    /// One more than the number of each list, or 0. Calls share lists, so addresses tell them apart.
    numbers: FxHashMap<usize, u64>,
}

impl Lists {
    /// The field that names `list`.
    #[inline]
    pub fn field(&self, list: &AttributeList) -> u64 {
        self.numbers.get(&list.groups().as_ptr().addr()).copied().unwrap_or(0)
    }
}

impl Encoder<'_> {
    pub(super) fn write_attributes(&mut self, out: &mut Writer) {
        let of_symbols = self.module.symbols().filter_map(|symbol| symbol.attribute_list());
        of_symbols
            .chain(self.module.calls.iter().map(|call| &call.attributes))
            .for_each(|list| self.number_list(list));
        let Lists { groups, lists, .. } = &self.attributes;
        if !groups.is_empty() {
            out.block(block::ATTRIBUTE_GROUPS, |out| {
                for (number, group) in (1..).zip(groups) {
                    out.record(entry::ATTRIBUTE_GROUP, &[&[number], &group[..]].concat());
                }
            });
            out.block(block::ATTRIBUTE_LISTS, |out| {
                lists.iter().for_each(|list| out.record(entry::ATTRIBUTE_LIST, list))
            });
        }
    }

    fn number_list(&mut self, list: &AttributeList) {
        let address = list.groups().as_ptr().addr();
        if self.attributes.numbers.contains_key(&address) {
            return;
        }
        let mut groups = Vec::new();
        for (place, attributes) in list.groups() {
            let mut record = vec![match *place {
                AttributePlace::Function => attribute::OF_FUNCTION,
                AttributePlace::Return => 0,
                AttributePlace::Parameter(index) => u64::from(index) + 1,
            }];
            attributes.iter().for_each(|attribute| self.add_attribute(attribute, &mut record));
            groups.extend(
                (record.len() > 1).then(|| self.attributes.groups.insert_full(record).0 as u64 + 1),
            );
        }
        let number =
            if groups.is_empty() { 0 } else { self.attributes.lists.insert_full(groups).0 + 1 };
        self.attributes.numbers.insert(address, number as u64);
    }

    /// Adds an attribute in the form that this release has. One that it lacks only promised something.
    fn add_attribute(&self, attribute: &AttributeData, record: &mut Vec<u64>) {
        let flag = |keyword: Keyword| [attribute::FLAG, keyword.code()];
        let terminated = |text: &str| {
            text.bytes().filter(|&byte| byte != 0).chain([0]).map(u64::from).collect::<Vec<_>>()
        };
        let is_known = attribute.keyword().is_none_or(|keyword| keyword.is_in(self.version));
        match *attribute {
            AttributeData::Number(Keyword::CAPTURES, 0) if !is_known => {
                record.extend(flag(Keyword::NO_CAPTURE))
            }
            AttributeData::Number(Keyword::MEMORY, effects) if !is_known => {
                record.extend(memory::keywords(effects).flat_map(flag))
            }
            _ if !is_known => {}
            AttributeData::Number(keyword @ Keyword::MEMORY, effects) => {
                record.extend([
                    attribute::NUMBER,
                    keyword.code(),
                    memory::encode(effects, self.version),
                ]);
            }
            AttributeData::Number(keyword, _) if keyword.row().argument == Argument::Nothing => {
                record.extend(flag(keyword))
            }
            AttributeData::Number(keyword, number) => {
                record.extend([attribute::NUMBER, keyword.code(), number])
            }
            AttributeData::Typed(keyword, ty) => {
                record.extend([attribute::TYPE, keyword.code(), self.type_number(ty)])
            }
            AttributeData::Ranges(keyword, ref fields) => {
                let form = if keyword.row().argument == Argument::Range {
                    attribute::RANGE
                } else {
                    attribute::RANGES
                };
                record.extend([form, keyword.code()].iter().chain(fields));
            }
            AttributeData::Text(ref key, ref text) if text.is_empty() => {
                record.extend([attribute::KEY].into_iter().chain(terminated(key)))
            }
            AttributeData::Text(ref key, ref text) => {
                record.extend(
                    [attribute::KEY_AND_TEXT]
                        .into_iter()
                        .chain(terminated(key))
                        .chain(terminated(text)),
                );
            }
        }
    }
}
