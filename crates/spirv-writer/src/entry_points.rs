//! Entry points, with the variables that each uses, and their execution modes.

use crate::functions::put;
use crate::sections::Section;
use crate::writer::Writer;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::stream::encode_string;
use rspv_ir::{EntryPoint, ExecutionModel, Global, Mode, Op, Result, StorageClass, Version};

impl Writer<'_> {
    pub fn modes(&mut self) -> Result<()> {
        let mut modes = self.module.modes.iter();
        modes.try_for_each(|mode| {
            self.mode(mode)
                .map_err(|error| error.at(|| self.position_of(mode.func.0)))
        })
    }

    fn mode(&mut self, mode: &Mode) -> Result<()> {
        let has_ids = mode
            .operands
            .iter()
            .any(|operand| operand.global().is_some());
        let op = if has_ids {
            Op::ExecutionModeId
        } else {
            Op::ExecutionMode
        };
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
            entry
                .interface
                .iter()
                .try_for_each(|&variable| self.global(variable).map(drop))?;
        }
        let mut visited_by = SecondaryMap::new();
        for (number, entry) in (1..).zip(entry_points) {
            let mut words = vec![entry.model.0, self.global(entry.func.0)?];
            encode_string(self.module.text(entry.name), &mut words);
            words.extend(self.interface(entry, |global| {
                std::mem::replace(&mut visited_by[global], number) != number
            }));
            put(
                &mut self.sections[Section::EntryPoints],
                Op::EntryPoint,
                &words,
            )?;
        }
        Ok(())
    }

    /// The ids of the variables to list for `entry`. `is_new` is true once for each global.
    fn interface(
        &mut self,
        entry: &EntryPoint,
        mut is_new: impl FnMut(Global) -> bool,
    ) -> Vec<u32> {
        let globals = &self.module.globals;
        let lists_all = self.needs.version() >= Version::V1_4;
        let mut ids = Vec::new();
        let mut pending = entry.interface.clone();
        pending.push(entry.func.0);
        while let Some(global) = pending.pop() {
            let state = *self.globals.state(global);
            if !state.reaches_variable || !is_new(global) {
                continue;
            }
            let operands = globals.operands(global);
            pending.extend(operands.iter().filter_map(|operand| operand.global()));
            pending.extend(&self.locals.uses[global]);
            if matches!(globals.op(global), Op::Variable | Op::UntypedVariableKHR) {
                let class = operands
                    .first()
                    .and_then(|class| class.word())
                    .map(StorageClass);
                if lists_all || matches!(class, Some(StorageClass::Input | StorageClass::Output)) {
                    ids.push(state.id);
                }
            }
        }
        ids.sort_unstable();
        ids
    }
}
