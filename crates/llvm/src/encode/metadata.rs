//! The module's metadata: its kinds, its strings, its nodes, and what is named or attached to symbols.

use rspv_ir::debug::dwarf::tag;
use rspv_ir::debug::{Field, Kind};
use rspv_ir::entity::packed_option::PackedOption;

use super::Encoder;
use crate::bitstream::{Shape, Tail, Writer};
use crate::model::NodeData;
use crate::versions::codes::{block, entry, metadata::*};
use crate::versions::nodes::{Form, NodeLayout};
use crate::versions::since;
use crate::{Metadata, MetadataId, Place, Value, ValueKind};

pub(super) const SHAPES: &[Shape] = &[
    Shape { code: STRINGS, widths: &[6, 6], tail: Tail::Blob },
    Shape { code: LOCATION, widths: &[2, 8, 6, 8, 8, 2], tail: Tail::Nothing },
    Shape { code: VALUE, widths: &[6, 8], tail: Tail::Nothing },
];

impl<'a> Encoder<'a> {
    pub(super) fn write_metadata(&mut self, out: &mut Writer) {
        let (module, nodes) = (self.module, &self.module.metadata);
        out.block(block::METADATA_KINDS, |out| {
            for (number, name) in (0..).zip(&nodes.kinds) {
                out.record(
                    entry::METADATA_KIND,
                    &[number].into_iter().chain(name.bytes().map(u64::from)).collect::<Vec<_>>(),
                );
            }
        });
        let all = nodes.data.keys().map(|id| module.view(id)).filter(|&node| self.is_written(node));
        let (strings, others): (Vec<_>, Vec<_>) = all.partition(|node| node.as_text().is_some());
        for node in strings.iter().chain(&others) {
            self.node_count += 1;
            self.nodes[node.id] = self.node_count;
        }
        let lacks_text = |file: &Metadata<'_>| {
            file.debug_kind() == Kind::File && file.item(Field::Text).is_none()
        };
        let embeds_sources =
            self.version >= since::SOME_EMBEDDED_SOURCES || !others.iter().any(lacks_text);
        out.block(block::METADATA, |out| {
            write_strings(out, strings.iter().filter_map(|string| string.as_text()));
            others.iter().for_each(|&node| self.write_node(out, node, embeds_sources));
            for (name, list) in &nodes.named {
                out.text(NAME, name);
                out.record(
                    NAMED_NODE,
                    &list.iter().filter_map(|&it| self.node_number(it)).collect::<Vec<_>>(),
                );
            }
            for symbol in module
                .symbols()
                .filter(|it| it.kind() != ValueKind::Function || it.is_declaration())
            {
                self.write_attachments(
                    out,
                    SYMBOL_ATTACHMENT,
                    Some(self.global_number(symbol.id)),
                    symbol,
                );
            }
        });
    }

    fn is_written(&self, node: Metadata<'_>) -> bool {
        match node.data() {
            NodeData::Missing => false,
            NodeData::Value(value) => node.at(value).kind() != ValueKind::Retired,
            NodeData::Described { code, .. } => {
                NodeLayout::of_code(code).is_some_and(|it| it.since <= self.version.0)
            }
            _ => true,
        }
    }

    #[inline]
    pub(super) fn node_number(&self, node: MetadataId) -> Option<u64> {
        self.nodes[node].checked_sub(1).map(u64::from)
    }

    /// One more than the number of a node, or 0.
    #[inline]
    pub(super) fn reference(&self, node: PackedOption<MetadataId>) -> u64 {
        node.expand().map_or(0, |node| self.nodes[node].into())
    }

    fn write_node(&mut self, out: &mut Writer, node: Metadata<'_>, embeds_sources: bool) {
        let mut fields = std::mem::take(&mut self.fields);
        fields.clear();
        match node.data() {
            NodeData::Value(value) => {
                self.write_value(out, node.at(value), self.global_number(value))
            }
            NodeData::Location { is_distinct, place } => {
                self.write_location(out, is_distinct, place)
            }
            NodeData::Tuple { is_distinct, operands } => {
                fields.extend(
                    self.module.metadata.operands[operands].iter().map(|&it| self.reference(it)),
                );
                out.record(if is_distinct { DISTINCT_NODE } else { NODE }, &fields);
            }
            _ => {
                let code = self.described_record(node, embeds_sources, &mut fields);
                code.into_iter().for_each(|code| out.record(code, &fields));
            }
        }
        self.fields = fields;
    }

    fn described_record(
        &self,
        node: Metadata<'_>,
        embeds_sources: bool,
        fields: &mut Vec<u64>,
    ) -> Option<u32> {
        let (code, raw) = node.record()?;
        let (layout, (&head, raw)) = (NodeLayout::of_code(code)?, raw.split_first()?);
        let has_no_text =
            layout.kind == Kind::File && !(embeds_sources && node.item(Field::Text).is_some());
        let lacking = layout.columns.iter().position(|it| {
            it.since > self.version.0 || has_no_text && it.field == Some(Field::Text)
        });
        let known = layout.forms().zip(raw).take(lacking.unwrap_or(usize::MAX));
        fields.push(head);
        fields.extend(known.map(|(form, &field)| match form {
            Form::Reference(_) => self.reference(node.referred(field).map(|it| it.id).into()),
            _ => field,
        }));
        if self.version < since::STATIC_MEMBER_VARIABLES
            && layout.kind == Kind::Derived
            && node.number_in(Field::Tag) == tag::VARIABLE
        {
            fields[1] = tag::MEMBER;
        }
        Some(code)
    }

    pub(super) fn write_value(&self, out: &mut Writer, value: Value<'_>, number: u64) {
        out.fitted(SHAPES, VALUE, &[self.type_number(value.ty().id), number]);
    }

    pub(super) fn write_location(&self, out: &mut Writer, is_distinct: bool, place: Place) {
        let [line, column, scope, inlined_at, is_implicit] = self.place_fields(place);
        out.fitted(
            SHAPES,
            LOCATION,
            &[is_distinct.into(), line, column, scope.saturating_sub(1), inlined_at, is_implicit],
        );
    }

    #[inline]
    pub(super) fn place_fields(&self, place: Place) -> [u64; 5] {
        let (scope, inlined_at) = (self.reference(place.scope), self.reference(place.inlined_at));
        [place.line.into(), place.column.into(), scope, inlined_at, place.is_implicit.into()]
    }

    /// Writes what is attached to `value`, if anything is, after the `number` that names it.
    pub(super) fn write_attachments(
        &self,
        out: &mut Writer,
        code: u32,
        number: Option<u64>,
        value: Value<'_>,
    ) {
        let pairs = value
            .attachments()
            .filter_map(|(kind, node)| Some([kind.0.into(), self.node_number(node.id)?]));
        let fields: Vec<u64> = number.into_iter().chain(pairs.flatten()).collect();
        if fields.len() > 1 {
            out.record(code, &fields);
        }
    }
}

fn write_strings<'a>(out: &mut Writer, strings: impl Iterator<Item = &'a str> + Clone) {
    let mut blob = Writer::numbers(strings.clone().map(|string| string.len() as u64));
    let head = [strings.clone().count() as u64, blob.len() as u64];
    strings.for_each(|string| blob.extend_from_slice(string.as_bytes()));
    if head[0] > 0 {
        out.shaped(SHAPES, 0, &head);
        out.blob(&blob);
    }
}
