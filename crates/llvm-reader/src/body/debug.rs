//! The location of each instruction, and the debug records before it.

use super::Body;
use rspv_ir::debug::Debug;
use rspv_ir::{OperandList, Value, operands};
use rspv_llvm::debug::Record;
use rspv_llvm::{self as llvm, ValueKind};

impl<'a> Body<'_, 'a> {
    #[inline]
    pub(super) fn read_debug_site(&mut self, instruction: llvm::Value<'a>) {
        if self.reader.has_debug_info() {
            let site = instruction.debug_site();
            let location = site.location;
            for record in site {
                self.read_record(record);
            }
            self.site.location = location.map(|it| self.reader.location(it)).into();
        }
    }

    fn read_record(&mut self, record: Record<'a>) -> Option<()> {
        let variable = self.reader.debug_node(record.variable?);
        let expression = self.reader.debug_node(record.expression?);
        self.site.location = self.reader.location(record.location?).into();
        let mut operands = OperandList::from_slice(&operands![variable, expression]);
        operands.extend(record.operand.and_then(|value| self.described(value)).map(Into::into));
        self.append(if record.is_address { Debug::Declare } else { Debug::Value }, None, &operands);
        Some(())
    }

    /// The value of a record, if that takes no code, no new variable and no extension.
    fn described(&mut self, source: llvm::Value<'a>) -> Option<Value> {
        match source.kind() {
            ValueKind::Instruction | ValueKind::Argument => {
                self.scratch.locals.get(&source).copied()
            }
            ValueKind::Variable => self.reader.constants.get(&source).copied(),
            _ if is_plain(source, 0) => self.reader.constant(source).ok(),
            _ => None,
        }
    }
}

/// Whether a constant is small and names no global.
fn is_plain(constant: llvm::Value<'_>, depth: u32) -> bool {
    const MAX_DEPTH: u32 = 6;
    match constant.kind() {
        ValueKind::Int | ValueKind::Float | ValueKind::Null | ValueKind::Data => true,
        ValueKind::Undef | ValueKind::Poison => true,
        ValueKind::Aggregate | ValueKind::Expression => {
            depth < MAX_DEPTH && constant.operands().all(|part| is_plain(part, depth + 1))
        }
        _ => false,
    }
}
