//! The rules of debug info. As in LLVM, a module that breaks one loses its debug info and no more.

use rspv_ir::debug::dwarf::tag;
use rspv_ir::debug::{Field, Kind, flags};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::entity::packed_option::PackedOption;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::debug::Item;
use crate::fault::{Built, IllFormed, require};
use crate::model::NodeData;
use crate::versions::nodes::{Class, Form, NodeLayout};
use crate::{DebugRecord, Metadata, MetadataId, MetadataKind, Module, Place, Value, ValueKind};

/// Checks a module's debug info.
pub fn verify_debug_info(module: &Module) -> Built<()> {
    let mut units = module.named_metadata("llvm.dbg.cu");
    if units.len() == 0 {
        return Ok(());
    }
    require(
        module.flag("Debug Info Version").and_then(Metadata::as_u64) == Some(3),
        "its version is unknown",
    )?;
    require(
        units.all(|unit| unit.debug_kind() == Kind::Unit),
        "the list of units holds something else",
    )?;
    let mut checker = Checker::default();
    module.metadata.data.keys().try_for_each(|node| checker.check_node(module.view(node)))?;
    module.symbols().try_for_each(|symbol| checker.check_symbol(symbol))
}

#[derive(Default)]
struct Checker {
    /// The lists that have been found to hold only one class of node.
    lists: FxHashSet<(MetadataId, usize)>,
    /// The subprogram that each scope is in, and that the outermost call of each location is in.
    owners: SecondaryMap<MetadataId, PackedOption<MetadataId>>,
    attached: FxHashSet<MetadataId>,
    /// The variable of each argument of the current function.
    arguments: FxHashMap<u64, MetadataId>,
}

impl Checker {
    fn check_node(&mut self, node: Metadata<'_>) -> Built<()> {
        let Some((layout, fields)) =
            node.record().and_then(|(code, fields)| Some((NodeLayout::of_code(code)?, fields)))
        else {
            return node
                .as_place()
                .map_or(Ok(()), |place| self.owner_of_place(node.module, place).map(drop));
        };
        for (index, column) in layout.columns.iter().enumerate() {
            if let Form::Reference(class) = column.form {
                let part = node.referred(fields.get(index + 1).copied().unwrap_or(0));
                require(
                    part.map_or(!column.is_required, |part| self.admits(class, part)),
                    "a node refers to one of the wrong kind",
                )?;
            }
        }
        require(is_consistent(node, layout.kind), "the fields of a node contradict one another")
    }

    fn admits(&mut self, class: Class, part: Metadata<'_>) -> bool {
        let kind = part.debug_kind();
        match (class, part.data()) {
            (Class::Anything, _) => true,
            (Class::Text, data) => matches!(data, NodeData::Text(_)),
            (Class::List(element), NodeData::Tuple { .. }) => {
                !self.lists.insert((part.id, std::ptr::from_ref(element).addr()))
                    || part.operands().flatten().all(|item| self.admits(*element, item))
            }
            (Class::List(_), _) => false,
            (Class::LocalScope, _) => kind.is_local_scope(),
            // A newer LLVM may have kinds of its own.
            (_, NodeData::Missing) => true,
            (Class::Is(wanted), _) => kind == wanted,
            (Class::Type, _) => kind.is_type(),
            (Class::Scope, _) => kind.is_scope() || kind.is_type() || kind == Kind::File,
            (Class::Bound, _) => {
                part.as_value().is_some()
                    || matches!(kind, Kind::Local | Kind::Global | Kind::Expression | Kind::Derived)
            }
        }
    }

    /// The subprogram at the end of a chain of blocks, or of calls and then blocks.
    #[inline]
    fn owner(&mut self, node: Metadata<'_>) -> Built<MetadataId> {
        self.owners[node.id].expand().map_or_else(|| self.find_owner(node), Ok)
    }

    fn find_owner(&mut self, start: Metadata<'_>) -> Built<MetadataId> {
        let (mut path, mut node) = (Vec::new(), start);
        let owner = loop {
            if let Some(known) = self.owners[node.id].expand() {
                break known;
            }
            require(
                path.len() < node.module.metadata.data.len(),
                "a scope or a call encloses itself",
            )?;
            path.push(node.id);
            let outer = match (node.as_place(), node.debug_kind()) {
                (Some(place), _) => {
                    place.inlined_at.expand().or(place.scope.expand()).map(|it| node.at(it))
                }
                (_, Kind::Block | Kind::BlockFile | Kind::Local) => node.node_in(Field::Scope),
                (_, Kind::Function) => break node.id,
                _ => None,
            };
            node = outer.ok_or(IllFormed("a scope is in no subprogram"))?;
        };
        path.into_iter().for_each(|step| self.owners[step] = owner.into());
        Ok(owner)
    }

    /// The subprogram that holds a place, once everything is inlined.
    #[inline]
    fn owner_of_place(&mut self, module: &Module, place: Place) -> Built<MetadataId> {
        let scope = place.scope.expand().map(|scope| module.view(scope));
        let own = self.owner(
            scope
                .filter(|it| it.debug_kind().is_local_scope())
                .ok_or(IllFormed("a location has no scope"))?,
        )?;
        let Some(call) = place.inlined_at.expand().map(|call| module.view(call)) else {
            return Ok(own);
        };
        require(call.as_place().is_some(), "code is inlined at what is no location")?;
        self.owner(call)
    }

    fn check_symbol(&mut self, symbol: Value<'_>) -> Built<()> {
        let mut attached =
            symbol.attachments().filter(|it| it.0 == MetadataKind::DEBUG).map(|it| it.1);
        if symbol.kind() != ValueKind::Function {
            return require(
                attached.all(|node| node.debug_kind() == Kind::Placement),
                "a variable is described as something else",
            );
        }
        let subprogram = attached.next();
        let describes = |node: Metadata<'_>| {
            node.debug_kind() == Kind::Function && node.is_distinct() != symbol.is_declaration()
        };
        require(
            subprogram.is_none_or(describes) && attached.next().is_none(),
            "a function is described as something else",
        )?;
        let is_own =
            subprogram.is_none_or(|it| symbol.is_declaration() || self.attached.insert(it.id));
        require(is_own, "two functions have one subprogram")?;
        self.arguments = FxHashMap::default();
        let mut latest = None;
        for instruction in symbol.instructions() {
            if let Some(place) =
                instruction.place().filter(|it| latest.replace((it.scope, it.inlined_at)) != latest)
            {
                self.check_place(symbol.module, place, subprogram)?;
            }
            for record in instruction.debug_records() {
                self.check_place(symbol.module, record.place, subprogram)?;
                self.check_record(symbol.module, record, subprogram.is_some())?;
            }
        }
        Ok(())
    }

    fn check_place(
        &mut self,
        module: &Module,
        place: Place,
        subprogram: Option<Metadata<'_>>,
    ) -> Built<()> {
        let owner = self.owner_of_place(module, place)?;
        require(module.view(owner).is_distinct(), "a location is in a declaration")?;
        require(subprogram.is_none_or(|own| own.id == owner), "a location is in another function")
    }

    fn check_record(
        &mut self,
        module: &Module,
        record: &DebugRecord,
        has_subprogram: bool,
    ) -> Built<()> {
        let [variable, expression] = [record.variable, record.expression].map(|it| module.view(it));
        let are_right =
            variable.debug_kind() == Kind::Local && expression.debug_kind() == Kind::Expression;
        require(are_right, "a record lacks its variable or its expression")?;
        let scope = record.place.scope.expand().map(|scope| self.owner(module.view(scope)));
        require(
            scope == Some(self.owner(variable)),
            "a record is in another function than its variable",
        )?;
        let is_own = has_subprogram && record.place.inlined_at.is_none();
        let argument = if is_own { variable.number_in(Field::Argument) } else { 0 };
        let is_only =
            argument == 0 || *self.arguments.entry(argument).or_insert(variable.id) == variable.id;
        require(is_only, "two variables are one argument")
    }
}

/// The rules that each kind has besides those of its columns.
fn is_consistent(node: Metadata<'_>, kind: Kind) -> bool {
    const BOTH_REFERENCES: u64 = flags::LVALUE_REFERENCE | flags::RVALUE_REFERENCE;
    let has = |field| node.item(field).is_some();
    let text = |field| if let Some(Item::Text(text)) = node.item(field) { text } else { "" };
    match kind {
        Kind::Function | Kind::Signature | Kind::Composite
            if node.number_in(Field::Flags) & BOTH_REFERENCES == BOTH_REFERENCES =>
        {
            false
        }
        Kind::Function if node.number_in(Field::Flags) & flags::DEFINITION != 0 => {
            node.is_distinct() && has(Field::Unit)
        }
        Kind::Function => !has(Field::Unit) && !has(Field::Declaration),
        Kind::Unit => node.is_distinct(),
        Kind::Composite if node.number_in(Field::Tag) == tag::ARRAY => has(Field::Type),
        Kind::Subrange => !(has(Field::Count) && has(Field::Upper)),
        Kind::Local => {
            node.node_in(Field::Type).is_none_or(|ty| ty.debug_kind() != Kind::Signature)
        }
        Kind::Global => has(Field::Type) || node.number_in(Field::Flags) & flags::DEFINITION == 0,
        Kind::File => {
            let (sum, digits) = (
                text(Field::Checksum),
                [32, 40, 64].get(node.number_in(Field::ChecksumKind) as usize),
            );
            sum.is_empty()
                || Some(&sum.len()) == digits && sum.bytes().all(|digit| digit.is_ascii_hexdigit())
        }
        _ => true,
    }
}

impl Module {
    /// Removes all debug info.
    pub fn strip_debug_info(&mut self) {
        let nodes = &mut self.metadata;
        nodes.named.shift_remove("llvm.dbg.cu");
        nodes.places.clear();
        nodes.records.clear();
        nodes.first_records.clear();
        nodes.attachments.values_mut().for_each(|all| all.retain(|it| it.0 != MetadataKind::DEBUG));
        let is_debug = |data: &&mut NodeData| {
            matches!(data, NodeData::Described { .. } | NodeData::Location { .. })
        };
        nodes.data.values_mut().filter(is_debug).for_each(|data| *data = NodeData::Missing);
    }
}
