//! Makes a node of each debug instruction, and undoes the stand-ins that show at once.
//!
//! A node of the kind `Unknown` stands for its [`Field::Entity`], if it has one.

use super::operands::Spelt;
use crate::reader::Reader;
use rspv_ir::debug::dialect::{
    CHECKSUM_PREFIXES, Instruction, Remark, decode_language, decode_operation,
};
use rspv_ir::debug::dwarf::{language, op, tag};
use rspv_ir::debug::{Datum, Field, Graph, Kind, Node, Operation, Place, flags};
use rspv_ir::stream::RawInst;
use rspv_ir::{DebugDialect, Result};

const REFERENCES: u64 = flags::LVALUE_REFERENCE | flags::RVALUE_REFERENCE;

/// LLVM describes a vector or a matrix as an array with these flags.
fn as_array(graph: &mut Graph, node: Node, flags: u64) {
    let bounds = [(Field::Count, graph.get(node, Field::Count)), (Field::Lower, 0.into())];
    let lanes = graph.add(Kind::Subrange, &bounds);
    let lanes = graph.add_list([lanes]);
    graph.set(node, Field::Elements, lanes);
    graph.set(node, Field::Flags, flags);
}

/// SPIR-V marks a reference with a flag among `bits`, and LLVM with a tag.
fn as_reference(graph: &mut Graph, node: Node, bits: u64) {
    let is_lvalue = bits & flags::LVALUE_REFERENCE != 0;
    graph.set(node, Field::Tag, if is_lvalue { tag::REFERENCE } else { tag::RVALUE_REFERENCE });
    graph.set(node, Field::Flags, bits & !REFERENCES);
}

impl Reader<'_> {
    /// Takes in `inst` if it describes a node.
    pub fn debug_node(&mut self, inst: &RawInst<'_>) -> Result<()> {
        if let Some(it) = self.spelt(inst) {
            self.read_node(it);
        }
        Ok(())
    }

    pub(super) fn read_node(&mut self, it: Spelt<'_>) {
        let Some(node) = self.node(it.id) else { return };
        let it = self.as_specified(it);
        let fields = self.debug_fields(it);
        self.module.debug.graph.fill(node, it.instruction.describes().0, &fields);
        self.adjust(it, node);
        self.debug.previous = Some(node);
    }

    /// Recognises where llvm-spirv departs from the specifications.
    fn as_specified<'i>(&self, it: Spelt<'i>) -> Spelt<'i> {
        use Instruction::{
            ImportedEntity, TypeTemplateParameterPack as Pack,
            TypeTemplateTemplateParameter as Template,
        };
        match (it.instruction, it.words) {
            (Pack | Template, &[_, second, ..]) => Spelt {
                instruction: if self.string(second).is_some() { Template } else { Pack },
                ..it
            },
            (ImportedEntity, [_, _, _, _, _, _, _, _]) if !it.dialect.is_non_semantic() => {
                Spelt { dialect: DebugDialect::Legacy, ..it }
            }
            _ => it,
        }
    }

    fn adjust(&mut self, it: Spelt<'_>, node: Node) {
        let graph = &mut self.module.debug.graph;
        let bits = graph.number(node, Field::Flags);
        match it.instruction {
            Instruction::Source => self.debug_source(it, node),
            Instruction::SourceContinued => {
                if let Some((_, text)) = &mut self.debug.text {
                    text.push_str(graph.text(node, Field::Text));
                }
            }
            Instruction::CompilationUnit => self.unit(node),
            Instruction::Expression => self.expression(it, node),
            Instruction::InlinedAt => self.inlined_at(node),
            Instruction::MacroDef | Instruction::MacroUndef => self.read_macro(it, node),
            Instruction::Typedef => self.remark(it, node),
            Instruction::TypeArray => self.dimensions(it, node),
            Instruction::TypeVector => as_array(graph, node, flags::VECTOR),
            Instruction::TypeMatrix => as_array(graph, node, 0),
            Instruction::TypeBasic if graph.number(node, Field::Encoding) == 0 => {
                let name = (Field::Name, graph.get(node, Field::Name));
                graph.fill(node, Kind::Basic, &[(Field::Tag, tag::UNSPECIFIED.into()), name]);
            }
            Instruction::TypePointer if bits & REFERENCES != 0 => as_reference(graph, node, bits),
            Instruction::LexicalBlock if it.words.len() > 4 => {
                let kept = [Field::Name, Field::Scope, Field::Flags];
                graph.fill(node, Kind::Namespace, &kept.map(|it| (it, graph.get(node, it))));
            }
            Instruction::LexicalBlockDiscriminator => self.discriminator(node),
            Instruction::FunctionDeclaration => {
                graph.set(node, Field::Flags, bits & !flags::DEFINITION)
            }
            Instruction::Function if bits & flags::FORWARD != 0 => {
                graph.set(node, Field::Flags, bits & !(flags::FORWARD | flags::DEFINITION))
            }
            Instruction::Function => graph.set(node, Field::Flags, bits | flags::DEFINITION),
            Instruction::TypeTemplate
            | Instruction::FunctionDefinition
            | Instruction::EntryPoint
            | Instruction::BuildIdentifier
            | Instruction::StoragePath => self.debug.additions.push((it.instruction, node)),
            _ => {}
        }
    }

    fn unit(&mut self, node: Node) {
        let debug = &mut self.module.debug;
        let code = debug.graph.number(node, Field::Language);
        let known = decode_language(code as u32);
        debug.graph.set(node, Field::Language, known.unwrap_or(language::OPENCL));
        debug.graph.set(node, Field::LanguageLiteral, known.is_none().then_some(code));
        debug.dwarf_version =
            debug.dwarf_version.max(debug.graph.number(node, Field::Count) as u32);
        debug.units.push(node);
    }

    /// All sources with one path are one file. In version 200 a checksum may precede the text.
    fn debug_source(&mut self, it: Spelt<'_>, node: Node) {
        self.finish_source();
        let file = it.words.first().and_then(|&path| self.file_named(path));
        self.module.debug.graph.fill(node, Kind::Unknown, &[(Field::Entity, file.into())]);
        let Some(file) = file else { return };
        let mut text = it.words.get(1);
        if let &[_, kind, checksum, ref rest @ ..] = it.words {
            let checksum = self.string(checksum).unwrap_or_default().to_owned();
            self.set_checksum(file, self.debug_constant(kind).unwrap_or(0) as usize, &checksum);
            text = rest.first();
        }
        self.debug.text = text.and_then(|&text| Some((file, self.string(text)?.to_owned())));
    }

    /// Gives the latest source's text to its file, and the checksum that it may end in.
    pub(super) fn finish_source(&mut self) {
        let Some((file, whole)) = self.debug.text.take() else {
            return;
        };
        let mut text = whole.as_str();
        for (kind, prefix) in CHECKSUM_PREFIXES.iter().enumerate() {
            if let Some((rest, checksum)) = text.rsplit_once(prefix)
                && self.set_checksum(file, kind, checksum)
            {
                text = rest;
            }
        }
        let graph = &mut self.module.debug.graph;
        if !text.is_empty() {
            let text = graph.add_text(text);
            graph.set(file, Field::Text, text);
        }
    }

    /// Returns whether it is a checksum of that kind.
    fn set_checksum(&mut self, file: Node, kind: usize, checksum: &str) -> bool {
        const DIGITS: [usize; 3] = [32, 40, 64];
        let is_one = DIGITS.get(kind) == Some(&checksum.len())
            && checksum.bytes().all(|digit| digit.is_ascii_hexdigit());
        if is_one {
            let graph = &mut self.module.debug.graph;
            let checksum = graph.add_text(checksum);
            graph.set(file, Field::Checksum, checksum);
            graph.set(file, Field::ChecksumKind, kind as u64);
        }
        is_one
    }

    /// An operation that is not understood becomes number 0, which no consumer evaluates.
    fn expression(&mut self, it: Spelt<'_>, node: Node) {
        let steps: Vec<_> = it
            .words
            .iter()
            .map(|&id| self.operation(id).unwrap_or(Operation::new(0, [])))
            .collect();
        let graph = &mut self.module.debug.graph;
        let elements = graph.add_operations(steps);
        graph.set(node, Field::Elements, elements);
    }

    fn operation(&self, id: u32) -> Option<Operation> {
        let it = self.spelt_at(id).filter(|it| it.instruction == Instruction::Operation)?;
        let numbers: Option<Vec<_>> =
            it.words.iter().map(|&word| self.debug_number(it.dialect, word)).collect();
        let (&code, operands) = numbers.as_deref()?.split_first()?;
        let step = Operation::new(decode_operation(code as u32)?, operands.iter().copied());
        let is_wide = |&word: &u32| {
            it.dialect.is_non_semantic()
                && self.definition(word).is_some_and(|it| it.operands.len() > 1)
        };
        match step.code {
            _ if step.operands().len() != operands.len() => None,
            code @ op::LIT0..=op::LIT31 if code != op::LIT0 => {
                Some(Operation::new(op::CONSTU, [code - op::LIT0]))
            }
            code if step.is_signed() && !it.words.iter().any(is_wide) => {
                Some(Operation::new(code, operands.iter().map(|&bits| bits as i32 as u64)))
            }
            _ => Some(step),
        }
    }

    /// The call around it comes earlier, so these chains have no cycle.
    fn inlined_at(&mut self, node: Node) {
        let debug = &mut self.module.debug;
        let outer =
            debug.graph.node(node, Field::Entity).and_then(|outer| self.debug.calls.get(&outer));
        let place = Place {
            line: debug.graph.number(node, Field::Line) as u32,
            column: debug.graph.number(node, Field::Column) as u32,
            scope: debug.graph.node(node, Field::Scope).into(),
            inlined_at: outer.copied().into(),
        };
        self.debug.calls.insert(node, debug.places.push(place));
    }

    /// A discriminator that directly follows a block at the top of a file is the whole of that block.
    fn discriminator(&mut self, node: Node) {
        let graph = &mut self.module.debug.graph;
        let is_stand_in = |block| {
            graph.kind(block) == Kind::Block
                && graph.number(block, Field::Line) == 1
                && graph.number(block, Field::Column) == 0
        };
        if let Some(block) = graph
            .node(node, Field::Scope)
            .filter(|&block| Some(block) == self.debug.previous && is_stand_in(block))
        {
            let fields = [(Field::Scope, block), (Field::File, node), (Field::Discriminator, node)];
            graph.fill(
                block,
                Kind::BlockFile,
                &fields.map(|(field, from)| (field, graph.get(from, field))),
            );
            graph.fill(node, Kind::Unknown, &[(Field::Entity, block.into())]);
        }
    }

    /// Applies a typedef that is a [`Remark`] to the instruction before it.
    fn remark(&mut self, it: Spelt<'_>, node: Node) {
        let base = it
            .words
            .get(1)
            .and_then(|&base| self.spelt_at(base))
            .filter(|base| base.instruction == Instruction::TypeBasic);
        let name = base.and_then(|base| self.string(*base.words.first()?));
        let remark = Remark::ALL.into_iter().find(|remark| Some(remark.name()) == name);
        let Some((remark, subject)) = remark.zip(self.debug.previous) else {
            return;
        };
        let graph = &mut self.module.debug.graph;
        let mut fields =
            [Field::Name, Field::File, Field::Line, Field::Scope, Field::Tag, Field::Type]
                .map(|field| (field, graph.get(node, field)));
        if remark == Remark::Alias {
            if !graph.kind(subject).is_type() && graph.kind(subject) != Kind::Unknown {
                return;
            }
            let original = graph.fields(subject).to_vec();
            fields[5].1 = graph.add(graph.kind(subject), &original).into();
            graph.fill(subject, Kind::Derived, &fields);
            return graph.fill(node, Kind::Unknown, &[(Field::Entity, subject.into())]);
        }
        fields[4].1 = if remark == Remark::ImportedModule {
            tag::IMPORTED_MODULE
        } else {
            tag::IMPORTED_DECLARATION
        }
        .into();
        fields[5] = (Field::Entity, subject.into());
        graph.fill(node, Kind::Import, &fields);
    }

    /// Makes subranges of an array's counts. llvm-spirv follows them with as many lower bounds.
    fn dimensions(&mut self, it: Spelt<'_>, node: Node) {
        let instruction_of = |&id: &u32| self.spelt_at(id).map(|it| it.instruction);
        let operands = it.words.get(1..).unwrap_or_default();
        if operands.first().and_then(instruction_of) == Some(Instruction::TypeSubrange) {
            return;
        }
        let is_none = |id: &u32| instruction_of(id) == Some(Instruction::InfoNone);
        let has_bounds = operands.len() % 2 == 0
            && (self.module.is_from_translator() || operands.last().is_some_and(is_none));
        let known: Vec<_> = operands.iter().map(|id| !is_none(id)).collect();
        let graph = &mut self.module.debug.graph;
        let items = graph.list(node, Field::Elements).iter().zip(known);
        let items: Vec<_> =
            items.map(|(&item, is_known)| if is_known { item } else { Datum::None }).collect();
        let (counts, bounds) = items.split_at(items.len() >> usize::from(has_bounds));
        let subrange = |(index, &count): (usize, &Datum)| {
            let lower = bounds.get(index).copied().unwrap_or_default();
            let extent = match (count, lower) {
                (Datum::None | Datum::Number(0), _) => (Field::Count, u64::MAX.into()),
                (Datum::Node(_), Datum::Node(_) | Datum::Number(1..)) => (Field::Upper, count),
                _ => (Field::Count, count),
            };
            graph.add(Kind::Subrange, &[extent, (Field::Lower, lower)])
        };
        let subranges: Vec<_> = counts.iter().enumerate().map(subrange).collect();
        let subranges = graph.add_list(subranges);
        graph.set(node, Field::Elements, subranges);
    }
}
