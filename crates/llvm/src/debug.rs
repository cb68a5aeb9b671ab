//! Nodes of debug info, read and made as flat lists of the IR's fields.

use rspv_ir::LlvmVersion;
use rspv_ir::debug::dwarf::{encoding, language, tag};
use rspv_ir::debug::{Field, Kind, Operation, flags};
use smallvec::SmallVec;

use crate::bitstream::{fold_sign, unfold_sign};
use crate::model::{Key, NodeData};
use crate::versions::expressions;
use crate::versions::nodes::{Form, LAYOUTS, NodeLayout, TYPE_PARAMETER};
use crate::{Builder, Metadata, MetadataId, Value, ValueKind};

/// What a field holds.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A number, or the bits of a constant.
    Number(u64),
    /// A string.
    Text(&'a str),
    /// A node of debug info.
    Node(Metadata<'a>),
    /// A plain node, which lists others.
    List(Metadata<'a>),
    /// The elements of an expression.
    Words(&'a [u64]),
    /// A variable or a function.
    Global(Value<'a>),
}

/// What a field of a new node holds.
#[derive(Clone, Copy, Debug)]
pub enum NewItem<'a> {
    /// A number.
    Number(u64),
    /// A string.
    Text(&'a str),
    /// Any metadata.
    Node(MetadataId),
}

/// The fields of a node that are not empty.
pub type Description<'a> = SmallVec<[(Field, Item<'a>); 16]>;

/// In the head of a namespace, that it is inline; in that of an enumerator, that it is unsigned.
const HEAD_FLAG: u64 = 2;
/// The code of `DISubrangeType`, and its tag.
const SUBRANGE_TYPE: (u32, u64) = (48, 0x21);

impl<'a> Metadata<'a> {
    #[inline]
    fn layout(self) -> Option<(&'static NodeLayout, &'a [u64])> {
        let (code, fields) = self.record()?;
        Some((NodeLayout::of_code(code)?, fields))
    }

    /// What a node of debug info describes.
    #[inline]
    pub fn debug_kind(self) -> Kind {
        self.layout().map_or(Kind::Unknown, |(layout, _)| layout.kind)
    }

    #[inline]
    pub(crate) fn referred(self, field: u64) -> Option<Metadata<'a>> {
        Some(self.at(MetadataId::from_u32(field.checked_sub(1)? as u32)))
    }

    /// The columns that are not empty and that `wanted` lets through. Flags may come in several.
    #[inline]
    fn columns(self, wanted: impl Fn(Field) -> bool) -> impl Iterator<Item = (Field, Item<'a>)> {
        let (columns, fields) = self
            .layout()
            .map_or((&[][..], &[][..]), |(layout, fields)| (layout.columns, &fields[1..]));
        columns.iter().zip(fields).filter_map(move |(column, &raw)| {
            let field = column.field.filter(|&field| raw != 0 && wanted(field))?;
            let item = match column.form {
                Form::Number | Form::Measure => Item::Number(raw),
                Form::Optional => Item::Number(Some(raw - 1).filter(|&number| number != 0)?),
                Form::HighFlags => Item::Number(raw << 32),
                Form::Flag(bit) => Item::Number(bit),
                Form::Reference(_) => self.referred(raw)?.as_item()?,
            };
            Some((field, item))
        })
    }

    fn as_item(self) -> Option<Item<'a>> {
        match self.data() {
            NodeData::Text(_) => self.as_text().filter(|text| !text.is_empty()).map(Item::Text),
            NodeData::Tuple { .. } => Some(Item::List(self)),
            NodeData::Value(constant) => constant_item(self.at(constant)),
            _ => Some(Item::Node(self)),
        }
    }

    /// One field of a node of debug info, as its record has it.
    #[inline]
    pub fn item(self, field: Field) -> Option<Item<'a>> {
        self.columns(|own| own == field).next().map(|(_, item)| item)
    }

    /// A field that is a number, or 0.
    #[inline]
    pub fn number_in(self, field: Field) -> u64 {
        let number = |(_, item)| if let Item::Number(number) = item { number } else { 0 };
        self.columns(|own| own == field).map(number).fold(0, |all, part| all | part)
    }

    /// A field that is a node of debug info.
    #[inline]
    pub fn node_in(self, field: Field) -> Option<Metadata<'a>> {
        if let Item::Node(node) = self.item(field)? { Some(node) } else { None }
    }

    /// The kind and the fields of a node of debug info.
    pub fn describe(self) -> (Kind, Description<'a>) {
        let Some((layout, raw @ &[head, ..])) = self.layout() else {
            return (Kind::Unknown, Description::new());
        };
        let mut fields: Description<'a> = self.columns(|field| field != Field::Flags).collect();
        let mut all_flags = self.number_in(Field::Flags);
        match (layout.kind, raw) {
            (Kind::Expression, _) => fields.push((Field::Elements, Item::Words(&raw[1..]))),
            (Kind::Enumerator, &[_, bits, _, low, ref high @ ..])
                if fits(low, high, head & HEAD_FLAG == 0) =>
            {
                let unused = if head & HEAD_FLAG == 0 { 64 - bits.clamp(1, 64) } else { 0 };
                let value = (unfold_sign(low) << unused).cast_signed() >> unused;
                fields.push((Field::Value, Item::Number(value.cast_unsigned())));
            }
            (Kind::Namespace, _) if head & HEAD_FLAG != 0 => all_flags = flags::EXPORT_SYMBOLS,
            (Kind::Parameter, _) if layout.code == TYPE_PARAMETER => {
                fields.push((Field::Tag, Item::Number(tag::TYPE_PARAMETER)))
            }
            (Kind::Derived, _) if layout.code == SUBRANGE_TYPE.0 => {
                fields.push((Field::Tag, Item::Number(SUBRANGE_TYPE.1)))
            }
            _ => {}
        }
        for (field, item) in &mut fields {
            match (layout.kind, *field, *item) {
                (Kind::Parameter, Field::Value, Item::List(_)) => *field = Field::Elements,
                (Kind::Derived, Field::Value, _)
                    if self.number_in(Field::Tag) == tag::POINTER_TO_MEMBER =>
                {
                    *field = Field::Entity
                }
                (Kind::Unit, Field::Language, Item::Number(code)) => {
                    *item = Item::Number(dwarf_language(code))
                }
                _ => {}
            }
        }
        if layout.kind == Kind::Derived && all_flags & flags::STATIC_MEMBER == 0 {
            fields.retain(|(field, _)| *field != Field::Value);
        }
        fields.extend((all_flags != 0).then_some((Field::Flags, Item::Number(all_flags))));
        (layout.kind, fields)
    }
}

/// Whether the words of an enumerator say no more than the lowest does.
fn fits(low: u64, high: &[u64], is_signed: bool) -> bool {
    let is_negative = is_signed && unfold_sign(low).cast_signed() < 0;
    high.iter().all(|&word| unfold_sign(word) == if is_negative { u64::MAX } else { 0 })
}

fn constant_item(constant: Value<'_>) -> Option<Item<'_>> {
    let global = Some(constant.without_pointer_casts())
        .filter(|it| matches!(it.kind(), ValueKind::Function | ValueKind::Variable));
    match (constant.kind(), constant.words()) {
        (ValueKind::Int, &[word]) if constant.ty().scalar_width() == 1 => Some(Item::Number(word)),
        (ValueKind::Int, &[_]) => Some(Item::Number(constant.as_i64()?.cast_unsigned())),
        (ValueKind::Int, _) => {
            constant.as_u64().filter(|it| it.cast_signed() >= 0).map(Item::Number)
        }
        (ValueKind::Float, &[low, ..]) => Some(Item::Number(low)),
        (ValueKind::Null, _) => Some(Item::Number(0)),
        _ => global.map(Item::Global),
    }
}

/// The `DW_LANG_*` for a unit's language, which since LLVM 22 may be a `DW_LNAME_*`.
fn dwarf_language(code: u64) -> u64 {
    use language::*;
    const NAMED: [(u64, u64); 14] = [
        (0x03, C),
        (0x04, CPP),
        (0x07, D),
        (0x09, FORTRAN_95),
        (0x0d, JULIA),
        (0x14, OPENCL),
        (0x17, PYTHON),
        (0x19, RUST),
        (0x1d, HIP),
        (0x20, GLSL),
        (0x22, HLSL),
        (0x23, OPENCL_CPP),
        (0x24, CPP_FOR_OPENCL),
        (0x25, SYCL),
    ];
    match code.checked_sub(1 << 63) {
        Some(name) => NAMED.iter().find(|row| row.0 == name).map_or(0, |row| row.1),
        None => code,
    }
}

impl Builder {
    /// The one node with these fields.
    pub fn debug_node(
        &mut self,
        kind: Kind,
        fields: &[(Field, NewItem<'_>)],
    ) -> Option<MetadataId> {
        let (code, record) = self.record_of(kind, fields)?;
        Some(self.intern_metadata(Key::Described(code, &record)))
    }

    /// A node that is distinct from every other, for nodes to refer to before it is filled.
    pub fn reserve_debug_node(&mut self) -> MetadataId {
        self.add_metadata(Key::Whole(NodeData::Missing))
    }

    /// Gives a reserved node its fields.
    pub fn fill_debug_node(
        &mut self,
        node: MetadataId,
        kind: Kind,
        fields: &[(Field, NewItem<'_>)],
    ) {
        if let Some((code, mut record)) = self.record_of(kind, fields) {
            record[0] |= 1;
            self.metadata.data[node] =
                NodeData::Described { code, fields: self.metadata.fields.add(record) };
        }
    }

    /// A `DIExpression`, unless this LLVM would refuse it.
    pub fn debug_expression(&mut self, steps: &[Operation]) -> Option<MetadataId> {
        let layout = LAYOUTS.iter().find(|layout| layout.kind == Kind::Expression)?;
        let words = steps
            .iter()
            .flat_map(|step| [step.code].into_iter().chain(step.operands().iter().copied()));
        let record: SmallVec<[u64; 8]> = [layout.revision].into_iter().chain(words).collect();
        expressions::is_valid(steps, self.version())
            .then(|| self.intern_metadata(Key::Described(layout.code, &record)))
    }

    /// A record with only the columns that every release reads.
    fn record_of(
        &mut self,
        kind: Kind,
        fields: &[(Field, NewItem<'_>)],
    ) -> Option<(u32, SmallVec<[u64; 24]>)> {
        let find = |wanted: Field| {
            fields.iter().find(|(field, _)| *field == wanted).map(|&(_, item)| item)
        };
        let number = |field| {
            if let Some(NewItem::Number(number)) = find(field) { Some(number) } else { None }
        };
        let is_type_parameter = number(Field::Tag) == Some(tag::TYPE_PARAMETER);
        let suits =
            |it: &&NodeLayout| it.kind == kind && (it.code == TYPE_PARAMETER) == is_type_parameter;
        let layout = LAYOUTS.iter().find(suits).filter(|_| kind != Kind::Unknown)?;
        let all_flags = number(Field::Flags).unwrap_or(0);
        let has_head_flag = kind == Kind::Namespace && all_flags != 0
            || kind == Kind::Enumerator && number(Field::Encoding) == Some(encoding::UNSIGNED);
        let mut record =
            SmallVec::from_slice(&[layout.revision | if has_head_flag { HEAD_FLAG } else { 0 }]);
        for column in
            layout.columns.iter().take_while(|it| it.since <= LlvmVersion::OLDEST_WRITTEN.0)
        {
            let item = match column.field {
                Some(Field::Value) => {
                    find(Field::Elements).or(find(Field::Entity)).or(find(Field::Value))
                }
                Some(Field::ChecksumKind) => find(Field::Checksum)
                    .map(|_| NewItem::Number(number(Field::ChecksumKind).unwrap_or(0))),
                Some(Field::Discriminator) if kind == Kind::Composite => None,
                field => field.and_then(find),
            };
            record.push(
                item.and_then(|item| self.raw_field(column.form, column.field, item))
                    .unwrap_or(column.default),
            );
        }
        match kind {
            Kind::Enumerator => record.push(fold_sign(number(Field::Value).unwrap_or(0))),
            // The length of a string goes in one of two columns.
            Kind::String => {
                let is_computed = matches!(find(Field::Count), Some(NewItem::Node(it)) if self.view(it).debug_kind() == Kind::Expression);
                record[if is_computed { 3 } else { 4 }] = 0;
            }
            _ => {}
        }
        Some((layout.code, record))
    }

    fn raw_field(&mut self, form: Form, field: Option<Field>, item: NewItem<'_>) -> Option<u64> {
        let node = match (form, item) {
            (Form::Reference(_), NewItem::Node(node)) => node,
            (Form::Reference(_), NewItem::Text(text)) if !text.is_empty() => {
                self.metadata_text(text)
            }
            (Form::Reference(_), NewItem::Number(number)) => self.metadata_int(64, number).ok()?,
            (Form::Optional, NewItem::Number(number)) => return Some(u64::from(number as u32) + 1),
            (Form::HighFlags, NewItem::Number(all)) => return Some(all >> 32),
            (Form::Flag(bit), NewItem::Number(all)) => return Some((all & bit != 0).into()),
            (_, NewItem::Number(all)) if field == Some(Field::Flags) => {
                return Some((all as u32).into());
            }
            (_, NewItem::Number(number)) => return Some(number),
            _ => return None,
        };
        Some(u64::from(node.as_u32()) + 1)
    }
}
