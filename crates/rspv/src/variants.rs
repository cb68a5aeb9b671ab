//! Picks one device's variants out of a module that uses `SPV_INTEL_function_variants`.
//!
//! Such a module has no form in LLVM IR, so this works on its words, before they are read.

use std::collections::{HashMap, HashSet};

use rspv_ir::stream::{self, Header, RawInst};
use rspv_ir::{Capability, Decoration, Error, Extension, Op, Position, Result};

/// The device to pick function variants for. What is left out matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    /// The category of its architecture.
    pub category: Option<u32>,
    /// The family of its architecture.
    pub family: Option<u32>,
    /// Its architecture.
    pub architecture: Option<u32>,
    /// Its instruction set.
    pub target: Option<u32>,
    /// The features of that set that it has.
    pub features: Option<Vec<u32>>,
    /// The SPIR-V capabilities that it has.
    pub capabilities: Option<Vec<u32>>,
}

impl Device {
    /// The value of a constant that asks about the device.
    fn answer(&self, inst: &RawInst<'_>) -> Option<bool> {
        let is = |own: Option<u32>, wanted| own.is_none_or(|own| own == wanted);
        let has = |own: &Option<Vec<u32>>, wanted: &[u32]| {
            own.as_ref().is_none_or(|own| wanted.iter().all(|one| own.contains(one)))
        };
        match (inst.op, inst.operands) {
            (Op::SpecConstantTargetINTEL, &[target, ref features @ ..]) => {
                Some(is(self.target, target) && has(&self.features, features))
            }
            (Op::SpecConstantArchitectureINTEL, &[category, family, relation, other]) => {
                let related =
                    self.architecture.map_or(Some(true), |own| relate(Op(relation), own, other))?;
                Some(is(self.category, category) && is(self.family, family) && related)
            }
            (Op::SpecConstantCapabilitiesINTEL, wanted) => Some(has(&self.capabilities, wanted)),
            _ => None,
        }
    }
}

fn relate(op: Op, left: u32, right: u32) -> Option<bool> {
    Some(match op {
        Op::IEqual | Op::LogicalEqual => left == right,
        Op::INotEqual | Op::LogicalNotEqual => left != right,
        Op::ULessThan => left < right,
        Op::ULessThanEqual => left <= right,
        Op::UGreaterThan => left > right,
        Op::UGreaterThanEqual => left >= right,
        Op::LogicalAnd => left & right != 0,
        Op::LogicalOr => left | right != 0,
        _ => return None,
    })
}

/// `words` with only what `device` gets. `values` sets specialisation constants by their `SpecId`.
pub(crate) fn select(
    words: &[u32],
    device: &Device,
    values: &HashMap<u32, u64>,
) -> Result<Vec<u32>> {
    let mut selected = Header::read(words)?.words().to_vec();
    let insts = stream::instructions(words).collect::<Result<Vec<_>, _>>()?;
    let mut selection = Selection::default();
    selection.evaluate(&insts, device, values);
    selection.reject(&insts)?;
    for inst in selection.keep(&insts) {
        selection
            .write(inst, &mut selected)
            .map_err(|error| error.at(|| Position::Word(inst.offset)))?;
    }
    Ok(selected)
}

#[derive(Default)]
struct Selection {
    /// The value of each boolean and 32-bit constant that a condition can be made of.
    values: HashMap<u32, u32>,
    /// The constants that depend on the device, and so become plain ones.
    folded: HashSet<u32>,
    /// The ids that the device does not get.
    removed: HashSet<u32>,
}

impl Selection {
    fn evaluate(&mut self, insts: &[RawInst<'_>], device: &Device, values: &HashMap<u32, u64>) {
        let given = |(id, number): (u32, &[u32])| Some((id, *values.get(number.first()?)? as u32));
        let mut set: HashMap<_, _> =
            decorations(insts, Decoration::SpecId).filter_map(given).collect();
        for inst in insts {
            let Some(id) = inst.result else { continue };
            let answer = device.answer(inst);
            if let Some(value) =
                answer.map(u32::from).or(set.remove(&id)).or_else(|| self.compute(inst))
            {
                self.values.insert(id, value);
                let is_derived = inst.op == Op::SpecConstantOp
                    && inst.operands.iter().skip(1).any(|used| self.folded.contains(used));
                if answer.is_some() || is_derived {
                    self.folded.insert(id);
                }
            }
        }
    }

    fn compute(&self, inst: &RawInst<'_>) -> Option<u32> {
        let value = |id| self.values.get(&id).copied();
        match (inst.op, inst.operands) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::SpecConstantFalse, _) => Some(0),
            (Op::Constant | Op::SpecConstant, &[word]) => Some(word),
            (Op::SpecConstantOp, &[op, only]) if Op(op) == Op::LogicalNot => {
                Some((value(only)? == 0).into())
            }
            (Op::SpecConstantOp, &[op, left, right]) => {
                relate(Op(op), value(left)?, value(right)?).map(u32::from)
            }
            _ => None,
        }
    }

    fn holds(&self, condition: u32) -> Result<bool> {
        let value = self.values.get(&condition).map(|&value| value != 0);
        value.ok_or_else(|| Error::unsupported(format!("The condition %{condition} of a function variant is not made of comparisons and logic on constants")))
    }

    /// Notes the ids whose condition is false. Where a device that is described in part matches
    /// several variants, the first counts and the others are noted too.
    fn reject(&mut self, insts: &[RawInst<'_>]) -> Result<()> {
        let mut matching = HashSet::new();
        for (id, rest) in decorations(insts, Decoration::ConditionalINTEL) {
            let set = if self.holds(rest.first().copied().unwrap_or_default())? {
                &mut matching
            } else {
                &mut self.removed
            };
            set.insert(id);
        }
        let mut linked = HashSet::new();
        for (id, name) in decorations(insts, Decoration::LinkageAttributes) {
            if matching.contains(&id) && !linked.insert(name) {
                self.removed.insert(id);
            }
        }
        for copy in insts.iter().filter(|inst| inst.op == Op::ConditionalCopyObjectINTEL) {
            let chosen = self.choose(copy.operands).unwrap_or_default();
            let objects = copy.operands.iter().skip(1).step_by(2);
            self.removed.extend(objects.filter(|id| matching.contains(id) && !chosen.contains(id)));
        }
        Ok(())
    }

    /// All but the rejected instructions and functions, and what annotates them.
    fn keep<'i, 'w>(&mut self, insts: &'i [RawInst<'w>]) -> Vec<&'i RawInst<'w>> {
        let mut kept = Vec::new();
        let mut in_removed_function = false;
        for inst in insts {
            let is_removed =
                in_removed_function || inst.result.is_some_and(|id| self.removed.contains(&id));
            if is_removed {
                self.removed.extend(inst.result);
            } else {
                kept.push(inst);
            }
            in_removed_function = is_removed
                && (inst.op == Op::Function || in_removed_function && inst.op != Op::FunctionEnd);
        }
        kept.retain(|inst| !self.annotates_removed(inst) && !is_of_the_extension(inst));
        kept
    }

    fn annotates_removed(&self, inst: &RawInst<'_>) -> bool {
        use rspv_ir::Class::{Annotation, Debug, ModeSetting};
        let has_target = matches!(inst.info.class, Annotation | Debug | ModeSetting)
            && inst
                .info
                .operands()
                .first()
                .is_some_and(|first| first.kind == rspv_ir::OperandKind::IdRef);
        (has_target || inst.op == Op::TypeForwardPointer)
            && inst.operands.first().is_some_and(|id| self.removed.contains(id))
    }

    /// Writes `inst`, or the plain form of a conditional one.
    fn write(&self, inst: &RawInst<'_>, out: &mut Vec<u32>) -> Result<()> {
        let folded = inst.result.filter(|id| self.folded.contains(id));
        let (op, operands) = match (plain_form(inst.op), inst.operands, folded) {
            (.., Some(id)) if self.holds(id)? => (Op::ConstantTrue, &[][..]),
            (.., Some(_)) => (Op::ConstantFalse, &[][..]),
            (Some(Op::CopyObject), pairs, _) => (Op::CopyObject, self.choose(pairs)?),
            (Some(_), &[condition, ..], _) if !self.holds(condition)? => return Ok(()),
            (Some(plain), [_, rest @ ..], _) => (plain, rest),
            _ => (inst.op, inst.operands),
        };
        let words = inst.ty.iter().chain(&inst.result).chain(operands);
        out.push((words.clone().count() as u32 + 1) << 16 | u32::from(op.number()));
        out.extend(words);
        Ok(())
    }

    /// The object that goes with the first true condition.
    fn choose<'w>(&self, pairs: &'w [u32]) -> Result<&'w [u32]> {
        for pair in pairs.chunks_exact(2) {
            if self.holds(pair[0])? {
                return Ok(&pair[1..]);
            }
        }
        Err(Error::unsupported("No function variant matches the device"))
    }
}

/// The target and parameters of each `kind` decoration.
fn decorations<'w>(
    insts: &[RawInst<'w>],
    kind: Decoration,
) -> impl Iterator<Item = (u32, &'w [u32])> {
    insts.iter().filter_map(move |inst| match (inst.op, inst.operands) {
        (Op::Decorate | Op::DecorateId, [id, found, rest @ ..]) if *found == kind.0 => {
            Some((*id, rest))
        }
        _ => None,
    })
}

fn plain_form(op: Op) -> Option<Op> {
    match op {
        Op::ConditionalCapabilityINTEL => Some(Op::Capability),
        Op::ConditionalExtensionINTEL => Some(Op::Extension),
        Op::ConditionalEntryPointINTEL => Some(Op::EntryPoint),
        Op::ConditionalCopyObjectINTEL => Some(Op::CopyObject),
        _ => None,
    }
}

fn is_of_the_extension(inst: &RawInst<'_>) -> bool {
    match (inst.op, inst.operands) {
        (Op::Capability, &[number]) => {
            matches!(
                Capability(number),
                Capability::FunctionVariantsINTEL | Capability::SpecConditionalINTEL
            )
        }
        (Op::Extension, name) => {
            stream::decode_string(name) == Extension::SPV_INTEL_function_variants.name()
        }
        (Op::Decorate | Op::DecorateId, &[_, kind, ..]) => {
            Decoration(kind) == Decoration::ConditionalINTEL
        }
        _ => false,
    }
}
