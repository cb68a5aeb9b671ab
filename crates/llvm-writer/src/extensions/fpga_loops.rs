//! `SPV_INTEL_fpga_loop_controls` as loop hints.

use rspv_ir::{self as ir, Block, Cfg, Inst, LoopControl, Op, OpExt, Operand, Operands, fpga};
use rspv_llvm::{MetadataId, Opcode, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Result, Writer};

/// An array: a pointer, or one member of what a pointer points to, however often that is computed.
type Array = (ir::Value, Option<u64>);

/// The index groups of a function's access chains.
#[derive(Default)]
pub(crate) struct IndexGroups {
    cfg: Option<Cfg>,
    groups: FxHashMap<Inst, Vec<MetadataId>>,
}

impl<'a> Writer<'a> {
    /// The hints for one control of the loop at `header`, if it is of this extension.
    pub(crate) fn fpga_loop_hints(
        &mut self,
        header: Block,
        control: LoopControl,
        parameters: &[Operand],
    ) -> Result<Vec<MetadataId>> {
        let hint = match (control, parameters) {
            (LoopControl::DependencyArrayINTEL, [_, pairs @ ..]) => {
                return self.independent_arrays(header, pairs);
            }
            (LoopControl::LoopCountINTEL, _) => return self.loop_counts(parameters),
            (LoopControl::LoopCoalesceINTEL, [Operand::Word(0)]) => {
                let inner = self.texts_node([fpga::COALESCE_ALL]);
                Some(self.llvm.node(&[inner]))
            }
            _ => {
                let name = fpga::LOOP_HINTS
                    .iter()
                    .find(|row| row.1 == control)
                    .map(|row| self.llvm.metadata_text(row.0));
                name.map(|name| self.operands_node(&[name], parameters)).transpose()?
            }
        };
        Ok(hint.into_iter().collect())
    }

    fn loop_counts(&mut self, halves: &[Operand]) -> Result<Vec<MetadataId>> {
        let mut hints = Vec::new();
        for (name, halves) in fpga::LOOP_COUNTS.into_iter().zip(halves.chunks(2)) {
            let count = u64::from(halves.word(1)?) << 32 | u64::from(halves.word(0)?);
            if count.cast_signed() >= 0 {
                let parts = [self.llvm.metadata_text(name), self.llvm.metadata_int(64, count)?];
                hints.push(self.llvm.node(&parts));
            }
        }
        Ok(hints)
    }

    /// Gives each array an index group, and makes one hint of the groups of each safe length.
    fn independent_arrays(&mut self, header: Block, pairs: &[Operand]) -> Result<Vec<MetadataId>> {
        let mut groups: FxHashMap<Array, MetadataId> = FxHashMap::default();
        let mut by_length = std::collections::BTreeMap::<u32, Vec<MetadataId>>::new();
        for pair in pairs.chunks(2) {
            let (array, length) = (self.array(pair.value(0)?), pair.word(1)?);
            groups.entry(array).or_insert_with(|| {
                let group = self.llvm.distinct_node(&[], false);
                by_length.entry(length).or_default().push(group);
                group
            });
        }
        let body = self.body.ir;
        for inst in self.loop_blocks(header).into_iter().flat_map(|block| &body.blocks[block].insts)
        {
            let group = self.indexed_array(*inst).and_then(|array| groups.get(&array));
            if let Some(&group) = group {
                self.body.index_groups.groups.entry(*inst).or_default().push(group);
            }
        }
        let hint = |(length, mut parts): (u32, Vec<_>)| {
            parts.insert(0, self.llvm.metadata_text(fpga::PARALLEL_INDICES));
            parts.extend((length > 0).then(|| self.metadata_word(length)).transpose()?);
            Ok(self.llvm.node(&parts))
        };
        by_length.into_iter().map(hint).collect()
    }

    /// The blocks from which a later branch leads back to `header`.
    fn loop_blocks(&mut self, header: Block) -> FxHashSet<Block> {
        let body = self.body.ir;
        let cfg = self.body.index_groups.cfg.get_or_insert_with(|| Cfg::new(body));
        let mut blocks = FxHashSet::from_iter([header]);
        let mut pending = cfg.predecessors(header).to_vec();
        pending
            .retain(|&block| self.body.blocks[block].expand() >= self.body.blocks[header].expand());
        while let Some(block) = pending.pop() {
            if blocks.insert(block) {
                pending.extend(cfg.predecessors(block));
            }
        }
        blocks
    }

    /// What defines `value`, through casts. Their chain is short, or is a loop in dead code.
    fn uncast(&self, mut value: ir::Value) -> (ir::Value, Op, &'a [Operand]) {
        for _ in 0..ir::limits::NESTING.most {
            match self.body.ir.definition(self.ir, value) {
                (Op::Bitcast, &[Operand::Value(source)]) => value = source,
                (op, operands) => return (value, op, operands),
            }
        }
        (value, Op::Bitcast, &[])
    }

    fn array(&self, pointer: ir::Value) -> Array {
        let (pointer, op, operands) = self.uncast(pointer);
        let mut values =
            operands.iter().filter_map(|operand| operand.value()).filter(|_| op.is_access_chain());
        match (values.next(), values.next_back().and_then(|index| self.ir.int_value(index))) {
            (Some(base), member @ Some(_)) => (self.uncast(base).0, member),
            _ => (pointer, None),
        }
    }

    /// The array that `inst` indexes, directly or through a pointer that is stored there.
    fn indexed_array(&self, inst: Inst) -> Option<Array> {
        let insts = &self.body.ir.insts;
        let base = insts.operands(inst).iter().find_map(|operand| operand.value());
        Some(match self.uncast(base.filter(|_| insts.op(inst).is_access_chain())?) {
            (_, Op::Load, &[Operand::Value(place), ..]) => self.array(place),
            (base, ..) => self.array(base),
        })
    }

    /// Comes after the body, for a loop's accesses follow its controls.
    pub(crate) fn attach_index_groups(&mut self) {
        for (inst, groups) in std::mem::take(&mut self.body.index_groups.groups) {
            let is_access =
                |&value: &ValueId| self.llvm.view(value).opcode() == Some(Opcode::GetElementPtr);
            if let Some(access) = self.body.values[inst].expand().filter(is_access) {
                let node = if let &[only] = &groups[..] { only } else { self.llvm.node(&groups) };
                self.llvm.attach(access, fpga::INDEX_GROUP, node);
            }
        }
    }
}
