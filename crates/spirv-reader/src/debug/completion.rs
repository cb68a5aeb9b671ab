//! Adds what DWARF says and SPIR-V leaves implicit: sizes, owners, and the lists in scopes.

use crate::reader::Reader;
use rspv_ir::debug::dwarf::{encoding, op, tag};
use rspv_ir::debug::{Datum, Field, Graph, Kind, Links, Node, Operation, flags};
use rspv_ir::entity::EntitySet;
use std::collections::BTreeMap;

/// The most dimensions that nested arrays are joined into.
const MAX_DIMENSIONS: usize = 15;

struct Completion<'g> {
    graph: &'g mut Graph,
    underlying: Links,
    pointer_bits: u64,
    dwarf_version: u32,
    unknown_type: Node,
}

impl Reader<'_> {
    pub(super) fn complete(&mut self) {
        let pointer_bits = self.module.pointer_bits().into();
        let debug = &mut self.module.debug;
        let Some(&first_unit) = debug.units.first() else {
            return;
        };
        let graph = &mut debug.graph;
        let name = graph.add_text("SPIRV unknown type");
        let unknown_type =
            graph.add(Kind::Basic, &[(Field::Tag, tag::UNSPECIFIED.into()), (Field::Name, name)]);
        let underlying = graph.underlying_types();
        let mut completion = Completion {
            graph,
            underlying,
            pointer_bits,
            dwarf_version: debug.dwarf_version,
            unknown_type,
        };
        // Sizes come first, as records may be read before the types of their members.
        completion.graph.nodes().for_each(|node| completion.size(node));
        completion.graph.nodes().for_each(|node| completion.node(node));
        list_in_scopes(graph, first_unit);
    }
}

impl Completion<'_> {
    fn underlying_type(&self, node: Node) -> Option<Node> {
        self.underlying[self.graph.node(node, Field::Type)?].expand()
    }

    fn size_of_type(&self, node: Node) -> u64 {
        self.underlying_type(node).map_or(0, |ty| self.graph.number(ty, Field::Size))
    }

    fn size(&mut self, node: Node) {
        match self.graph.tag(node) {
            tag::POINTER | tag::REFERENCE | tag::RVALUE_REFERENCE => {
                self.graph.set(node, Field::Size, self.pointer_bits)
            }
            tag::ARRAY => self.array(node),
            _ => {}
        }
    }

    fn array(&mut self, node: Node) {
        self.join_dimensions(node);
        let is_vector = self.graph.has(node, flags::VECTOR);
        let lengths = self
            .graph
            .children(node, Field::Elements)
            .filter_map(|it| self.graph.get(it, Field::Count).number());
        let mut lengths = lengths.map(|length| {
            if is_vector {
                length.checked_next_power_of_two()
            } else {
                Some(length).filter(|&it| it as i64 >= 0)
            }
        });
        let element = self.size_of_type(node);
        let size = lengths.try_fold(element, |size, length| size.checked_mul(length?));
        drop(lengths);
        self.graph.set(node, Field::Size, size);
    }

    /// An array of arrays has their dimensions too, and one of single lanes is a long vector.
    fn join_dimensions(&mut self, node: Node) {
        let graph = &mut *self.graph;
        let is_plain =
            |array| graph.tag(array) == tag::ARRAY && graph.get(array, Field::Data) == Datum::None;
        let Some(inner) =
            graph.node(node, Field::Type).filter(|&inner| is_plain(node) && is_plain(inner))
        else {
            return;
        };
        let (own, more) = (graph.list(node, Field::Elements), graph.list(inner, Field::Elements));
        if graph.has(inner, flags::VECTOR) {
            let length = own.first().and_then(|it| graph.get(it.node()?, Field::Count).number());
            if graph.number(inner, Field::Count) != 1
                || own.len() != 1
                || length.is_none_or(|length| length as i64 <= 0)
            {
                return;
            }
            graph.set(node, Field::Flags, flags::VECTOR);
        } else if own.len() + more.len() <= MAX_DIMENSIONS && !graph.has(node, flags::VECTOR) {
            let all = graph.add_list([own, more].concat());
            graph.set(node, Field::Elements, all);
        } else {
            return;
        }
        graph.set(node, Field::Type, graph.get(inner, Field::Type));
    }

    fn node(&mut self, node: Node) {
        let graph = &mut *self.graph;
        let needs_type = matches!(graph.kind(node), Kind::Local | Kind::Global)
            || graph.is_member(node)
            || matches!(graph.tag(node), tag::ARRAY | tag::POINTER_TO_MEMBER);
        if needs_type && graph.get(node, Field::Type) == Datum::None {
            graph.set(node, Field::Type, self.unknown_type);
        }
        match graph.kind(node) {
            Kind::Composite if graph.tag(node) == tag::ENUMERATION => self.enumerators(node),
            Kind::Composite if graph.is_record(node) => {
                let elements: Vec<_> = graph.children(node, Field::Elements).collect();
                elements.into_iter().for_each(|element| self.member(node, element));
            }
            Kind::Parameter
                if graph.tag(node) == tag::TYPE_PARAMETER
                    && graph.get(node, Field::Value) != Datum::None =>
            {
                graph.set(node, Field::Tag, tag::VALUE_PARAMETER);
            }
            Kind::Function if graph.get(node, Field::Templates) == Datum::None => {
                let empty = graph.add_list::<Node>([]);
                graph.set(node, Field::Templates, empty);
            }
            Kind::Global => self.global(node),
            Kind::Unit if graph.get(node, Field::File) == Datum::None => {
                let name = graph.add_text("<unknown>");
                let file = graph.add(Kind::File, &[(Field::Name, name)]);
                graph.set(node, Field::File, file);
            }
            _ => {}
        }
    }

    fn member(&mut self, record: Node, node: Node) {
        let base = self.underlying_type(node);
        let graph = &mut *self.graph;
        if !graph.is_member(node) {
            return;
        }
        graph.set(node, Field::Scope, record);
        let is_class = base
            .is_some_and(|base| graph.is_record(base) && !graph.text(base, Field::Name).is_empty());
        let is_scalar =
            |&base: &Node| graph.kind(base) == Kind::Basic || graph.tag(base) == tag::ENUMERATION;
        let is_narrow = base.filter(is_scalar).is_some_and(|base| {
            (1..graph.number(base, Field::Size)).contains(&graph.number(node, Field::Size))
        });
        if graph.has(node, flags::STATIC_MEMBER) {
            graph.set(
                node,
                Field::Tag,
                if self.dwarf_version >= 5 { tag::VARIABLE } else { tag::MEMBER },
            );
        } else if is_class
            && graph.text(node, Field::Name).is_empty()
            && graph.number(node, Field::Size) == 0
        {
            graph.set(node, Field::Tag, tag::INHERITANCE);
        } else if is_narrow && !graph.has(node, flags::BIT_FIELD) {
            // A debugger would read a whole value of the type, and show its neighbours' bits.
            graph.set(node, Field::Type, self.unknown_type);
        }
    }

    /// Makes nodes of the pairs of value and name.
    fn enumerators(&mut self, node: Node) {
        use encoding::{BOOLEAN, SIGNED, UNSIGNED, UNSIGNED_CHAR};
        let base = self.underlying_type(node).map(|base| self.graph.number(base, Field::Encoding));
        let is_unsigned = matches!(base, Some(BOOLEAN | UNSIGNED | UNSIGNED_CHAR));
        let graph = &mut *self.graph;
        let unused = Some(graph.number(node, Field::Size))
            .filter(|size| (1..64).contains(size) && !is_unsigned)
            .map_or(0, |size| 64 - size);
        let pairs = graph.list(node, Field::Elements).to_vec();
        let enumerator = |&[value, name]: &[Datum; 2]| {
            let value = ((value.number()? << unused) as i64 >> unused) as u64;
            let sign = if is_unsigned { UNSIGNED } else { SIGNED };
            Some(graph.add(
                Kind::Enumerator,
                &[
                    (Field::Name, name),
                    (Field::Value, value.into()),
                    (Field::Encoding, sign.into()),
                ],
            ))
        };
        let enumerators: Vec<_> = pairs.as_chunks().0.iter().filter_map(enumerator).collect();
        let enumerators = graph.add_list(enumerators);
        graph.set(node, Field::Elements, enumerators);
    }

    /// Turns a constant into the expression that gives it.
    fn global(&mut self, node: Node) {
        let graph = &mut *self.graph;
        let expression = match graph.get(node, Field::Value) {
            Datum::Number(bits) => graph.add_expression([
                Operation::new(op::CONSTU, [bits]),
                Operation::new(op::STACK_VALUE, []),
            ]),
            Datum::Node(expression) => expression,
            Datum::Global(_) => {
                return graph.set(
                    node,
                    Field::Flags,
                    graph.number(node, Field::Flags) | flags::DEFINITION,
                );
            }
            _ => return,
        };
        graph.set(node, Field::Expression, expression);
    }
}

/// Lists each node where DWARF wants it: in its unit, its function or its record.
fn list_in_scopes(graph: &mut Graph, first_unit: Node) {
    graph.cut_cycles(Field::Scope);
    let units = graph.nearest(Field::Scope, |node| graph.kind(node) == Kind::Unit);
    let functions = graph.nearest(Field::Scope, |node| graph.kind(node) == Kind::Function);
    let mut listed = EntitySet::new();
    for record in graph.nodes().filter(|&node| graph.is_record(node)) {
        graph.children(record, Field::Elements).for_each(|element| _ = listed.insert(element));
    }
    let mut lists = BTreeMap::<_, (Field, Vec<Datum>)>::new();
    for node in graph.nodes() {
        let (unit, scope) =
            (units[node].expand().unwrap_or(first_unit), graph.node(node, Field::Scope));
        let function = functions[node].expand().filter(|&it| graph.has(it, flags::DEFINITION));
        let is_definition = graph.has(node, flags::DEFINITION);
        let home = match graph.kind(node) {
            Kind::Local => function.map(|function| (function, Field::Elements)),
            Kind::Import if graph.get(node, Field::Entity) == Datum::None => None,
            Kind::Import => Some(
                function.map_or((unit, Field::Imports), |function| (function, Field::Elements)),
            ),
            Kind::Global if is_definition => Some((unit, Field::Globals)),
            Kind::Composite if graph.tag(node) == tag::ENUMERATION && function.is_none() => {
                Some((unit, Field::Enums))
            }
            Kind::Function if !is_definition && !listed.contains(node) => {
                scope.filter(|&it| graph.is_record(it)).map(|record| (record, Field::Elements))
            }
            _ => None,
        };
        if let Some((owner, field)) = home {
            lists
                .entry((owner, field as u8))
                .or_insert_with(|| (field, graph.list(owner, field).to_vec()))
                .1
                .push(node.into());
        }
        settle_scope(graph, node, unit, &listed);
    }
    for ((owner, _), (field, items)) in lists {
        let items = graph.add_list(items);
        graph.set(owner, field, items);
    }
}

/// In DWARF, only globals and imports name their unit as their scope.
fn settle_scope(graph: &mut Graph, node: Node, unit: Node, listed: &EntitySet<Node>) {
    let is_at_top = graph.node(node, Field::Scope).is_none_or(|scope| scope == unit);
    let is_named = matches!(graph.kind(node), Kind::Global | Kind::Import);
    if is_at_top {
        graph.set(node, Field::Scope, is_named.then_some(unit));
    }
    match graph.kind(node) {
        Kind::Function if graph.has(node, flags::DEFINITION) => graph.set(node, Field::Unit, unit),
        Kind::Function => graph.set(node, Field::Declaration, Datum::None),
        Kind::Global => graph.set(
            node,
            Field::Declaration,
            graph.node(node, Field::Declaration).filter(|&member| listed.contains(member)),
        ),
        _ => {}
    }
}
