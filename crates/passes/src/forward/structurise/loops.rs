//! Finds the nest of loops, and gives each cycle that has several entries a single one.
//!
//! A loop is a strongly connected component. Its inner loops are the components that remain once
//! the edges back to its header are ignored.

use rspv_ir::Result;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::limits::Limit;
use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};
use super::sweep::MAX_SELECTION_DEPTH;

/// From this depth on a cycle becomes one flat state machine, since it could hold as many nested
/// loops as it has blocks. Only loops that convergence tokens describe must stay as they are.
const FLAT_DEPTH: u32 = 16;

/// SPIR-V lets constructs nest 1023 deep, and a loop may need a guard around it.
const LOOP_DEPTH: Limit =
    Limit { what: "the nesting of loops", most: (1023 - MAX_SELECTION_DEPTH as u64) / 2 - 1 };

/// A dispatcher is one `OpSwitch`.
const ENTRIES: Limit = Limit { what: "the number of ways into a tangle of loops", most: 16383 };

/// The loops of a graph, each named by its header.
#[derive(Default)]
pub struct Loops {
    /// The innermost loop around each node. For a header, that is the loop around its own.
    parent: SecondaryMap<Node, Option<Node>>,
    /// How many loops are around each node, not counting the one it heads.
    depth: SecondaryMap<Node, u32>,
    is_header: SecondaryMap<Node, bool>,
}

impl Loops {
    pub fn find(graph: &mut Graph) -> Result<Self> {
        let mut loops = Self::default();
        let mut search = Search::default();
        let mut regions = vec![graph.nodes.keys().collect::<Vec<_>>()];
        while let Some(region) = regions.pop() {
            for mut cycle in search.cycles(graph, &region) {
                let header = loops.add(graph, &cycle)?;
                LOOP_DEPTH.check(loops.depth[header] + 1)?;
                cycle.retain(|&node| node != header);
                regions.push(cycle);
            }
        }
        loops.adopt_breaks(graph);
        Ok(loops)
    }

    /// Takes into a loop the empty nodes that lead from it to where it also ends by another way, as
    /// the arm of `if (c) break;` does. Outside, each would need a guard after the loop.
    fn adopt_breaks(&mut self, graph: &Graph) {
        let mut ways: FxHashMap<(Node, Node), Vec<Option<Node>>> = FxHashMap::default();
        for edge in graph.edges.values() {
            let data = &graph.nodes[edge.from];
            let is_passage = data.incoming.len() == 1 && data.outgoing.len() == 1 && !data.has_work;
            let before = graph.predecessors(edge.from).next().filter(|_| is_passage);
            let before = before.filter(|&before| self.level(before) > self.level(edge.from));
            if let Some(header) = self.innermost(before.unwrap_or(edge.from)) {
                ways.entry((header, edge.to)).or_default().push(before.map(|_| edge.from));
            }
        }
        for ((header, _), passages) in ways.into_iter().filter(|(_, ways)| ways.len() > 1) {
            for node in passages.into_iter().flatten() {
                (self.parent[node], self.depth[node]) = (Some(header), self.depth[header] + 1);
            }
        }
    }

    /// The innermost loop that `node` heads or is in.
    fn innermost(&self, node: Node) -> Option<Node> {
        if self.is_header[node] { Some(node) } else { self.parent[node] }
    }

    /// How many loops `node` heads or is in.
    fn level(&self, node: Node) -> u32 {
        self.depth[node] + u32::from(self.is_header[node])
    }

    pub fn is_header(&self, node: Node) -> bool {
        self.is_header[node]
    }

    /// How many loops are around `node`, not counting the one it heads.
    pub fn depth(&self, node: Node) -> u32 {
        self.depth[node]
    }

    /// Whether an edge between these nodes goes back to the header of a loop around `from`.
    pub fn is_back_edge(&self, from: Node, to: Node) -> bool {
        let around = std::iter::successors(Some(from), |&node| self.parent[node]);
        self.is_header[to]
            && around.take_while(|&n| self.depth[n] >= self.depth[to]).any(|n| n == to)
    }

    /// Records `cycle` as a loop and returns its header.
    fn add(&mut self, graph: &mut Graph, cycle: &[Node]) -> Result<Node> {
        let (parent, depth) = (self.parent[cycle[0]], self.depth[cycle[0]]);
        // Until the header is known, the members are told by having one of themselves as parent.
        let mark = Some(cycle[0]);
        cycle.iter().for_each(|&node| self.parent[node] = mark);
        let is_entry =
            |node| node == Graph::ENTRY || graph.predecessors(node).any(|p| self.parent[p] != mark);
        let mut entries: Vec<Node> = cycle.iter().copied().filter(|&node| is_entry(node)).collect();
        let has_tokens = cycle.iter().any(|&node| !graph.nodes[node].hearts.is_empty());
        if depth >= FLAT_DEPTH && (entries.len() > 1 || !has_tokens) {
            let is_join = |node| is_entry(node) || graph.nodes[node].incoming.len() > 1;
            entries = cycle.iter().copied().filter(|&node| is_join(node)).collect();
        }
        ENTRIES.check(entries.len())?;
        let header = match entries[..] {
            [only] => only,
            _ => {
                // A heart that is entered from several sides no longer bounds a loop of its own.
                for &node in cycle {
                    graph.nodes[node].hearts.retain(|heart| entries.binary_search(heart).is_err());
                }
                graph.add_dispatcher(&entries)
            }
        };
        for &node in cycle {
            (self.parent[node], self.depth[node]) = (Some(header), depth + 1);
        }
        (self.parent[header], self.depth[header]) = (parent, depth);
        self.is_header[header] = true;
        Ok(header)
    }
}

/// Tarjan's search for strongly connected components, with an explicit stack.
#[derive(Default)]
struct Search {
    state: SecondaryMap<Node, State>,
    /// Nodes whose component is not complete yet.
    open: Vec<Node>,
    path: Vec<Visit>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Outside the region, or already assigned to a component.
    #[default]
    Done,
    Unvisited,
    /// At this index of `Search::open`.
    Open(usize),
}

struct Visit {
    node: Node,
    index: usize,
    lowest: usize,
    next_successor: usize,
}

impl Search {
    /// The components of `region` that hold a cycle, each sorted.
    fn cycles(&mut self, graph: &Graph, region: &[Node]) -> Vec<Vec<Node>> {
        region.iter().for_each(|&node| self.state[node] = State::Unvisited);
        let mut cycles = Vec::new();
        for &root in region {
            if self.state[root] == State::Unvisited {
                self.enter(root);
            }
            while let Some(visit) = self.path.last_mut() {
                let next = successor(graph, visit.node, visit.next_successor);
                visit.next_successor += 1;
                match next.map(|node| (node, self.state[node])) {
                    Some((node, State::Unvisited)) => self.enter(node),
                    Some((_, State::Open(index))) => visit.lowest = visit.lowest.min(index),
                    Some((_, State::Done)) => {}
                    None => cycles.extend(self.leave(graph)),
                }
            }
        }
        cycles
    }

    fn enter(&mut self, node: Node) {
        let index = self.open.len();
        self.open.push(node);
        self.state[node] = State::Open(index);
        self.path.push(Visit { node, index, lowest: index, next_successor: 0 });
    }

    /// Ends the latest visit, and returns the cycle that this completes.
    fn leave(&mut self, graph: &Graph) -> Option<Vec<Node>> {
        let Visit { node, index, lowest, .. } = self.path.pop()?;
        if lowest < index {
            let caller = self.path.last_mut()?;
            caller.lowest = caller.lowest.min(lowest);
            return None;
        }
        let is_cycle = self.open.len() > index + 1 || graph.predecessors(node).any(|p| p == node);
        let component =
            self.open.drain(index..).inspect(|&member| self.state[member] = State::Done);
        let mut component: Vec<Node> = component.filter(|_| is_cycle).collect();
        component.sort_unstable();
        is_cycle.then_some(component)
    }
}

/// A node's successors, followed by the hearts that it is tied to.
fn successor(graph: &Graph, node: Node, index: usize) -> Option<Node> {
    let data = &graph.nodes[node];
    match data.outgoing.get(index) {
        Some(&edge) => Some(graph.edges[edge].to),
        None => data.hearts.get(index - data.outgoing.len()).copied(),
    }
}
