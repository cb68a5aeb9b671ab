//! The state of one module's writing, and the order of the steps.

use crate::functions::Locals;
use crate::globals::{Globals, is_specialised};
use crate::needs::Needs;
use crate::sections::{MAX_TEXT_BYTES, Section, Sections};
use rspv_ir::stream::{HEADER_WORDS, Header};
use rspv_ir::{
    AddressingModel, Capability, Error, ForwardOptions, Global, InstSet, MemoryModel, Module, Op,
    OpExt, Position, Result, Symbol,
};
use std::ops::Range;

/// The generator word of llvm-spirv 22. Readers take from it which conventions a module follows.
const GENERATOR: u32 = Module::TRANSLATOR << 16 | 14;

/// A function that has been written.
pub struct Written {
    pub id: u32,
    pub is_definition: bool,
    /// Its words in [`Writer::code`].
    pub words: Range<usize>,
}

pub struct Writer<'m> {
    pub module: &'m Module,
    pub needs: Needs<'m>,
    pub sections: Sections,
    pub globals: Globals,
    pub locals: Locals,
    pub debug: crate::debug::State<'m>,
    /// The words of all functions, in the order they were written.
    pub code: Vec<u32>,
    pub written: Vec<Written>,
    imports: Vec<(InstSet, u32)>,
    next_id: u32,
}

impl<'m> Writer<'m> {
    pub fn new(module: &'m Module, options: &ForwardOptions) -> Result<Self> {
        let instructions: usize = module.functions.values().map(|body| body.insts.len()).sum();
        Ok(Writer {
            module,
            needs: Needs::new(module, options)?,
            sections: Sections::default(),
            globals: Globals::new(module),
            locals: Locals::default(),
            debug: crate::debug::State::new(module, options),
            code: Vec::with_capacity(instructions * 5),
            written: Vec::with_capacity(module.functions.len()),
            imports: Vec::new(),
            next_id: 1,
        })
    }

    pub fn write(mut self) -> Result<Vec<u32>> {
        let module = self.module;
        self.memory_model()?;
        // Extended instructions describe the other roots and the functions, so they come last.
        // A specialisation constant is written where it is first used, like any constant.
        let can_wait = |root: Global| {
            let op = module.globals.op(root);
            op.set() != InstSet::Core || is_specialised(op)
        };
        self.roots(|root| !can_wait(root))?;
        self.start_debug_info()?;
        for definitions in [false, true] {
            for (&func, body) in
                module.functions.iter().filter(|(_, body)| body.is_declaration() != definitions)
            {
                self.function(func, body)?;
            }
        }
        self.finish_debug_info()?;
        self.roots(can_wait)?;
        self.source()?;
        self.modes()?;
        self.entry_points()?;
        self.needs.declare(&mut self.sections)?;
        Ok(self.join())
    }

    /// The first of `count` fresh ids.
    #[inline]
    pub fn new_ids(&mut self, count: usize) -> u32 {
        let first = self.next_id;
        self.next_id += count as u32;
        first
    }

    /// The id of an extended instruction set, which is imported on first use.
    pub fn import(&mut self, set: InstSet) -> Result<u32> {
        if let Some(&(_, id)) = self.imports.iter().find(|import| import.0 == set) {
            return Ok(id);
        }
        let name =
            set.import_name().ok_or_else(|| Error::invalid("an instruction set has no name"))?;
        self.needs.import(name)?;
        let id = self.new_ids(1);
        self.imports.push((set, id));
        self.sections.put(Section::Imports, Op::ExtInstImport, &[id], Some(name))?;
        Ok(id)
    }

    /// A new `OpString`.
    pub fn string(&mut self, text: &str) -> Result<u32> {
        let id = self.new_ids(1);
        self.sections.put(Section::Strings, Op::String, &[id], Some(text))?;
        Ok(id)
    }

    /// Where `global` is, for an error.
    pub fn position_of(&self, global: Global) -> Position {
        let name = self.module.name_of(global).unwrap_or(self.module.globals.op(global).describe());
        Position::Global(name.to_owned())
    }

    fn roots(&mut self, wanted: impl Fn(Global) -> bool) -> Result<()> {
        for &root in self.module.roots.iter().filter(|&&root| wanted(root)) {
            self.global(root).map_err(|error| error.at(|| self.position_of(root)))?;
        }
        Ok(())
    }

    fn memory_model(&mut self) -> Result<()> {
        let Module { addressing, memory_model, .. } = *self.module;
        self.needs.enumerant(MemoryModel::KIND, memory_model.0)?;
        self.needs.enumerant(AddressingModel::KIND, addressing.0)?;
        if self.module.entry_points.is_empty() {
            self.needs.capability(Capability::Linkage)?;
        }
        if self.module.target.maths == InstSet::OpenCl {
            self.import(InstSet::OpenCl)?;
        }
        self.sections.put(
            Section::MemoryModel,
            Op::MemoryModel,
            &[addressing.0, memory_model.0],
            None,
        )
    }

    fn source(&mut self) -> Result<()> {
        let module = self.module;
        let text_of = |symbol: Symbol| module.text(symbol);
        for &extension in &module.source.extensions {
            self.sections.put(
                Section::Source,
                Op::SourceExtension,
                &[],
                Some(text_of(extension)),
            )?;
        }
        if let Some((language, version)) = module.source.language {
            let mut words = vec![language.0, version];
            words.extend(module.source.file.map(|file| self.string(text_of(file))).transpose()?);
            let mut pieces = pieces(module.source.file.and(module.source.text).map_or("", text_of));
            self.sections.put(Section::Source, Op::Source, &words, pieces.next())?;
            pieces.try_for_each(|piece| {
                self.sections.put(Section::Source, Op::SourceContinued, &[], Some(piece))
            })?;
        }
        module.source.processes.iter().try_for_each(|&process| self.process(text_of(process)))
    }

    /// Writes an `OpModuleProcessed`, if the version may have one.
    pub fn process(&mut self, text: &str) -> Result<()> {
        if !self.needs.allows_op(Op::ModuleProcessed) {
            return Ok(());
        }
        self.needs.op(Op::ModuleProcessed)?;
        self.sections.put(Section::Processes, Op::ModuleProcessed, &[], Some(text))
    }

    fn join(mut self) -> Vec<u32> {
        self.written.sort_unstable_by_key(|function| (function.is_definition, function.id));
        let functions = self.written.iter().map(|function| &self.code[function.words.clone()]);
        let (before, after) = self.sections.around_functions();
        let parts = before.chain(functions).chain([after]);
        let generator =
            GENERATOR | if self.module.is_for_amd() { Module::AMD_GENERATOR_VERSION } else { 0 };
        let mut words =
            Vec::with_capacity(HEADER_WORDS + parts.clone().map(<[u32]>::len).sum::<usize>());
        words.extend(Header::new(self.needs.version(), generator, self.next_id).words());
        parts.for_each(|part| words.extend_from_slice(part));
        words
    }
}

/// `text` in pieces that each fit one instruction.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(MAX_TEXT_BYTES));
        (!piece.is_empty()).then_some(piece)
    })
}
