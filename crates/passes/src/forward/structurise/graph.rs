//! The control-flow graph as the structuriser sees it: nodes and edges, with no instructions.

use rspv_ir::entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

/// A block of the source function, or a dispatcher added to give a cycle a single entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);
entity_impl!(Node);

/// A way from one node to another. Several switch cases with one target share an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Edge(u32);
entity_impl!(Edge);

#[derive(Default)]
pub struct NodeData {
    pub outgoing: SmallVec<[Edge; 2]>,
    pub incoming: SmallVec<[Edge; 2]>,
    /// Whether the node leaves by a switch, whose cases may not branch straight out of a loop.
    pub is_switch: bool,
    /// Whether it does more than branch. If not, it cannot matter which invocations run it together.
    pub has_work: bool,
    /// The loop hearts whose convergence tokens this node uses. It belongs inside those loops even
    /// if no path leads back to them.
    pub hearts: SmallVec<[Node; 1]>,
}

pub struct EdgeData {
    pub from: Node,
    pub to: Node,
    /// If `to` is a dispatcher: which of its outgoing edges this one continues along.
    pub entry: Option<u32>,
    /// Whether invocations take this edge apart from each other and must meet again at its end.
    pub reconverges: bool,
}

/// The first node is the entry, and every node can be reached from it.
#[derive(Default)]
pub struct Graph {
    pub nodes: PrimaryMap<Node, NodeData>,
    pub edges: PrimaryMap<Edge, EdgeData>,
}

impl Graph {
    pub const ENTRY: Node = Node(0);

    pub fn connect(&mut self, from: Node, to: Node) -> Edge {
        let edge = self.edges.push(EdgeData { from, to, entry: None, reconverges: false });
        self.nodes[from].outgoing.push(edge);
        self.nodes[to].incoming.push(edge);
        edge
    }

    pub fn predecessors(&self, node: Node) -> impl Iterator<Item = Node> {
        self.nodes[node].incoming.iter().map(|&edge| self.edges[edge].from)
    }

    /// Routes every edge into `entries` through a new node that switches between them.
    pub fn add_dispatcher(&mut self, entries: &[Node]) -> Node {
        let dispatcher = self.nodes.push(NodeData { is_switch: true, ..NodeData::default() });
        for (index, &entry) in (0..).zip(entries) {
            for edge in std::mem::take(&mut self.nodes[entry].incoming) {
                self.edges[edge].to = dispatcher;
                self.edges[edge].entry = Some(index);
                self.nodes[dispatcher].incoming.push(edge);
            }
            self.connect(dispatcher, entry);
        }
        dispatcher
    }
}
