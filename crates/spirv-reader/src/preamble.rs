//! What a module says of itself: version, extensions, entry points, modes and source.

use crate::reader::Reader;
use rspv_ir::stream::{Header, RawInst, decode_string, instructions, string_words};
use rspv_ir::{
    AddressingModel, Capability, EntryPoint, Error, ErrorKind, ExecutionMode, ExecutionModel,
    Extension, Func, MemoryModel, Mode, Op, Operand, OperandList, Operands, Position, Result,
    ReverseOptions, SourceLanguage, Target, Version,
};

/// Refuses a module whose version or extensions are unknown, or are refused by `options`. Says
/// whether it declares any extension.
pub fn check_preamble(words: &[u32], options: &ReverseOptions) -> Result<bool> {
    check_header(Header::read(words)?, options.max_version)?;
    let (mut has_extensions, mut is_shader) = (false, false);
    for inst in instructions(words) {
        let inst = inst?;
        match inst.op {
            Op::Capability => {
                is_shader |=
                    inst.operands.iter().any(|&it| Capability(it).implies(Capability::Shader))
            }
            Op::Extension => {
                let checked = check_extension(&decode_string(inst.operands), is_shader, options);
                checked.map_err(|error| error.at(|| Position::Word(inst.offset)))?;
                has_extensions = true;
            }
            Op::MemoryModel => break,
            _ => {}
        }
    }
    Ok(has_extensions)
}

fn check_header(header: Header, max_version: Version) -> Result<()> {
    let (word, version) = (header.version, Version::from_word(header.version));
    let describe = |version: Version| format!("{version} ({})", version.to_word());
    if version.to_word() != word || !(Version::V1_0..=Version::V1_6).contains(&version) {
        return Err(Error::invalid(format!(
            "unsupported SPIR-V version number 'unknown ({word})'. Range of supported/known SPIR-V versions is {} - {}",
            describe(Version::V1_0),
            describe(Version::V1_6)
        )));
    }
    if version > max_version {
        return Err(Error::invalid(format!(
            "incorrect SPIR-V version number {} - it conflicts with maximum allowed version which is set to {}",
            describe(version),
            describe(max_version)
        )));
    }
    if header.schema != 0 {
        return Err(Error::invalid("unsupported instruction schema"));
    }
    Ok(())
}

fn check_extension(name: &str, is_shader: bool, options: &ReverseOptions) -> Result<()> {
    match Extension::from_name(name) {
        None if is_shader => {
            Err(Error::unsupported(format!("The extension {name} is not supported.")))
        }
        None => Err(Error::invalid(format!("input SPIR-V module uses unknown extension '{name}'"))),
        Some(extension) if options.refused_extensions.contains(extension) => {
            Err(Error::invalid(format!(
                "input SPIR-V module uses extension '{name}' which were disabled by --spirv-ext option"
            )))
        }
        Some(_) => Ok(()),
    }
}

impl Reader<'_> {
    /// Takes in an instruction that uses no id, and says whether it was one.
    pub fn declaration(&mut self, inst: &RawInst<'_>) -> Result<bool> {
        let text = || decode_string(inst.operands);
        let module = &mut self.module;
        match (inst.op, inst.operands) {
            (Op::Capability, &[capability]) => module.capabilities.push(Capability(capability)),
            (Op::Extension, _) => Extension::from_name(&text())
                .into_iter()
                .for_each(|known| module.extensions.insert(known)),
            (Op::MemoryModel, &[addressing, memory]) => {
                (module.addressing, module.memory_model) =
                    (AddressingModel(addressing), MemoryModel(memory));
                if module.addressing.info().is_none() {
                    return Err(ErrorKind::UnknownAddressingModel(addressing).into());
                }
                if module.memory_model.info().is_none() {
                    return Err(ErrorKind::UnknownMemoryModel(memory).into());
                }
                module.target = Target::of(module.addressing, module.memory_model);
                self.has_memory_model = true;
            }
            (Op::SourceExtension, _) => {
                let name = module.symbol(&text());
                module.source.extensions.push(name);
            }
            (Op::ModuleProcessed, _) => {
                let process = module.symbol(&text());
                module.source.processes.push(process);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes in an entry point, an execution mode or the source, once all globals are known.
    pub fn description(&mut self, inst: &RawInst<'_>) -> Result<()> {
        if inst.op == Op::EntryPoint {
            return self.entry_point(inst);
        }
        let mut operands = OperandList::new();
        self.operands(inst, &mut operands)?;
        match inst.op {
            Op::ExecutionMode | Op::ExecutionModeId => {
                let (func, kind) =
                    (self.entry_function(operands[0])?, ExecutionMode(operands.word(1)?));
                self.module.modes.push(Mode { func, kind, operands: operands[2..].into() });
            }
            _ if self.module.source.language.is_none() => self.source(inst, &operands)?,
            _ => {}
        }
        Ok(())
    }

    /// Producers leave stale ids in the interface. It only repeats what the code uses, so they are skipped.
    fn entry_point(&mut self, inst: &RawInst<'_>) -> Result<()> {
        let &[model, func, ref rest @ ..] = inst.operands else {
            return Err(Error::invalid("OpEntryPoint has too few operands"));
        };
        let func = self.id(func).and_then(|func| self.entry_function(func))?;
        let name = self.module.symbol(&decode_string(rest));
        let variables = rest.iter().skip(string_words(rest).unwrap_or(rest.len()));
        let interface = variables.filter_map(|&id| self.ids.meaning(id).value()).collect();
        self.module.entry_points.push(EntryPoint {
            model: ExecutionModel(model),
            func,
            name,
            interface,
        });
        Ok(())
    }

    fn entry_function(&self, operand: Operand) -> Result<Func> {
        let func = operand.value().and_then(|value| self.module.as_func(value));
        func.ok_or_else(|| Error::invalid("an entry point is not a function"))
    }

    fn source(&mut self, inst: &RawInst<'_>, operands: &[Operand]) -> Result<()> {
        let file = operands.get(2).and_then(|file| file.global());
        self.module.source.language = Some((SourceLanguage(operands.word(0)?), operands.word(1)?));
        self.module.source.file =
            file.and_then(|file| self.module.globals.operands(file).first()?.text());
        if let Ok(first) = operands.text(3) {
            let mut text = self.module.text(first).to_owned();
            text.extend(
                self.continuations(inst, Op::SourceContinued)
                    .map(|more| decode_string(more.operands)),
            );
            self.module.source.text = Some(self.module.symbol(&text));
        }
        Ok(())
    }
}
