//! What `--spirv-print-report` prints. Scripts parse it, so it is llvm-spirv's text.

use std::fmt::Write;

use rspv_ir::stream::{self, Header};
use rspv_ir::{AddressingModel, Capability, MemoryModel, Op, Result, Version};

pub(crate) fn describe(words: &[u32]) -> Result<String> {
    let version = Version::from_word(Header::read(words)?.version);
    let mut report = format!("SPIR-V module report:\n Version: {version}\n");
    let (mut capabilities, mut extensions, mut sets) = (Vec::new(), Vec::new(), Vec::new());
    for inst in stream::instructions(words) {
        let inst = inst?;
        match (inst.op, inst.operands) {
            (Op::Capability, &[number]) => capabilities.push(format!("{:?}", Capability(number))),
            (Op::Extension, name) => extensions.push(stream::decode_string(name)),
            (Op::ExtInstImport, name) => sets.push(stream::decode_string(name)),
            (Op::MemoryModel, &[addressing, memory]) => {
                let (memory, addressing) = (MemoryModel(memory), AddressingModel(addressing));
                let _ = writeln!(
                    report,
                    " Memory model: {memory:?}\n Addressing model: {addressing:?}"
                );
            }
            _ => {}
        }
    }
    let lists = [
        ("capabilities", "Capability", capabilities),
        ("extensions", "Extension", extensions),
        ("extended instruction sets", "Extended Instruction Set", sets),
    ];
    for (heading, label, names) in lists {
        let _ = writeln!(report, " Number of {heading}: {}", names.len());
        report.extend(names.iter().map(|name| format!("  {label}: {name}\n")));
    }
    Ok(report)
}
