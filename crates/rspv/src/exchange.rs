//! Turns words into an `rspirv::dr::Module`.
//!
//! rspirv's own loader refuses much that is valid outside functions, such as debug info and untyped
//! variables. This one uses its parser, and sorts the instructions into sections itself.

use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Block, Function, Instruction, Module, ModuleHeader};
use rspirv::spirv::Op;
use rspv_ir::{Error, Result};

pub(crate) fn to_rspirv(words: &[u32]) -> Result<Module> {
    let mut sorter = Sorter(Module::new());
    rspirv::binary::parse_words(words, &mut sorter).map_err(|error| {
        Error::unsupported(format!("rspirv cannot hold this module, though words can: {error}"))
    })?;
    Ok(sorter.0)
}

struct Sorter(Module);

impl Sorter {
    fn section(&mut self, op: Op) -> &mut Vec<Instruction> {
        let module = &mut self.0;
        match op {
            Op::Capability => &mut module.capabilities,
            Op::Extension => &mut module.extensions,
            Op::ExtInstImport => &mut module.ext_inst_imports,
            Op::EntryPoint => &mut module.entry_points,
            Op::ExecutionMode | Op::ExecutionModeId => &mut module.execution_modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => {
                &mut module.debug_string_source
            }
            Op::Name | Op::MemberName => &mut module.debug_names,
            Op::ModuleProcessed => &mut module.debug_module_processed,
            _ if op.is_annotation() => &mut module.annotations,
            _ => &mut module.types_global_values,
        }
    }
}

impl Consumer for Sorter {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.0.header = Some(header);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, inst: Instruction) -> ParseAction {
        let open = self.0.functions.last_mut().filter(|function| function.end.is_none());
        match (inst.class.opcode, open) {
            (Op::MemoryModel, _) => self.0.memory_model = Some(inst),
            (Op::Function, _) => {
                self.0.functions.push(Function { def: Some(inst), ..Function::new() })
            }
            (Op::FunctionEnd, Some(function)) => function.end = Some(inst),
            (Op::Label, Some(function)) => {
                function.blocks.push(Block { label: Some(inst), instructions: Vec::new() })
            }
            (_, Some(function)) => match function.blocks.last_mut() {
                Some(block) => block.instructions.push(inst),
                None => function.parameters.push(inst),
            },
            (op, None) => self.section(op).push(inst),
        }
        ParseAction::Continue
    }
}
