//! Arranges a reducible graph as nested selections and loops, in one sweep and without copying a
//! node.
//!
//! Nodes are placed in topological order while a stack holds the open constructs. Before a node is
//! placed, constructs are closed until one holds all of its predecessors, so that invocations have
//! reconverged when they reach it. An edge that cannot reach its target directly travels from merge
//! to merge instead. Where edges with different targets travel together, each records its target,
//! and a guard lets only the right ones into a node.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rspv_ir::entity::SecondaryMap;
use smallvec::SmallVec;

use super::graph::{Edge, Graph, Node};
use super::loops::Loops;
use super::plan::{Exit, Piece, Plan, Step};

/// At this depth the open selections are closed and guards take over, so that a long chain of early
/// exits stays far from SPIR-V's limit on nesting.
pub const MAX_SELECTION_DEPTH: usize = 48;

/// Edges that travel together.
#[derive(Default)]
struct Bundle {
    count: u32,
    /// The pieces where edges begin that have not recorded their target, with those targets.
    unaimed: Vec<(Piece, Node)>,
}

impl Bundle {
    fn of(start: Piece, target: Node) -> Self {
        Self { count: 1, unaimed: vec![(start, target)] }
    }

    fn absorb(&mut self, mut other: Self) {
        if self.unaimed.len() < other.unaimed.len() {
            std::mem::swap(self, &mut other);
        }
        self.count += other.count;
        self.unaimed.append(&mut other.unaimed);
    }
}

/// An unfinished piece, and the edges that have reached it.
struct Cursor {
    piece: Piece,
    bundle: Bundle,
}

struct Selection {
    /// The node whose branch opened it, unless it is a guard.
    header: Option<Node>,
    /// Arms that begin here and have not been entered yet; entered ones are skipped on closing.
    arms: SmallVec<[Edge; 2]>,
    unentered: usize,
    /// The position of the first node that the current arm may hold.
    arm_start: u32,
    merge: Piece,
    merged: Bundle,
}

struct Loop {
    header: Node,
    top: Piece,
    next: Piece,
    merge: Piece,
    merged: Bundle,
    /// Back edges that do not branch straight to `next`.
    travelling_back: u32,
    outer: Region,
}

/// The function's body or a loop's.
#[derive(Default)]
struct Region {
    selections: Vec<Selection>,
    ready: BinaryHeap<Priority>,
}

/// Of the nodes whose predecessors are all placed, the greatest comes next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// The position of its first predecessor: the later, the fewer constructs have to be closed.
    first_predecessor: u32,
    is_arm: bool,
    /// An early return comes first, so that what follows it need not be nested.
    is_last: bool,
    node: Reverse<Node>,
}

#[derive(Clone, Default)]
struct Arrivals {
    forward: u32,
    back: u32,
    seen: u32,
    first_predecessor: u32,
    /// The only forward edge, if the node may be placed as an arm of that edge's selection.
    arm: Option<Edge>,
}

struct Planner<'a> {
    graph: &'a Graph,
    nest: &'a Loops,
    plan: Plan,
    arrivals: SecondaryMap<Node, Arrivals>,
    /// The first piece of each arm that is neither entered nor closed.
    arm_pieces: SecondaryMap<Edge, Option<Piece>>,
    cursor: Option<Cursor>,
    region: Region,
    loops: Vec<Loop>,
    depth: usize,
    position: u32,
}

pub fn arrange(graph: &Graph, nest: &Loops) -> Plan {
    let mut planner = Planner {
        graph,
        nest,
        plan: Plan::default(),
        arrivals: count_arrivals(graph, nest),
        arm_pieces: SecondaryMap::new(),
        cursor: None,
        region: Region::default(),
        loops: Vec::new(),
        depth: 0,
        position: 0,
    };
    planner.sweep();
    let mut plan = planner.plan;
    plan.bypass_empty_arms(graph);
    plan
}

fn count_arrivals(graph: &Graph, nest: &Loops) -> SecondaryMap<Node, Arrivals> {
    let mut all = SecondaryMap::<Node, Arrivals>::new();
    for (edge, data) in &graph.edges {
        let arrivals = &mut all[data.to];
        if nest.is_back_edge(data.from, data.to) {
            arrivals.back += 1;
        } else {
            arrivals.forward += 1;
            arrivals.arm = (arrivals.forward == 1 && !data.reconverges).then_some(edge);
        }
    }
    all
}

impl Planner<'_> {
    fn sweep(&mut self) {
        let entry = self.plan.add();
        self.plan.order.push(entry);
        self.place(Graph::ENTRY, entry);
        loop {
            if let Some(Priority { node: Reverse(node), .. }) = self.region.ready.pop() {
                if let Some(piece) = self.reach(node) {
                    self.place(node, piece);
                }
                continue;
            }
            self.close_selections();
            match self.loops.pop() {
                Some(finished) => self.close_loop(finished),
                None => break,
            }
        }
    }

    /// Returns an unfinished piece that the edges into `node` reach, and no others.
    fn reach(&mut self, node: Node) -> Option<Piece> {
        let Arrivals { forward, first_predecessor, arm, .. } = self.arrivals[node];
        if self.depth >= MAX_SELECTION_DEPTH {
            self.close_selections();
        }
        while let Some(top) = self.region.selections.last()
            && top.arm_start > first_predecessor
        {
            // If all other arms have left for good, the last one may as well follow the merge.
            let is_alone = top.unentered == 1 && top.merged.count == 0 && self.cursor.is_none();
            match arm.filter(|&edge| top.header == Some(self.graph.edges[edge].from) && !is_alone) {
                Some(edge) => return self.enter_arm(edge),
                None => self.close_selection(),
            }
        }
        let cursor = self.cursor.take()?;
        Some(if cursor.bundle.count == forward {
            cursor.piece
        } else {
            self.open_guard(node, cursor)
        })
    }

    fn place(&mut self, node: Node, mut piece: Piece) {
        if self.nest.is_header(node) {
            piece = self.open_loop(node, piece);
        }
        self.plan.pieces[piece].steps.push(Step::Run(node));
        match self.graph.nodes[node].outgoing[..] {
            [] => {
                self.plan.pieces[piece].exit =
                    Exit::Terminator { node, arms: SmallVec::new(), merge: None }
            }
            [edge] => {
                if self.follow(edge, piece) {
                    self.cursor = Some(Cursor {
                        piece,
                        bundle: Bundle::of(piece, self.graph.edges[edge].to),
                    });
                }
            }
            _ => self.open_selection(node, piece),
        }
        self.position += 1;
    }

    /// Starts `edge` at the end of `piece`. Returns whether it stays within the current iteration of
    /// the innermost loop; if not, the piece is finished.
    fn follow(&mut self, edge: Edge, piece: Piece) -> bool {
        let data = &self.graph.edges[edge];
        self.plan.pieces[piece].steps.extend(data.entry.map(Step::Enter));
        let depth = self.nest.depth(data.to) as usize;
        if !self.nest.is_back_edge(data.from, data.to) {
            self.arrive(data.to, depth);
        }
        let stays = depth == self.loops.len();
        let Some(innermost) = self.loops.last_mut().filter(|_| !stays) else {
            return true;
        };
        self.plan.pieces[piece].exit = if data.to == innermost.header {
            innermost.travelling_back -= 1;
            Exit::Jump(innermost.next)
        } else {
            innermost.merged.absorb(Bundle::of(piece, data.to));
            Exit::Jump(innermost.merge)
        };
        false
    }

    /// Counts a forward edge into `node`, which lies within `depth` loops.
    fn arrive(&mut self, node: Node, depth: usize) {
        let arrivals = &mut self.arrivals[node];
        if arrivals.seen == 0 {
            arrivals.first_predecessor = self.position;
        }
        arrivals.seen += 1;
        if arrivals.seen == arrivals.forward {
            let region =
                self.loops.get_mut(depth).map_or(&mut self.region, |inner| &mut inner.outer);
            region.ready.push(Priority {
                first_predecessor: arrivals.first_predecessor,
                is_arm: arrivals.arm.is_some(),
                is_last: self.graph.nodes[node].outgoing.is_empty(),
                node: Reverse(node),
            });
        }
    }

    fn open_selection(&mut self, node: Node, piece: Piece) {
        let (mut arms, mut staying) = (SmallVec::new(), SmallVec::new());
        for &edge in &self.graph.nodes[node].outgoing {
            let arm = self.plan.add();
            arms.push(arm);
            if self.follow(edge, arm) {
                self.arm_pieces[edge] = Some(arm);
                staying.push(edge);
            } else {
                self.plan.order.push(arm);
            }
        }
        let merge = self.plan.add();
        self.plan.pieces[piece].exit = Exit::Terminator { node, arms, merge: Some(merge) };
        self.push(Selection {
            header: Some(node),
            unentered: staying.len(),
            arms: staying,
            arm_start: self.position + 1,
            merge,
            merged: Bundle::default(),
        });
    }

    fn open_guard(&mut self, target: Node, Cursor { piece, mut bundle }: Cursor) -> Piece {
        self.aim(&mut bundle);
        bundle.count -= self.arrivals[target].forward;
        let (taken, merge) = (self.plan.add(), self.plan.add());
        self.plan.pieces[piece].exit =
            Exit::Guard { target, taken, skipped: merge, merge: Some(merge) };
        self.plan.order.push(taken);
        let arm_start = self.position;
        self.push(Selection {
            header: None,
            arms: SmallVec::new(),
            unentered: 0,
            arm_start,
            merge,
            merged: bundle,
        });
        taken
    }

    fn push(&mut self, selection: Selection) {
        self.region.selections.push(selection);
        self.depth += 1;
    }

    fn aim(&mut self, bundle: &mut Bundle) {
        for (piece, target) in bundle.unaimed.drain(..) {
            self.plan.pieces[piece].steps.push(Step::Aim(target));
        }
    }

    /// Ends the current arm of the innermost selection.
    fn leave_arm(&mut self) {
        if let Some(top) = self.region.selections.last_mut()
            && let Some(cursor) = self.cursor.take()
        {
            self.plan.pieces[cursor.piece].exit = Exit::Jump(top.merge);
            top.merged.absorb(cursor.bundle);
        }
    }

    fn enter_arm(&mut self, edge: Edge) -> Option<Piece> {
        self.leave_arm();
        let top = self.region.selections.last_mut()?;
        top.arm_start = self.position;
        top.unentered -= 1;
        let piece = self.arm_pieces[edge].take()?;
        self.plan.order.push(piece);
        Some(piece)
    }

    fn close_selection(&mut self) {
        self.leave_arm();
        let Some(Selection { arms, merge, mut merged, .. }) = self.region.selections.pop() else {
            return;
        };
        self.depth -= 1;
        for edge in arms {
            if let Some(piece) = self.arm_pieces[edge].take() {
                self.plan.pieces[piece].exit = Exit::Jump(merge);
                self.plan.order.push(piece);
                merged.absorb(Bundle::of(piece, self.graph.edges[edge].to));
            }
        }
        self.resume(merge, merged);
    }

    fn close_selections(&mut self) {
        while !self.region.selections.is_empty() {
            self.close_selection();
        }
    }

    fn resume(&mut self, merge: Piece, bundle: Bundle) {
        self.plan.order.push(merge);
        self.cursor = (bundle.count > 0).then_some(Cursor { piece: merge, bundle });
    }

    /// Returns the first piece of the loop's body.
    fn open_loop(&mut self, header: Node, before: Piece) -> Piece {
        let [top, body, next, merge] = std::array::from_fn(|_| self.plan.add());
        self.plan.pieces[before].exit = Exit::Jump(top);
        self.plan.pieces[top].exit = Exit::Loop { header, body, next, merge };
        self.plan.order.extend([top, body]);
        self.loops.push(Loop {
            header,
            top,
            next,
            merge,
            merged: Bundle::default(),
            travelling_back: self.arrivals[header].back,
            outer: std::mem::take(&mut self.region),
        });
        body
    }

    /// What reaches the end of a loop's body came out of an inner loop, to repeat or leave this one.
    fn close_loop(&mut self, finished: Loop) {
        let Loop { header, top, next, merge, mut merged, travelling_back, outer } = finished;
        if let Some(Cursor { piece, mut bundle }) = self.cursor.take() {
            bundle.count -= travelling_back;
            self.plan.pieces[piece].exit = match (travelling_back, bundle.count) {
                (_, 0) => Exit::Jump(next),
                (0, _) => Exit::Jump(merge),
                _ => {
                    self.aim(&mut bundle);
                    Exit::Guard { target: header, taken: next, skipped: merge, merge: None }
                }
            };
            if bundle.count > 0 {
                merged.absorb(bundle);
            }
        }
        self.plan.pieces[next].exit = Exit::Jump(top);
        self.plan.order.push(next);
        self.region = outer;
        self.resume(merge, merged);
    }
}
