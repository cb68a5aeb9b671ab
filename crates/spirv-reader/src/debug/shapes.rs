//! Drops each reference to the wrong kind of node, so that no later step has to doubt one.

use rspv_ir::debug::dwarf::tag;
use rspv_ir::debug::{Datum, Field, Graph, Kind, Node, flags};

pub fn check(graph: &mut Graph) {
    let is_inner = |graph: &Graph, node| {
        matches!(graph.kind(node), Kind::Block | Kind::BlockFile | Kind::Local)
    };
    let around = graph.nearest(Field::Scope, |node| !is_inner(graph, node));
    for node in graph.nodes() {
        let is_defined = |function| {
            graph.kind(function) == Kind::Function && graph.has(function, flags::DEFINITION)
        };
        let is_orphan = is_inner(graph, node) && !around[node].expand().is_some_and(is_defined);
        let lacks_tag = matches!(graph.kind(node), Kind::Derived | Kind::Composite | Kind::Import)
            && graph.tag(node) == 0;
        if is_orphan || lacks_tag {
            graph.fill(node, Kind::Unknown, &[]);
        }
    }
    for node in graph.nodes() {
        for index in 0..graph.fields(node).len() {
            let (field, datum) = graph.fields(node)[index];
            let admitted = admitted(graph, node, field, datum);
            if admitted != datum {
                graph.set(node, field, admitted);
            }
        }
    }
}

fn admitted(graph: &mut Graph, owner: Node, field: Field, datum: Datum) -> Datum {
    let fits = |item: &Datum| fits(graph, owner, field, *item);
    if !matches!(datum, Datum::List(_)) {
        return Some(datum).filter(fits).into();
    }
    let items = graph.items(datum);
    if items.iter().all(fits) {
        return datum;
    }
    // The position of a parameter's type matters.
    let gap = (graph.kind(owner) == Kind::Signature).then_some(Datum::None);
    let kept: Vec<_> =
        items.iter().filter_map(|item| if fits(item) { Some(*item) } else { gap }).collect();
    graph.add_list(kept)
}

fn fits(graph: &Graph, owner: Node, field: Field, datum: Datum) -> bool {
    use Field::*;
    let (kind, node) = (graph.kind(owner), datum.node());
    let is = |wanted: Kind| node.is_some_and(|node| graph.kind(node) == wanted);
    let is_type = node.is_some_and(|node| graph.kind(node).is_type() && !graph.is_member(node));
    let is_number = datum.number().is_some();
    match (field, kind) {
        (File, _) => is(Kind::File),
        (Scope, _) => node.is_some_and(|node| graph.kind(node).is_scope()),
        (Type, Kind::Function) => is(Kind::Signature),
        (Type, _) | (Entity, Kind::Derived) => is_type,
        (Elements, Kind::Signature) => is_type || datum == Datum::None,
        (Entity, Kind::Import) => node.is_some() && !is(Kind::Expression) && !is(Kind::Unknown),
        (Declaration, Kind::Function) => {
            node.is_some_and(|node| is(Kind::Function) && !graph.has(node, flags::DEFINITION))
        }
        (Declaration, _) => {
            node.is_some_and(|node| graph.is_member(node) && graph.has(node, flags::STATIC_MEMBER))
        }
        (Templates, _) | (Elements, Kind::Parameter) => is(Kind::Parameter),
        (Elements, Kind::Composite) => match graph.tag(owner) {
            tag::ARRAY => is(Kind::Subrange),
            tag::ENUMERATION => true,
            _ => node.is_some_and(|node| {
                graph.is_member(node) || is(Kind::Function) && !graph.has(node, flags::DEFINITION)
            }),
        },
        (Data | Count, Kind::String) => {
            is(Kind::Expression) || field == Count && (is(Kind::Local) || is(Kind::Global))
        }
        (Rank, _) => is_number || is(Kind::Expression),
        (Count | Lower | Upper | Stride | Data | Associated | Allocated, _) => {
            is_number || is(Kind::Local) || is(Kind::Global) || is(Kind::Expression)
        }
        (Value, Kind::Global) => node.is_none() || is(Kind::Expression),
        (Value, _) => node.is_none(),
        _ => true,
    }
}
