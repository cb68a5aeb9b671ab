//! Writes each node after those that it needs, with a stack of its own.
//!
//! Types lead back to themselves only through the members of a record. In the OpenCL dialects a
//! record may name its members ahead of their turn. The non-semantic ones allow no such thing, so
//! there a forward declaration of the record closes the cycle.

use crate::writer::Writer;
use rspv_ir::Result;
use rspv_ir::debug::{Field, Kind, Node};

/// How far the writing of a node is.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// Its id, which a member has before it is written.
    pub id: u32,
    /// The id of its forward declaration.
    pub declaration: u32,
    /// The id of the record that lists this member.
    pub owner: u32,
    /// The id of the remark that says this typedef.
    pub remark: u32,
    is_written: bool,
    is_declaring: bool,
    /// While its parts are being written, one more than the number of records that were open.
    opened_at: u32,
}

impl Progress {
    pub fn finish(&mut self, id: u32) {
        (self.id, self.is_written) = (id, true);
    }

    /// The same, for a member that had no form until a record listed it.
    pub fn unwritten(self) -> Progress {
        Progress {
            is_written: false,
            opened_at: if self.is_written { 0 } else { self.opened_at },
            ..self
        }
    }

    /// The id by which others can name it now, or 0.
    #[inline]
    pub fn reference(self) -> u32 {
        if self.is_written { self.id } else { self.declaration }
    }
}

#[derive(Clone, Copy)]
enum Task {
    Open(Node),
    Write(Node),
    OpenDeclaration(Node),
    WriteDeclaration(Node),
    WriteTemplate(Node),
}

#[derive(Default)]
struct Walk {
    stack: Vec<Task>,
    /// What must be written too, once nothing is open.
    later: std::collections::VecDeque<Task>,
    open_records: u32,
}

impl Writer<'_> {
    /// The id of `node`, which is written if it has not been; 0 if it has no form.
    #[inline]
    pub(super) fn node(&mut self, node: Node) -> Result<u32> {
        if !self.debug.progress[node].is_written {
            self.walk(node)?;
        }
        Ok(self.debug.progress[node].id)
    }

    fn walk(&mut self, root: Node) -> Result<()> {
        let mut walk = Walk { stack: vec![Task::Open(root)], ..Walk::default() };
        while let Some(task) = walk.stack.pop().or_else(|| walk.later.pop_front()) {
            match task {
                Task::Open(node) => self.open_node(&mut walk, node),
                Task::Write(node) => self.close_node(&mut walk, node)?,
                Task::OpenDeclaration(record) => self.open_declaration(&mut walk, record),
                Task::WriteDeclaration(record) => {
                    self.debug.progress[record].declaration = self.forward_declaration(record)?
                }
                Task::WriteTemplate(node) => self.template(node)?,
            }
        }
        Ok(())
    }

    fn open_node(&mut self, walk: &mut Walk, node: Node) {
        let (graph, progress) = (self.graph(), self.debug.progress[node]);
        let is_record = graph.is_record(node);
        if progress.is_written {
            return;
        }
        // A type that is open is entered again inside a record, where the cycle can be closed.
        let may_reenter =
            graph.kind(node).is_type() && !is_record && progress.opened_at <= walk.open_records;
        if progress.opened_at != 0 && !may_reenter {
            return walk.stack.extend(is_record.then_some(Task::OpenDeclaration(node)));
        }
        self.debug.progress[node].opened_at = walk.open_records + 1;
        walk.open_records += u32::from(is_record);
        walk.stack.push(Task::Write(node));
        let start = walk.stack.len();
        self.push_scope(walk, node);
        self.each_part(node, |part| walk.stack.push(Task::Open(part)));
        walk.stack[start..].reverse();
    }

    fn push_scope(&self, walk: &mut Walk, node: Node) {
        let graph = self.graph();
        let Some(scope) =
            graph.node(node, Field::Scope).and_then(|scope| self.debug.parents[scope].expand())
        else {
            return;
        };
        if !self.debug.dialect.is_non_semantic()
            || !graph.is_record(scope)
            || graph.kind(node) == Kind::Function
        {
            return walk.stack.push(Task::Open(scope));
        }
        // Entering the scope now would find its members' types open, and leave them incomplete.
        if !graph.is_member(node) {
            walk.stack.push(Task::OpenDeclaration(scope));
        }
        walk.later.push_back(Task::Open(scope));
    }

    fn open_declaration(&mut self, walk: &mut Walk, record: Node) {
        let progress = &mut self.debug.progress[record];
        if !progress.is_written && !std::mem::replace(&mut progress.is_declaring, true) {
            walk.stack.push(Task::WriteDeclaration(record));
            self.push_scope(walk, record);
        }
    }

    /// Shows `visit` what must be written before `node`, but for its scope.
    fn each_part(&self, node: Node, mut visit: impl FnMut(Node)) {
        let graph = self.graph();
        if graph.is_record(node) {
            return self
                .members(node)
                .filter(|_| self.debug.dialect.is_non_semantic())
                .for_each(visit);
        }
        for &(field, datum) in graph.fields(node) {
            match (field, datum.node()) {
                (
                    Field::Scope | Field::File | Field::Unit | Field::Templates | Field::Expression,
                    _,
                ) => {}
                (Field::Elements, _) if matches!(graph.kind(node), Kind::Function | Kind::Unit) => {
                }
                (Field::Type, Some(_)) => self.base_of(node).into_iter().for_each(&mut visit),
                (_, Some(part)) if graph.is_member(part) => {
                    graph.node(part, Field::Scope).into_iter().chain([part]).for_each(&mut visit)
                }
                (_, Some(part)) if self.names_part(node, part) => visit(part),
                _ => graph.items(datum).iter().filter_map(|item| item.node()).for_each(&mut visit),
            }
        }
    }

    fn close_node(&mut self, walk: &mut Walk, node: Node) -> Result<()> {
        let graph = self.graph();
        walk.open_records -= u32::from(graph.is_record(node));
        if self.debug.progress[node].is_written {
            return Ok(());
        }
        let id = self.write_node(node)?;
        self.debug.progress[node].finish(id);
        if graph.is_record(node) || graph.kind(node) == Kind::Function {
            walk.later.extend(
                self.members(node).chain(graph.children(node, Field::Elements)).map(Task::Open),
            );
            if self.takes_template(node) {
                walk.later.extend(graph.children(node, Field::Templates).map(Task::Open));
                walk.later.push_back(Task::WriteTemplate(node));
            }
        }
        Ok(())
    }
}
