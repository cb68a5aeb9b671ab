//! Entry points, with the variables that each uses, and their execution modes.

use crate::functions::put;
use crate::sections::Section;
use crate::writer::Writer;
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::stream::encode_string;
use rspv_ir::{EntryPoint, ExecutionModel, Global, Mode, Op, OpExt, Result, StorageClass, Version};

/// For each global, the globals through which it reaches all its variables. Functions and constants
/// that lead to few others are bypassed, so that entry points need not each walk a shared call graph.
type Shortcuts = SecondaryMap<Global, Option<Vec<Global>>>;

/// A global that leads to more than this many is not bypassed, which keeps the shortcuts small.
const MOST_BYPASSED: usize = 32;

impl Writer<'_> {
    pub fn modes(&mut self) -> Result<()> {
        let mut modes = self.module.modes.iter();
        modes.try_for_each(|mode| {
            self.mode(mode).map_err(|error| error.at(|| self.position_of(mode.func.0)))
        })
    }

    fn mode(&mut self, mode: &Mode) -> Result<()> {
        let has_ids = mode.operands.iter().any(|operand| operand.global().is_some());
        let op = if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        if let Some(parameters) = self.needs.mode(op, mode)? {
            let mut words = vec![self.global(mode.func.0)?, mode.kind.0];
            self.operands(&mut words, &parameters)?;
            put(&mut self.sections[Section::Modes], op, &words)?;
        }
        Ok(())
    }

    /// Comes last, for the version decides which variables are listed.
    pub fn entry_points(&mut self) -> Result<()> {
        let entry_points = &self.module.entry_points;
        for entry in entry_points {
            self.needs.enumerant(ExecutionModel::KIND, entry.model.0)?;
            entry.interface.iter().try_for_each(|&variable| self.global(variable).map(drop))?;
        }
        let shortcuts = self.shortcuts();
        let mut visited_by = SecondaryMap::new();
        for (number, entry) in (1..).zip(entry_points) {
            let mut words = vec![entry.model.0, self.global(entry.func.0)?];
            encode_string(self.module.text(entry.name), &mut words);
            words.extend(self.interface(entry, &shortcuts, |global| {
                std::mem::replace(&mut visited_by[global], number) != number
            }));
            put(&mut self.sections[Section::EntryPoints], Op::EntryPoint, &words)?;
        }
        Ok(())
    }

    /// What `global` names that may lead to a variable.
    fn named_by(&mut self, global: Global) -> Vec<Global> {
        let operands = self.module.globals.operands(global).iter();
        operands
            .filter_map(|operand| operand.global())
            .filter(|&part| self.globals.state(part).reaches_variable)
            .chain(self.locals.uses[global].iter().copied())
            .collect()
    }

    fn shortcuts(&mut self) -> Shortcuts {
        let (mut shortcuts, mut seen) = (Shortcuts::new(), EntitySet::new());
        let roots = self.module.entry_points.iter().flat_map(roots);
        let mut pending: Vec<(Global, Option<Vec<Global>>)> =
            roots.map(|root| (root, None)).collect();
        while let Some((global, named)) = pending.pop() {
            if let Some(named) = named {
                shortcuts[global] = Some(self.bypass(&named, &shortcuts));
            } else if seen.insert(global) {
                let named = self.named_by(global);
                pending.push((global, Some(named.clone())));
                pending.extend(named.into_iter().map(|part| (part, None)));
            }
        }
        shortcuts
    }

    fn bypass(&self, named: &[Global], shortcuts: &Shortcuts) -> Vec<Global> {
        let mut targets = Vec::new();
        for &part in named {
            match &shortcuts[part] {
                Some(beyond)
                    if beyond.len() <= MOST_BYPASSED
                        && !self.module.globals.op(part).is_variable() =>
                {
                    targets.extend(beyond)
                }
                _ => targets.push(part),
            }
        }
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// The ids of the variables to list for `entry`. `is_new` is true once for each global.
    fn interface(
        &mut self,
        entry: &EntryPoint,
        shortcuts: &Shortcuts,
        mut is_new: impl FnMut(Global) -> bool,
    ) -> Vec<u32> {
        let lists_all = self.needs.version() >= Version::V1_4;
        let mut ids = Vec::new();
        let mut pending: Vec<_> = roots(entry).collect();
        while let Some(global) = pending.pop() {
            if !is_new(global) {
                continue;
            }
            pending.extend(shortcuts[global].iter().flatten());
            if self.module.globals.op(global).is_variable() {
                let class = self.module.globals.operands(global).first();
                let class = class.and_then(|class| class.word()).map(StorageClass);
                if lists_all || matches!(class, Some(StorageClass::Input | StorageClass::Output)) {
                    ids.push(self.globals.state(global).id);
                }
            }
        }
        ids.sort_unstable();
        ids
    }
}

fn roots(entry: &EntryPoint) -> impl Iterator<Item = Global> {
    entry.interface.iter().copied().chain([entry.func.0])
}
