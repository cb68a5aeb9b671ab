//! Metadata: nodes, strings and values, named or attached, and the debug info of instructions.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use indexmap::IndexMap;
use rspv_ir::entity::packed_option::PackedOption;
use rspv_ir::entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{List, Module, Names, Pool, Span, Text, Value, ValueId, ValueKind, View, mark};
use crate::fault::{Built, require};

/// A piece of metadata of a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MetadataId(u32);
entity_impl!(MetadataId, "!");

/// A node, a string or a value.
pub type Metadata<'a> = View<'a, MetadataId>;

/// What an attached node is for; [`Module::metadata_kind`] finds it by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MetadataKind(pub(crate) u32);

impl MetadataKind {
    /// `!dbg`: the subprogram of a function, or the placement of a variable.
    pub const DEBUG: MetadataKind = MetadataKind(0);
}

/// The parts of a `DILocation`. The default is no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u16,
    /// Whether the compiler made up the code.
    pub is_implicit: bool,
    /// The function or block.
    pub scope: PackedOption<MetadataId>,
    /// The location of the call that the scope was inlined at.
    pub inlined_at: PackedOption<MetadataId>,
}

/// A `#dbg_declare` or a `#dbg_value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// The `DILocalVariable`.
    pub variable: MetadataId,
    /// The `DIExpression`.
    pub expression: MetadataId,
    /// Where it is.
    pub place: Place,
    /// What the expression is computed from.
    pub values: SmallVec<[ValueId; 2]>,
    /// Whether it is a `#dbg_declare`.
    pub is_address: bool,
    /// Whether the values stand in a `DIArgList`.
    pub is_list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NodeData {
    /// Nothing yet, or nothing that is kept.
    Missing,
    Text(Text),
    Value(ValueId),
    Tuple {
        is_distinct: bool,
        operands: Span,
    },
    Location {
        is_distinct: bool,
        place: Place,
    },
    /// A node of debug info, with the fields of its record. A field that refers to other metadata
    /// holds one more than its id.
    Described {
        code: u32,
        fields: Span,
    },
}

pub(crate) type Attachments = SmallVec<[(MetadataKind, MetadataId); 2]>;

pub(crate) struct Nodes {
    pub data: PrimaryMap<MetadataId, NodeData>,
    pub operands: Pool<PackedOption<MetadataId>>,
    pub fields: Pool<u64>,
    pub kinds: Names,
    pub named: IndexMap<Box<str>, Vec<MetadataId>, FxBuildHasher>,
    pub attachments: FxHashMap<ValueId, Attachments>,
    /// By position, as far as the last instruction that has a place.
    pub places: Vec<Place>,
    /// Each with the instruction that it stands before, in their order.
    pub records: Vec<DebugRecord>,
    /// Where the records of each instruction start, as far as the last that has one.
    pub first_records: Vec<u32>,
    /// What was made rather than read, each with its hash. Bitcode holds no node twice.
    interned: HashTable<(u64, MetadataId)>,
}

impl Default for Nodes {
    fn default() -> Self {
        Nodes {
            data: PrimaryMap::new(),
            operands: Pool::default(),
            fields: Pool::default(),
            kinds: [Box::from("dbg")].into_iter().collect(),
            named: IndexMap::default(),
            attachments: FxHashMap::default(),
            places: Vec::new(),
            records: Vec::new(),
            first_records: Vec::new(),
            interned: HashTable::new(),
        }
    }
}

/// What a node is known by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key<'a> {
    Text(&'a str),
    Tuple(&'a [PackedOption<MetadataId>]),
    Described(u32, &'a [u64]),
    Whole(NodeData),
}

impl Module {
    pub(crate) fn intern_metadata(&mut self, key: Key<'_>) -> MetadataId {
        let hash = FxBuildHasher.hash_one(key);
        let same = |&(own, id): &(u64, MetadataId)| own == hash && self.view(id).key() == key;
        if let Some(&(_, known)) = self.metadata.interned.find(hash, same) {
            return known;
        }
        let id = self.add_metadata(key);
        self.metadata.interned.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        id
    }

    pub(crate) fn add_metadata(&mut self, key: Key<'_>) -> MetadataId {
        let data = match key {
            Key::Text(text) => NodeData::Text(self.add_text(text)),
            Key::Tuple(operands) => {
                let operands = self.metadata.operands.add(operands.iter().copied());
                NodeData::Tuple { is_distinct: false, operands }
            }
            Key::Described(code, fields) => NodeData::Described {
                code,
                fields: self.metadata.fields.add(fields.iter().copied()),
            },
            Key::Whole(data) => data,
        };
        self.metadata.data.push(data)
    }

    /// A metadata string.
    pub fn metadata_text(&mut self, text: &str) -> MetadataId {
        self.intern_metadata(Key::Text(text))
    }

    /// A constant as metadata.
    pub fn metadata_value(&mut self, constant: ValueId) -> Built<MetadataId> {
        require(self.view(constant).is_constant(), "metadata holds what is not constant")?;
        Ok(self.intern_metadata(Key::Whole(NodeData::Value(constant))))
    }

    /// An integer as metadata.
    pub fn metadata_int(&mut self, bits: u32, value: u64) -> Built<MetadataId> {
        let constant = self.int(bits, value)?;
        self.metadata_value(constant)
    }

    /// A node that is known by its operands, of which any may be `null`.
    pub fn node<T: Copy + Into<PackedOption<MetadataId>>>(&mut self, operands: &[T]) -> MetadataId {
        let operands: SmallVec<[_; 8]> = operands.iter().map(|&operand| operand.into()).collect();
        self.intern_metadata(Key::Tuple(&operands))
    }

    /// A new `distinct` node, which has itself before `operands` if `names_itself`.
    pub fn distinct_node(&mut self, operands: &[MetadataId], names_itself: bool) -> MetadataId {
        let nodes = &mut self.metadata;
        let own = names_itself.then(|| nodes.data.next_key());
        let operands = nodes.operands.add(own.iter().chain(operands).map(|&it| it.into()));
        nodes.data.push(NodeData::Tuple { is_distinct: true, operands })
    }

    /// The `DILocation` of one inlined call.
    pub fn call_location(&mut self, place: Place) -> MetadataId {
        self.metadata.data.push(NodeData::Location { is_distinct: true, place })
    }

    /// The kind called `name`, such as `llvm.loop`, unless nothing has it.
    pub fn metadata_kind(&self, name: &str) -> Option<MetadataKind> {
        Some(MetadataKind(self.metadata.kinds.get_index_of(name)? as u32))
    }

    pub(crate) fn add_metadata_kind(&mut self, name: &str) -> MetadataKind {
        let known = self.metadata_kind(name);
        known.unwrap_or_else(|| MetadataKind(self.metadata.kinds.insert_full(name.into()).0 as u32))
    }

    /// The name of a kind.
    pub fn metadata_kind_name(&self, kind: MetadataKind) -> &str {
        &self.metadata.kinds[kind.0 as usize]
    }

    /// Attaches a node to an instruction or a symbol, in place of any of that kind. Only
    /// [`Module::attach_debug_node`] attaches debug info.
    pub fn attach(&mut self, to: ValueId, kind: &str, node: MetadataId) {
        let (view, is_tuple) =
            (self.view(to), matches!(self.view(node).data(), NodeData::Tuple { .. }));
        let takes_any = matches!(
            view.kind(),
            ValueKind::Instruction | ValueKind::Function | ValueKind::Variable
        );
        if takes_any && is_tuple && !matches!(kind, "dbg" | "DIAssignID") {
            let kind = self.add_metadata_kind(kind);
            let all = self.attachments_mut(to);
            all.retain(|&mut (own, _)| own != kind);
            all.push((kind, node));
        }
    }

    /// Gives a function its `DISubprogram`, or a variable a `DIGlobalVariableExpression`.
    pub fn attach_debug_node(&mut self, to: ValueId, node: MetadataId) {
        self.attachments_mut(to).push((MetadataKind::DEBUG, node));
    }

    pub(crate) fn attachments_mut(&mut self, of: ValueId) -> &mut Attachments {
        self.values.entry_mut(of).marks |= mark::HAS_METADATA;
        self.metadata.attachments.entry(of).or_default()
    }

    #[inline]
    pub(crate) fn set_place(&mut self, instruction: ValueId, place: Place) {
        self.metadata.places.resize(instruction.position(), Place::default());
        self.metadata.places.push(place);
    }

    /// Puts a record before an instruction. No later one has a record yet.
    pub(crate) fn add_record(&mut self, before: ValueId, record: DebugRecord) {
        let Nodes { records, first_records, .. } = &mut self.metadata;
        first_records.resize(before.position() + 1, records.len() as u32);
        records.push(record);
    }

    /// Appends to a named list, which then exists even if it is empty.
    pub fn add_named_metadata(&mut self, name: &str, nodes: &[MetadataId]) {
        let nodes: Vec<_> = self.list(nodes).filter(|it| it.is_node()).map(Metadata::id).collect();
        self.metadata.named.entry(name.into()).or_default().extend(nodes);
    }

    /// The nodes of the list called `name`; none if there is no such list.
    pub fn named_metadata<'a>(&'a self, name: &str) -> List<'a, MetadataId> {
        self.list(self.metadata.named.get(name).map_or(&[], |nodes| nodes))
    }

    /// The value of a module flag.
    pub fn flag(&self, name: &str) -> Option<Metadata<'_>> {
        let mut flags = self.named_metadata("llvm.module.flags");
        flags.find(|flag| flag.operand(1).and_then(Metadata::as_text) == Some(name))?.operand(2)
    }
}

impl<'a> Value<'a> {
    /// Whether any node is attached, not counting an instruction's place.
    #[inline]
    pub fn has_metadata(self) -> bool {
        self.entry().marks & mark::HAS_METADATA != 0
    }

    /// Every attached node, but for an instruction's place.
    #[inline]
    pub fn attachments(
        self,
    ) -> impl Iterator<Item = (MetadataKind, Metadata<'a>)> + Clone + use<'a> {
        let all = self.has_metadata().then(|| self.module.metadata.attachments.get(&self.id));
        all.flatten().into_iter().flatten().map(move |&(kind, node)| (kind, self.at(node)))
    }

    /// The attached node of one kind.
    #[inline]
    pub fn metadata(self, kind: impl Into<Option<MetadataKind>>) -> Option<Metadata<'a>> {
        let kind = kind.into()?;
        self.attachments().find(|&(own, _)| own == kind).map(|(_, node)| node)
    }

    /// The attached node of the kind called `name`.
    pub fn attached(self, name: &str) -> Option<Metadata<'a>> {
        self.has_metadata().then(|| self.metadata(self.module.metadata_kind(name)))?
    }

    /// What an argument of type `metadata` holds.
    pub fn as_metadata(self) -> Option<Metadata<'a>> {
        (self.kind() == ValueKind::Metadata)
            .then(|| self.at(MetadataId::from_u32(self.entry().extra)))
    }

    /// Where in the source an instruction is.
    #[inline]
    pub fn place(self) -> Option<Place> {
        let place = self.module.metadata.places.get(self.id.position());
        place.copied().filter(|place| self.id.is_local() && place.scope.is_some())
    }

    /// The debug records before an instruction.
    #[inline]
    pub fn debug_records(self) -> impl Iterator<Item = &'a DebugRecord> + use<'a> {
        let Nodes { records, first_records, .. } = &self.module.metadata;
        let start =
            |position| first_records.get(position).map_or(records.len(), |&it: &u32| it as usize);
        let position = self.id.position();
        records[if self.id.is_local() { start(position)..start(position + 1) } else { 0..0 }].iter()
    }
}

impl<'a> Metadata<'a> {
    #[inline]
    pub(crate) fn data(self) -> NodeData {
        self.module.metadata.data[self.id]
    }

    fn key(self) -> Key<'a> {
        let nodes = &self.module.metadata;
        match self.data() {
            NodeData::Text(text) => Key::Text(self.module.text(text)),
            NodeData::Tuple { operands, .. } => Key::Tuple(&nodes.operands[operands]),
            NodeData::Described { code, fields } => Key::Described(code, &nodes.fields[fields]),
            other => Key::Whole(other),
        }
    }

    /// Whether this is a node, and not a string or a value.
    pub fn is_node(self) -> bool {
        !matches!(self.data(), NodeData::Missing | NodeData::Text(_) | NodeData::Value(_))
    }

    /// Whether this is a `distinct` node.
    pub fn is_distinct(self) -> bool {
        match self.data() {
            NodeData::Tuple { is_distinct, .. } | NodeData::Location { is_distinct, .. } => {
                is_distinct
            }
            _ => self
                .record()
                .and_then(|(_, fields)| fields.first())
                .is_some_and(|head| head & 1 == 1),
        }
    }

    /// The code and the fields of a node of debug info.
    #[inline]
    pub(crate) fn record(self) -> Option<(u32, &'a [u64])> {
        if let Key::Described(code, fields) = self.key() { Some((code, fields)) } else { None }
    }

    fn raw_operands(self) -> &'a [PackedOption<MetadataId>] {
        if let Key::Tuple(operands) = self.key() { operands } else { &[] }
    }

    /// The operands of a plain node, with `None` for `null`.
    pub fn operands(
        self,
    ) -> impl ExactSizeIterator<Item = Option<Metadata<'a>>> + DoubleEndedIterator + Clone + use<'a>
    {
        self.raw_operands().iter().map(move |operand| Some(self.at(operand.expand()?)))
    }

    /// One operand of a plain node.
    pub fn operand(self, index: usize) -> Option<Metadata<'a>> {
        Some(self.at(self.raw_operands().get(index)?.expand()?))
    }

    /// The text of a string.
    pub fn as_text(self) -> Option<&'a str> {
        if let NodeData::Text(text) = self.data() { Some(self.module.text(text)) } else { None }
    }

    /// The constant that this wraps.
    pub fn as_value(self) -> Option<Value<'a>> {
        if let NodeData::Value(value) = self.data() { Some(self.at(value)) } else { None }
    }

    /// The constant integer that this wraps, read as unsigned.
    pub fn as_u64(self) -> Option<u64> {
        self.as_value()?.as_u64()
    }

    /// The parts of a `DILocation`.
    #[inline]
    pub fn as_place(self) -> Option<Place> {
        if let NodeData::Location { place, .. } = self.data() { Some(place) } else { None }
    }
}
