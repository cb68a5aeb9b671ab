//! The instructions for scopes, functions, variables, templates and imports.

use super::operands::Argument::{self, Absent, Id, Ids, Number, Text};
use super::operands::Words;
use crate::sections::Section;
use crate::writer::Writer;
use rspv_ir::debug::dialect::{ADDRESS_INFIX, Instruction, PACK_SUFFIX, Remark, TEMPLATE_PREFIX};
use rspv_ir::debug::dwarf::{op, tag};
use rspv_ir::debug::{Datum, Field, Kind, Node, flags, operations};
use rspv_ir::{DebugDialect, Op, Result};

impl<'m> Writer<'m> {
    /// Writes a node whose parts have been written, and gives its id, or 0 if it has no form.
    pub(super) fn write_node(&mut self, node: Node) -> Result<u32> {
        let graph = self.graph();
        match graph.kind(node) {
            Kind::Basic | Kind::Derived | Kind::Composite | Kind::Signature | Kind::String => {
                self.debug_type(node)
            }
            Kind::Subrange if self.debug.is_200() => self.subrange(node),
            Kind::Local => self.put(Instruction::LocalVariable, Some(node), &[]),
            Kind::Global => self.global_variable(node),
            Kind::Function => self.debug_function(node, self.is_declared_only(node)),
            Kind::Block => self.put(Instruction::LexicalBlock, Some(node), &[]),
            Kind::BlockFile => self.block_file(node),
            Kind::Module if self.debug.is_200() => self.put(Instruction::Module, Some(node), &[]),
            Kind::Module if self.debug.has_intel_modules => {
                self.put(Instruction::ModuleINTEL, Some(node), &[])
            }
            Kind::Namespace | Kind::Module => self.put(
                Instruction::LexicalBlock,
                Some(node),
                &[
                    (Field::Name, Text(graph.text(node, Field::Name))),
                    (Field::Flags, Number(graph.number(node, Field::Flags))),
                ],
            ),
            Kind::Import => self.import_entity(node),
            Kind::Expression => self.whole_expression(node),
            _ => Ok(0),
        }
    }

    /// Whether the instruction for `node` refers to `part`, which one of its fields holds.
    pub(super) fn names_part(&self, node: Node, part: Node) -> bool {
        let graph = self.graph();
        match graph.kind(node) {
            Kind::Subrange | Kind::String | Kind::Composite => {
                self.debug.is_200()
                    || graph.node(node, Field::Count) == Some(part) && self.can_count(part)
            }
            _ => true,
        }
    }

    /// The flags of a member or method. SPIR-V has no default access, so that is spelt out.
    pub(super) fn flags_with_access(&self, node: Node) -> u64 {
        let graph = self.graph();
        let record = graph
            .node(node, Field::Scope)
            .filter(|&scope| graph.is_record(scope) && !graph.has(node, flags::PUBLIC));
        let access = record.map(|record| {
            if graph.tag(record) == tag::CLASS { flags::PRIVATE } else { flags::PUBLIC }
        });
        graph.number(node, Field::Flags) | access.unwrap_or(0)
    }

    /// Whether a function becomes a `DebugFunctionDeclaration`. That cannot be a template, so a
    /// template's declaration is a `DebugFunction` unless a definition refers to it.
    fn is_declared_only(&self, function: Node) -> bool {
        let graph = self.graph();
        !graph.has(function, flags::DEFINITION)
            && (graph.list(function, Field::Templates).is_empty()
                || self.debug.completed.contains(function))
    }

    fn debug_function(&mut self, node: Node, is_declared_only: bool) -> Result<u32> {
        let graph = self.graph();
        let mut bits = self.flags_with_access(node);
        if is_declared_only {
            bits &= !flags::DEFINITION;
        } else if bits & flags::DEFINITION == 0 {
            bits |= flags::FORWARD;
        }
        let signature =
            match graph.node(node, Field::Type).map(|ty| self.debug.progress[ty].reference()) {
                Some(id @ 1..) => id,
                _ => self.signature(None)?,
            };
        let declaration =
            graph.node(node, Field::Declaration).filter(|&it| self.is_declared_only(it));
        let parts = [
            (Field::Flags, Number(bits)),
            (Field::Type, Id(signature)),
            (Field::Declaration, self.if_written(declaration)),
        ];
        if is_declared_only {
            return self.put(Instruction::FunctionDeclaration, Some(node), &parts);
        }
        let words = self.spell(self.debug.dialect, Instruction::Function, Some(node), &parts)?;
        let id = self.put_words(Instruction::Function, 0, &words)?;
        // Asking for the function's id now would change the order of the functions.
        let slot = Instruction::Function
            .slots(self.debug.dialect)
            .position(|slot| slot.field == Field::Value);
        if let Some((slot, func)) = slot.zip(self.debug.described[node]) {
            let position = self.sections[Section::Extended].len() - words.len() + slot;
            self.debug.function_operands.push((position, func));
        }
        Ok(id)
    }

    fn if_written(&self, node: Option<Node>) -> Argument<'m, 'static> {
        node.map(|node| self.debug.progress[node].reference())
            .filter(|&id| id != 0)
            .map_or(Absent, Id)
    }

    fn global_variable(&mut self, node: Node) -> Result<u32> {
        let graph = self.graph();
        let value = match (graph.get(node, Field::Value), graph.node(node, Field::Expression)) {
            (Datum::Global(global), _)
                if self.debug.dialect.is_validated()
                    && self.module.globals.op(global) != Op::Variable =>
            {
                Datum::None
            }
            (_, Some(expression)) if self.debug.is_200() => {
                self.node(expression).map(|_| expression.into())?
            }
            (_, Some(expression)) => match operations(graph, expression)[..] {
                [push, end] if [push.code, end.code] == [op::CONSTU, op::STACK_VALUE] => {
                    self.bits_of(node, push.operands()[0])
                }
                _ => Datum::None,
            },
            (value, None) => value,
        };
        let declaration = graph.node(node, Field::Declaration).filter(|&it| graph.is_member(it));
        let parts = [
            (Field::Value, Id(self.any(value)?)),
            (Field::Declaration, self.if_written(declaration)),
        ];
        self.put(Instruction::GlobalVariable, Some(node), &parts)
    }

    /// spirv-val takes no discriminator for a scope, so it marks a block at the top of its file.
    fn block_file(&mut self, node: Node) -> Result<u32> {
        if !self.debug.dialect.is_validated() {
            return self.put(Instruction::LexicalBlockDiscriminator, Some(node), &[]);
        }
        let source = self.source_at(self.graph().node(node, Field::File), 1, 0)?;
        let block = self.put(
            Instruction::LexicalBlock,
            Some(node),
            &[(Field::File, Id(source)), (Field::Line, Number(1))],
        )?;
        self.put(Instruction::LexicalBlockDiscriminator, Some(node), &[(Field::Scope, Id(block))])?;
        Ok(block)
    }

    pub(super) fn takes_template(&self, node: Node) -> bool {
        let is_declared_only =
            self.graph().kind(node) == Kind::Function && self.is_declared_only(node);
        self.graph().get(node, Field::Templates) != Datum::None && !is_declared_only
    }

    /// The specification and llvm-spirv give packs and template arguments each other's numbers,
    /// and spirv-val refuses packs and addresses. So all are plain parameters with telling names.
    pub(super) fn template(&mut self, node: Node) -> Result<()> {
        let graph = self.graph();
        let mut parameters = Words::new();
        for parameter in graph.children(node, Field::Templates) {
            let name = graph.text(parameter, Field::Name);
            if graph.tag(parameter) != tag::PARAMETER_PACK {
                parameters.push(self.template_parameter(name, Some(parameter))?);
                continue;
            }
            let name = format!("{name}{PACK_SUFFIX}");
            let is_empty = graph.list(parameter, Field::Elements).is_empty();
            for element in
                graph.children(parameter, Field::Elements).map(Some).chain(is_empty.then_some(None))
            {
                parameters.push(self.template_parameter(&name, element)?);
            }
        }
        let parts = [
            (Field::Entity, Id(self.debug.progress[node].id)),
            (Field::Elements, Ids(&parameters)),
        ];
        self.put(Instruction::TypeTemplate, None, &parts).map(drop)
    }

    fn template_parameter(&mut self, name: &str, node: Option<Node>) -> Result<u32> {
        let graph = self.graph();
        let mut name = name.to_owned();
        let mut parts = [(Field::Name, Absent), (Field::Value, Absent), (Field::Tag, Absent)];
        let value = node.map_or(Datum::None, |node| graph.get(node, Field::Value));
        let constant =
            node.zip(value.number()).and_then(|(node, bits)| self.bits_of(node, bits).number());
        match (node.map(|node| graph.tag(node)), constant) {
            (_, Some(bits)) => parts[1].1 = Number(bits),
            (Some(tag::VALUE_PARAMETER), None) => {
                let symbol = if let Datum::Global(global) = value {
                    self.module.name_of(global)
                } else {
                    None
                };
                name.extend([ADDRESS_INFIX, symbol.unwrap_or_default()]);
            }
            (Some(tag::TEMPLATE_PARAMETER), _) => {
                let template = self.text(format!("{TEMPLATE_PREFIX}{}", graph.string(value)))?;
                parts[2] = (Field::Type, Id(self.unspecified(template)?));
            }
            _ => {}
        }
        parts[0].1 = Id(self.text(name)?);
        self.put(Instruction::TypeTemplateParameter, node, &parts)
    }

    /// In `OpenCL.DebugInfo.100`, llvm-spirv expects one operand more than the specification and
    /// spirv-val allow, and crashes without it. There an import is a remark.
    fn import_entity(&mut self, node: Node) -> Result<u32> {
        let graph = self.graph();
        let is_for_intel = self.debug.has_intel_modules && !self.debug.dialect.is_non_semantic();
        let layout = if is_for_intel { DebugDialect::Legacy } else { self.debug.dialect };
        if layout != DebugDialect::OpenCl100 {
            let typedef =
                graph.node(node, Field::Entity).map(|entity| self.debug.progress[entity].remark);
            let entity = typedef.filter(|&id| id != 0).map(|id| (Field::Entity, Id(id)));
            let words =
                self.spell(layout, Instruction::ImportedEntity, Some(node), entity.as_slice())?;
            return self.put_words(Instruction::ImportedEntity, 0, &words);
        }
        let Some(entity) = graph.node(node, Field::Entity) else {
            return Ok(0);
        };
        let remark = if graph.tag(node) == tag::IMPORTED_MODULE {
            Remark::ImportedModule
        } else {
            Remark::ImportedDeclaration
        };
        self.remark(remark, node, |writer| writer.copy(Some(entity))).map(|_| 0)
    }

    /// Writes the instruction that `subject` makes, and then a remark with the name and place of
    /// `node`. Gives the id of the first.
    pub(super) fn remark(
        &mut self,
        remark: Remark,
        node: Node,
        subject: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        if self.debug.remarks[remark as usize] == 0 {
            let name = self.text(remark.name())?;
            self.debug.remarks[remark as usize] = self.unspecified(name)?;
        }
        let base = Id(self.debug.remarks[remark as usize]);
        let words = self.spell(
            self.debug.dialect,
            Instruction::Typedef,
            Some(node),
            &[(Field::Type, base)],
        )?;
        let id = subject(self)?;
        if id != 0 {
            self.debug.progress[node].remark = self.put_words(Instruction::Typedef, 0, &words)?;
        }
        Ok(id)
    }

    /// Writes one more instruction that means what that of `node` does, or that declares it.
    pub(super) fn copy(&mut self, node: Option<Node>) -> Result<u32> {
        let graph = self.graph();
        let Some(node) = node else {
            return self.put_words(Instruction::InfoNone, 0, &[]);
        };
        match graph.kind(node) {
            Kind::Function => self.debug_function(node, true),
            Kind::Global => {
                let bits = Number(graph.number(node, Field::Flags) & !flags::DEFINITION);
                self.put(
                    Instruction::GlobalVariable,
                    Some(node),
                    &[(Field::Flags, bits), (Field::Value, Absent), (Field::Declaration, Absent)],
                )
            }
            _ if graph.is_record(node) => match self.if_written(Some(node)) {
                Absent => Ok(0),
                record => self.put(Instruction::TypeTemplate, None, &[(Field::Entity, record)]),
            },
            Kind::Namespace | Kind::Module => self.write_node(node),
            kind if kind.is_type() && !graph.is_member(node) => self.write_node(node),
            _ => Ok(0),
        }
    }
}
