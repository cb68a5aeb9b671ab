//! The location of each instruction, and the debug records before it.

use super::Body;
use rspv_ir::debug::Debug;
use rspv_ir::{OperandList, Value, operands};
use rspv_llvm::{self as llvm, DebugRecord, ValueKind};

impl<'a> Body<'_, 'a> {
    #[inline]
    pub(super) fn read_debug_site(&mut self, instruction: llvm::Value<'a>) {
        if self.reader.has_debug_info() {
            instruction.debug_records().for_each(|record| self.read_record(record));
            self.site.location = instruction.place().map(|it| self.reader.location(it)).into();
        }
    }

    fn read_record(&mut self, record: &DebugRecord) {
        let llvm = self.reader.llvm;
        let variable = self.reader.debug_node(llvm.view(record.variable));
        let expression = self.reader.debug_node(llvm.view(record.expression));
        self.site.location = self.reader.location(record.place).into();
        let mut operands = OperandList::from_slice(&operands![variable, expression]);
        if let [only] = record.values[..] {
            operands.extend(self.described(llvm.view(only)).map(Into::into));
        }
        self.append(if record.is_address { Debug::Declare } else { Debug::Value }, None, &operands);
    }

    /// The value of a record, if that takes no code, no new variable and no extension.
    fn described(&mut self, source: llvm::Value<'a>) -> Option<Value> {
        match source.kind() {
            ValueKind::Instruction | ValueKind::Argument => {
                *self.scratch.locals.get(source.id().position().checked_sub(self.first_local)?)?
            }
            ValueKind::Variable => self.reader.known_constant(source),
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
