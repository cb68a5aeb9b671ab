//! What a SPIR-V module declares before its code.

use std::fmt;

use rspv_ir::stream::{self, Header};
use rspv_ir::{
    AddressingModel, Capability, Decoration, MemoryModel, NumberType, NumberTypes, Op, Result,
    Version,
};

use crate::pipeline::Pipeline;
use crate::spec_constants::SpecConstant;

/// What a SPIR-V module declares. It displays as `--spirv-print-report` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The version in its header.
    pub version: Version,
    /// The operands of its `OpMemoryModel`, if it has one.
    pub models: Option<(AddressingModel, MemoryModel)>,
    /// Its capabilities.
    pub capabilities: Vec<Capability>,
    /// Its extensions, known or not.
    pub extensions: Vec<String>,
    /// The sets of extended instructions that it imports.
    pub instruction_sets: Vec<String>,
    /// The specialisation constants that a caller can set.
    pub spec_constants: Vec<SpecConstant>,
}

impl Report {
    /// Looks at SPIR-V in any form, as far as its first function.
    pub fn of(spirv: &[u8]) -> Result<Report> {
        Report::of_words(&Pipeline::plain(&mut ()).decode(spirv)?)
    }

    pub(crate) fn of_words(words: &[u32]) -> Result<Report> {
        let mut report = Report {
            version: Version::from_word(Header::read(words)?.version),
            models: None,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            instruction_sets: Vec::new(),
            spec_constants: Vec::new(),
        };
        let (mut spec_ids, mut types) = (std::collections::HashMap::new(), NumberTypes::default());
        for inst in stream::instructions(words) {
            let inst = inst?;
            types.observe(&inst);
            match (inst.op, inst.operands) {
                (Op::Function, _) => break,
                (Op::Capability, &[number]) => report.capabilities.push(Capability(number)),
                (Op::Extension, name) => report.extensions.push(stream::decode_string(name)),
                (Op::ExtInstImport, name) => {
                    report.instruction_sets.push(stream::decode_string(name))
                }
                (Op::MemoryModel, &[addressing, memory]) => {
                    report.models = Some((AddressingModel(addressing), MemoryModel(memory)))
                }
                (Op::Decorate, &[target, kind, id]) if kind == Decoration::SpecId.0 => {
                    _ = spec_ids.insert(target, id)
                }
                (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                    let id = inst.result.and_then(|result| spec_ids.get(&result));
                    let number = inst.ty.and_then(|ty| types.of(ty));
                    report.spec_constants.extend(id.map(|&id| spec_constant(id, number)));
                }
                _ => {}
            }
        }
        Ok(report)
    }
}

/// What is no number is a boolean.
fn spec_constant(id: u32, number: Option<NumberType>) -> SpecConstant {
    match number {
        Some(NumberType::Float(format)) => {
            SpecConstant { id, is_float: true, bits: format.sign_bit() + 1 }
        }
        Some(NumberType::Int { width, .. }) => SpecConstant { id, is_float: false, bits: width },
        None => SpecConstant { id, is_float: false, bits: 1 },
    }
}

/// Scripts parse this, so it is llvm-spirv's text.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "SPIR-V module report:\n Version: {}", self.version)?;
        if let Some((addressing, memory)) = self.models {
            writeln!(f, " Memory model: {memory:?}\n Addressing model: {addressing:?}")?;
        }
        let capabilities = self.capabilities.iter().map(|it| format!("{it:?}")).collect();
        let lists = [
            ("capabilities", "Capability", &capabilities),
            ("extensions", "Extension", &self.extensions),
            ("extended instruction sets", "Extended Instruction Set", &self.instruction_sets),
        ];
        lists.into_iter().try_for_each(|(heading, label, names)| {
            writeln!(f, " Number of {heading}: {}", names.len())?;
            names.iter().try_for_each(|name| writeln!(f, "  {label}: {name}"))
        })
    }
}
