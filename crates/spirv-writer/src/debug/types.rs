//! The instructions for types.

use super::operands::Argument::{Absent, Id, Ids, Number, Text};
use super::operands::Words;
use crate::writer::Writer;
use rspv_ir::debug::dialect::{Instruction, Remark};
use rspv_ir::debug::dwarf::{encoding, tag};
use rspv_ir::debug::{Datum, Field, Graph, Kind, Node, flags};
use rspv_ir::{DebugDialect, Result};

/// The longest vector that spirv-val accepts.
const MAX_LANES: u64 = 4;
/// How many pairs of operands fit one instruction.
const MAX_ENUMERATORS: usize = (rspv_ir::stream::MAX_WORDS - 13) / 2;
/// The count of an array whose length is not known.
const UNKNOWN: u64 = u64::MAX;

/// The instruction for a derived type. That is a typedef for any that SPIR-V lacks.
fn derived(graph: &Graph, node: Node) -> Instruction {
    match graph.tag(node) {
        tag::POINTER | tag::REFERENCE | tag::RVALUE_REFERENCE => Instruction::TypePointer,
        tag::CONST | tag::VOLATILE | tag::RESTRICT | tag::ATOMIC => Instruction::TypeQualifier,
        tag::MEMBER | tag::VARIABLE => Instruction::TypeMember,
        tag::INHERITANCE => Instruction::TypeInheritance,
        tag::POINTER_TO_MEMBER => Instruction::TypePtrToMember,
        _ => Instruction::Typedef,
    }
}

pub fn is_alias(graph: &Graph, node: Node) -> bool {
    graph.kind(node) == Kind::Derived && derived(graph, node) == Instruction::Typedef
}

impl<'m> Writer<'m> {
    pub(super) fn debug_type(&mut self, node: Node) -> Result<u32> {
        let graph = self.graph();
        match graph.kind(node) {
            Kind::Derived => self.derived_type(node),
            Kind::Signature => self.signature(Some(node)),
            Kind::String if self.debug.is_200() => {
                self.put(Instruction::TypeString, Some(node), &[])
            }
            Kind::Composite => match graph.tag(node) {
                tag::ARRAY => self.array(node),
                tag::ENUMERATION => self.enumeration(node),
                _ if graph.is_record(node) => self.record(node),
                _ => Ok(0),
            },
            _ => self.put(Instruction::TypeBasic, Some(node), &[]),
        }
    }

    /// A type of which only the name is known.
    pub(super) fn unspecified(&mut self, name: u32) -> Result<u32> {
        self.put(Instruction::TypeBasic, None, &[(Field::Name, Id(name))])
    }

    /// The type that the instruction for `node` names in place of its own [`Field::Type`].
    pub(super) fn base_of(&self, node: Node) -> Option<Node> {
        let (graph, is_validated) = (self.graph(), self.debug.dialect.is_validated());
        let own = graph.node(node, Field::Type)?;
        let underlying = self.debug.underlying[own].expand();
        match graph.tag(node) {
            _ if is_validated && is_alias(graph, node) => self.debug.unaliased[own].expand(),
            tag::INHERITANCE if is_validated => underlying,
            tag::ARRAY if is_validated && graph.has(node, flags::VECTOR) => underlying,
            _ => Some(own),
        }
    }

    fn derived_type(&mut self, node: Node) -> Result<u32> {
        let (graph, base) = (self.graph(), self.base_of(node));
        let instruction = derived(graph, node);
        let reference = match graph.tag(node) {
            tag::REFERENCE => flags::LVALUE_REFERENCE,
            tag::RVALUE_REFERENCE => flags::RVALUE_REFERENCE,
            tag::FRIEND => return Ok(0),
            _ if graph.is_member(node) => return self.member(node, instruction),
            _ => 0,
        };
        // spirv-val accepts a typedef only of a basic type.
        let is_basic = base.is_some_and(|base| graph.kind(base) == Kind::Basic);
        if instruction == Instruction::Typedef && self.debug.dialect.is_validated() && !is_basic {
            return self.remark(Remark::Alias, node, |writer| writer.copy(base));
        }
        let parts = [
            (Field::Type, Id(self.any(base.into())?)),
            (Field::Flags, Number(graph.number(node, Field::Flags) | reference)),
        ];
        self.put(instruction, Some(node), &parts)
    }

    pub(super) fn signature(&mut self, node: Option<Node>) -> Result<u32> {
        let listed = node.map_or(&[][..], |node| self.graph().list(node, Field::Elements));
        let (&result, params) = listed.split_first().unwrap_or((&Datum::None, &[]));
        let result = if result == Datum::None { self.void()? } else { self.any(result)? };
        let mut types = Words::from_slice(&[result]);
        for &param in params {
            types.push(self.any(param)?);
        }
        self.put(Instruction::TypeFunction, node, &[(Field::Elements, Ids(&types))])
    }

    /// The data members and base classes of a record. Those of Rust's variants lie side by side.
    pub(super) fn members(&self, record: Node) -> impl Iterator<Item = Node> + use<'m> {
        let graph = self.graph();
        let with_variants = move |element| {
            let part = Some(element).filter(|&it| graph.tag(it) == tag::VARIANT_PART);
            let inner = move |part| {
                graph
                    .node(part, Field::Discriminator)
                    .into_iter()
                    .chain(graph.children(part, Field::Elements))
            };
            part.into_iter().flat_map(inner).chain([element])
        };
        graph
            .children(record, Field::Elements)
            .flat_map(with_variants)
            .filter(|&it| graph.is_member(it))
    }

    /// Methods are not listed, as spirv-val refuses them. Each names the record as its parent.
    fn record(&mut self, node: Node) -> Result<u32> {
        let id = self.new_ids(1);
        let mut members = Words::new();
        for member in self.members(node) {
            let mut progress = self.debug.progress[member];
            if !self.debug.dialect.is_non_semantic() && progress.id == 0 {
                (progress.id, progress.owner) = (self.new_ids(1), id);
                self.debug.progress[member] = progress.unwritten();
            }
            members.extend(Some(progress.id).filter(|&id| id != 0));
        }
        let words = self.spell(
            self.debug.dialect,
            Instruction::TypeComposite,
            Some(node),
            &[(Field::Elements, Ids(&members))],
        )?;
        self.put_words(Instruction::TypeComposite, id, &words)
    }

    pub(super) fn forward_declaration(&mut self, record: Node) -> Result<u32> {
        let bits = self.graph().number(record, Field::Flags) | flags::FORWARD;
        self.put(
            Instruction::TypeComposite,
            Some(record),
            &[(Field::Flags, Number(bits)), (Field::Elements, Ids(&[]))],
        )
    }

    /// Where spirv-val refuses a base class, it is a member with no name and no size.
    fn member(&mut self, node: Node, mut instruction: Instruction) -> Result<u32> {
        let (graph, progress, base) = (self.graph(), self.debug.progress[node], self.base_of(node));
        if progress.owner == 0 && !self.debug.dialect.is_non_semantic() {
            return Ok(0);
        }
        let is_class = |record: Option<Node>| {
            record.is_some_and(|it| {
                matches!(graph.tag(it), tag::CLASS | tag::STRUCTURE)
                    && self.debug.progress[it].reference() != 0
            })
        };
        let may_inherit = match self.debug.dialect {
            DebugDialect::Shader100 => false,
            DebugDialect::OpenCl100 => is_class(base) && is_class(graph.node(node, Field::Scope)),
            _ => true,
        };
        if !may_inherit {
            instruction = Instruction::TypeMember;
        }
        let value = graph
            .get(node, Field::Value)
            .number()
            .map_or(Datum::None, |bits| self.bits_of(node, bits));
        let parts = [
            (Field::Type, Id(self.any(base.into())?)),
            (Field::Scope, Id(progress.owner)),
            (Field::Flags, Number(self.flags_with_access(node))),
            (Field::Value, value.number().map_or(Absent, Number)),
        ];
        let words = self.spell(self.debug.dialect, instruction, Some(node), &parts)?;
        self.put_words(instruction, progress.id, &words)
    }

    /// As many of `bits` as the type of `node` has, if the module can have such a constant.
    pub(super) fn bits_of(&self, node: Node, bits: u64) -> Datum {
        let ty =
            self.graph().node(node, Field::Type).and_then(|ty| self.debug.underlying[ty].expand());
        self.narrowed(bits, ty.map_or(0, |ty| self.graph().number(ty, Field::Size))).into()
    }

    fn narrowed(&self, bits: u64, size: u64) -> Option<u64> {
        let bits = if (1..64).contains(&size) { bits & ((1 << size) - 1) } else { bits };
        (bits <= u32::MAX.into() || self.module.target.has_all_integers).then_some(bits)
    }

    fn enumeration(&mut self, node: Node) -> Result<u32> {
        let graph = self.graph();
        let size = graph.number(node, Field::Size);
        let mut pairs = Words::new();
        for enumerator in graph.children(node, Field::Elements).take(MAX_ENUMERATORS) {
            let value = graph.get(enumerator, Field::Value).number();
            if let Some(bits) = value.and_then(|bits| self.narrowed(bits, size)) {
                pairs.extend([
                    self.constant(bits)?,
                    self.text(graph.text(enumerator, Field::Name))?,
                ]);
            }
        }
        // Even one that is only declared needs a size.
        let parts = [
            (Field::Size, Number(if size == 0 { 32 } else { size })),
            (Field::Elements, Ids(&pairs)),
        ];
        self.put(Instruction::TypeEnum, Some(node), &parts)
    }

    fn array(&mut self, node: Node) -> Result<u32> {
        let (graph, base) = (self.graph(), self.base_of(node));
        let is_validated = self.debug.dialect.is_validated();
        let mut element = self.any(base.into())?;
        let lanes = graph.children(node, Field::Elements).next().and_then(|it| length(graph, it));
        let has_scalars = !is_validated || base.is_some_and(|base| graph.kind(base) == Kind::Basic);
        if let Some(lanes @ 1..) = lanes.filter(|_| graph.has(node, flags::VECTOR) && has_scalars) {
            // A long vector is an array of vectors with one lane.
            let is_long = is_validated && lanes > MAX_LANES;
            let parts = [
                (Field::Type, Id(element)),
                (Field::Count, Number(if is_long { 1 } else { lanes })),
            ];
            element = self.put(Instruction::TypeVector, None, &parts)?;
            if !is_long {
                return Ok(element);
            }
        }
        if self.debug.is_200() {
            let is_dynamic = [Field::Data, Field::Associated, Field::Allocated, Field::Rank]
                .iter()
                .any(|&it| graph.get(node, it) != Datum::None);
            return self.put(
                if is_dynamic { Instruction::TypeArrayDynamic } else { Instruction::TypeArray },
                Some(node),
                &[],
            );
        }
        // An array whose data is elsewhere would be read from its descriptor.
        if graph.get(node, Field::Data) != Datum::None {
            return self.put(
                Instruction::TypeBasic,
                Some(node),
                &[(Field::Name, Text("dynamic array"))],
            );
        }
        // llvm-spirv takes half of all counts for lower bounds, so each dimension is an array.
        let dimensions = graph.children(node, Field::Elements).map(Some);
        for dimension in
            dimensions.rev().chain(graph.list(node, Field::Elements).is_empty().then_some(None))
        {
            let count = self.count(dimension)?;
            element = self.put(
                Instruction::TypeArray,
                None,
                &[(Field::Type, Id(element)), (Field::Elements, Id(count))],
            )?;
        }
        Ok(element)
    }

    fn count(&mut self, dimension: Option<Node>) -> Result<u32> {
        let graph = self.graph();
        let variable =
            dimension.and_then(|it| graph.node(it, Field::Count)).filter(|&it| self.can_count(it));
        if let Some(id @ 1..) = variable.map(|variable| self.debug.progress[variable].reference()) {
            return Ok(id);
        }
        // spirv-val looks only at the low word, and allows zero only in the non-semantic dialects.
        let length =
            dimension.and_then(|it| length(graph, it)).filter(|&length| length as u32 != 0);
        self.constant(length.unwrap_or(if self.debug.dialect.is_non_semantic() {
            0
        } else {
            UNKNOWN
        }))
    }

    /// Whether a variable can give the length of an array, outside version 200.
    pub(super) fn can_count(&self, variable: Node) -> bool {
        let graph = self.graph();
        let is_unsigned = |ty| {
            graph.number(ty, Field::Encoding) == encoding::UNSIGNED
                && matches!(graph.number(ty, Field::Size), 32 | 64)
        };
        graph.node(variable, Field::Type).is_some_and(is_unsigned)
    }

    pub(super) fn subrange(&mut self, node: Node) -> Result<u32> {
        let mut parts = Vec::new();
        for &(field, bound) in self.graph().fields(node) {
            if let Datum::Number(number) = bound {
                parts.push((field, Id(self.sized_constant(number, true)?)));
            }
        }
        self.put(Instruction::TypeSubrange, Some(node), &parts)
    }
}

/// The length of a dimension, if it is constant. Bounds alone start at 1, as in Fortran.
fn length(graph: &Graph, dimension: Node) -> Option<u64> {
    let bound = |field| graph.get(dimension, field);
    let from_bounds = || {
        let lower =
            if bound(Field::Lower) == Datum::None { 1 } else { bound(Field::Lower).number()? };
        Some(bound(Field::Upper).number()?.wrapping_sub(lower).wrapping_add(1))
    };
    bound(Field::Count).number().or_else(from_bounds).filter(|&length| length as i64 >= 0)
}
