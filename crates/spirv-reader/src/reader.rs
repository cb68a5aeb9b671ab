//! The state of one module's reading, and the order of the steps.

use crate::annotations::Annotations;
use crate::ids::{Ids, Meaning};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::stream::{Header, RawInst, decode_string, instructions};
use rspv_ir::{
    AddressingModel, Error, ErrorKind, Function, Global, InstSet, MemoryModel, Module, Op, Origin,
    Position, Result, Version,
};
use std::ops::Range;

pub struct Reader<'w> {
    pub words: &'w [u32],
    pub module: Module,
    pub ids: Ids,
    pub annotations: Annotations,
    pub debug: crate::debug::State,
    /// How deeply each type or constant nests; zero while it is only a stand-in.
    pub depths: SecondaryMap<Global, u16>,
    /// How many definitions are being read ahead of their turn.
    pub lookahead: u32,
    pub has_memory_model: bool,
    pub has_read_globals: bool,
    /// The function that is being read, and its words. The range is empty outside functions.
    pub body: Function,
    pub body_words: Range<u32>,
}

/// The offsets of instructions, by the step that reads them.
#[derive(Default)]
struct Outline {
    globals: Vec<u32>,
    descriptions: Vec<u32>,
    /// The words of each function, and how many instructions they hold.
    functions: Vec<(Range<u32>, usize)>,
}

impl<'w> Reader<'w> {
    pub fn new(words: &'w [u32]) -> Result<Self> {
        let header = Header::read(words)?;
        let mut module = Module::new(Origin::Spirv, AddressingModel::Logical, MemoryModel::OpenCL);
        module.version = Some(Version::from_word(header.version));
        module.generator = header.generator;
        Ok(Reader {
            words,
            module,
            ids: Ids::new(header.bound, words.len())?,
            annotations: Annotations::default(),
            debug: crate::debug::State::default(),
            depths: SecondaryMap::new(),
            lookahead: 0,
            has_memory_model: false,
            has_read_globals: false,
            body: Function::default(),
            body_words: 0..0,
        })
    }

    pub fn read(mut self) -> Result<Module> {
        let outline = self.outline()?;
        if !self.has_memory_model {
            return Err(Error::invalid("it has no OpMemoryModel"));
        }
        let headers: Vec<u32> = outline.functions.iter().map(|(words, _)| words.start).collect();
        self.each(&outline.globals, Self::global)?;
        self.each(&headers, Self::global)?;
        self.has_read_globals = true;
        self.each(&outline.globals, Self::annotate_global)?;
        self.each(&headers, Self::annotate_global)?;
        self.each(&outline.descriptions, Self::description)?;
        self.each(&outline.globals, Self::debug_node)?;
        for (words, count) in outline.functions {
            self.function(words, count)?;
        }
        self.finish_debug_info();
        Ok(self.module)
    }

    fn each(
        &mut self,
        offsets: &[u32],
        step: fn(&mut Self, &RawInst<'w>) -> Result<()>,
    ) -> Result<()> {
        for &offset in offsets {
            step(self, &RawInst::at(self.words, offset)?)
                .map_err(|error| error.at(|| Position::Word(offset)))?;
        }
        Ok(())
    }

    /// The first pass: finds every definition and annotation.
    fn outline(&mut self) -> Result<Outline> {
        let mut outline = Outline::default();
        let mut open: Option<(u32, usize)> = None;
        for inst in instructions(self.words) {
            let inst = inst?;
            let here = |error: Error| error.at(|| Position::Word(inst.offset));
            if let Some(id) = inst.result {
                self.ids.declare(id, inst.offset).map_err(here)?;
            }
            match (inst.op, &mut open) {
                (Op::Function, None) => open = Some((inst.offset, 0)),
                (Op::Function, Some(_)) => {
                    return Err(here(Error::invalid("a function starts inside another")));
                }
                (Op::FunctionEnd, &mut Some((start, count))) => {
                    outline.functions.push((start..inst.offset, count));
                    open = None;
                }
                (_, Some((_, count))) => *count += 1,
                (_, None) => self.sort(&inst, &mut outline).map_err(here)?,
            }
        }
        match open {
            Some((start, _)) => {
                Err(Error::invalid("a function has no OpFunctionEnd").at(|| Position::Word(start)))
            }
            None => Ok(outline),
        }
    }

    /// Takes in an instruction outside functions, or leaves it for a later step.
    fn sort(&mut self, inst: &RawInst<'w>, outline: &mut Outline) -> Result<()> {
        if self.note_annotation(inst)? || self.declaration(inst)? {
            return Ok(());
        }
        match inst.op {
            Op::ExtInstImport => self.import(inst)?,
            Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId | Op::Source => {
                outline.descriptions.push(inst.offset);
            }
            Op::ConditionalCapabilityINTEL
            | Op::ConditionalExtensionINTEL
            | Op::ConditionalEntryPointINTEL => {
                return Err(Error::unsupported(
                    "a module with function variants must be specialised first",
                ));
            }
            // Any id may be used ahead of its definition, and an instruction reads its own continuations.
            Op::TypeForwardPointer
            | Op::SourceContinued
            | Op::TypeStructContinuedINTEL
            | Op::ConstantCompositeContinuedINTEL
            | Op::SpecConstantCompositeContinuedINTEL
            | Op::Line
            | Op::NoLine
            | Op::Nop => {}
            _ => outline.globals.push(inst.offset),
        }
        Ok(())
    }

    fn import(&mut self, inst: &RawInst<'_>) -> Result<()> {
        let name = decode_string(inst.operands);
        let meaning = match InstSet::from_import_name(&name) {
            Some(set) => Meaning::Set(set),
            None if name.starts_with("NonSemantic.") || name == "DebugInfo" => Meaning::IgnoredSet,
            None => {
                return Err(ErrorKind::UnknownInstructionSet(name).into());
            }
        };
        self.ids.set_meaning(inst.result.unwrap_or(0), meaning)
    }

    /// The instructions with the opcode `op` that directly follow `inst`.
    pub fn continuations(
        &self,
        inst: &RawInst<'_>,
        op: Op,
    ) -> impl Iterator<Item = RawInst<'w>> + use<'w> {
        let words = self.words;
        let after = move |end: u32| RawInst::at(words, end).ok().filter(|next| next.op == op);
        std::iter::successors(after(inst.end()), move |previous| after(previous.end()))
    }
}
