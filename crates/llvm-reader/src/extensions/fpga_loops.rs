//! `SPV_INTEL_fpga_loop_controls`. The SPIR-V writer leaves out the controls that are not allowed.

use crate::body::Body;
use crate::body::loops::Controls;
use crate::header::number;
use rspv_ir::{Extension, Inst, LoopControl, Op, Operand, OperandList, Value, fpga};
use rspv_llvm::Metadata;

impl<'a> Body<'_, 'a> {
    /// Notes that the access chain `inst` is in the index group `node`, or in each that it lists.
    pub(crate) fn note_index_groups(&mut self, inst: Inst, node: Metadata<'a>) {
        let listed = node.operands().flatten();
        for group in listed.chain((node.operands().len() == 0).then_some(node)) {
            self.index_groups.entry(group).or_default().push(inst);
        }
    }

    pub(crate) fn fpga_loop_controls(&self, hints: Metadata<'a>) -> Controls {
        let mut controls = Controls::new();
        if !self.reader.may_choose(Extension::SPV_INTEL_fpga_loop_controls) {
            return controls;
        }
        let (mut counts, mut arrays) = ([None; 3], OperandList::new());
        for hint in hints.operands().flatten().filter(|&hint| hint != hints) {
            // llvm-spirv wraps the hint to coalesce in one more node.
            let hint = hint.operand(0).filter(|inner| inner.is_node()).unwrap_or(hint);
            let name = hint.operand(0).and_then(Metadata::as_text).unwrap_or_default();
            if let Some(&(_, control)) = fpga::LOOP_HINTS.iter().find(|row| row.0 == name) {
                let parameter =
                    (control != LoopControl::NoFusionINTEL).then(|| number(hint, 1).unwrap_or(0));
                controls.push((control, parameter.into_iter().map(Operand::Word).collect()));
            } else if let Some(index) = fpga::LOOP_COUNTS.iter().position(|&known| known == name) {
                counts[index] = hint.operand(1).and_then(Metadata::as_u64);
            } else if name == fpga::COALESCE_ALL {
                controls.push((LoopControl::LoopCoalesceINTEL, [Operand::Word(0)][..].into()));
            } else if name == fpga::PARALLEL_INDICES {
                self.push_independent_arrays(hint, &mut arrays);
            }
        }
        if counts != [None; 3] {
            let halves = |count: Option<u64>| {
                [0, 32].map(|shift| Operand::Word((count.unwrap_or(u64::MAX) >> shift) as u32))
            };
            controls
                .push((LoopControl::LoopCountINTEL, counts.into_iter().flat_map(halves).collect()));
        }
        if !arrays.is_empty() {
            arrays.insert(0, Operand::Word(arrays.len() as u32 / 2));
            controls.push((LoopControl::DependencyArrayINTEL, arrays));
        }
        controls
    }

    /// Appends each array that the groups of `hint` index, with the hint's safe length.
    fn push_independent_arrays(&self, hint: Metadata<'a>, pairs: &mut OperandList) {
        let safe_length = number(hint, hint.operands().len() - 1).unwrap_or(0);
        for accesses in hint.operands().flatten().filter_map(|group| self.index_groups.get(&group))
        {
            let mut arrays: Vec<Value> =
                accesses.iter().filter_map(|&access| self.array_of(access)).collect();
            arrays.sort_unstable();
            arrays.dedup();
            pairs.extend(
                arrays.into_iter().flat_map(|array| [array.into(), Operand::Word(safe_length)]),
            );
        }
    }

    /// The base of an access chain or, if that was loaded, where it was loaded from.
    fn array_of(&self, access: Inst) -> Option<Value> {
        let base = self.func.insts.operands(access).iter().find_map(|operand| operand.value())?;
        match self.func.definition(&self.reader.module, base) {
            (Op::Load, [pointer, ..]) => pointer.value(),
            _ => Some(base),
        }
    }
}
