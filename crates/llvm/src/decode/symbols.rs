//! The records of the module itself: its target, and its functions, variables and aliases.

use std::collections::VecDeque;
use std::sync::Arc;

use rspv_ir::Result;

use super::Decoder;
use super::fields::{Fields, small};
use crate::fault::{damaged, ill_formed};
use crate::versions::codes::module;
use crate::{CallingConvention, Linkage, ValueId, ValueKind};

#[derive(Default)]
pub(super) struct Pending {
    sections: Vec<Arc<str>>,
    /// The functions whose bodies are still to come.
    pub bodies: VecDeque<ValueId>,
    /// Each symbol that has a target, with the number of that value.
    targets: Vec<(ValueId, u64)>,
    /// The bytes of all names so far. Names may overlap in their table.
    name_bytes: usize,
}

/// What the three kinds of symbol say in different places.
#[derive(Default)]
struct Common {
    linkage: u64,
    alignment: u64,
    section: u64,
    visibility: u64,
    thread_local: u64,
    unnamed_addr: u64,
    attributes: u64,
    is_dso_local: u64,
    /// One more than the number of a value.
    target: u64,
}

/// The fields of a record, and zeros for those that an older release lacks.
fn padded<const N: usize>(mut fields: Fields<'_>) -> [u64; N] {
    std::array::from_fn(|_| fields.or_zero())
}

impl Decoder<'_> {
    pub(super) fn read_module_record(&mut self, code: u32, fields: Fields<'_>) -> Result<()> {
        match code {
            module::TRIPLE => self.module.triple = fields.text(),
            module::SOURCE_NAME => self.module.source_name = fields.text(),
            module::DATA_LAYOUT => self.module.set_data_layout(&fields.text())?,
            module::SECTION => self.symbols.sections.push(fields.text().into()),
            module::VARIABLE => self.read_symbol(fields, Self::read_variable)?,
            module::FUNCTION => self.read_symbol(fields, Self::read_function)?,
            module::ALIAS => self.read_symbol(fields, Self::read_alias)?,
            module::IFUNC => self.read_symbol(fields, Self::read_ifunc)?,
            _ => {}
        }
        Ok(())
    }

    fn read_symbol(
        &mut self,
        mut fields: Fields<'_>,
        read: fn(&mut Self, Fields<'_>) -> Result<(ValueId, Common)>,
    ) -> Result<()> {
        let name = fields.array()?;
        let (symbol, common) = read(self, fields)?;
        self.push_value(symbol);
        self.name_symbol(symbol, name)?;
        self.describe_symbol(symbol, common)
    }

    fn read_variable(&mut self, mut fields: Fields<'_>) -> Result<(ValueId, Common)> {
        let [ty, bits, target, linkage, alignment, section] = fields.array()?;
        let [visibility, thread_local, unnamed_addr, is_external, _, _, attributes, is_dso_local] =
            padded(fields);
        let variable = self.module.variable(self.ty(ty)?, small(bits >> 2)?, "")?;
        let symbol = self.module.symbol_mut(variable)?;
        (symbol.is_constant, symbol.is_externally_initialised) = (bits & 1 != 0, is_external != 0);
        let common = Common {
            linkage,
            alignment,
            section,
            visibility,
            thread_local,
            unnamed_addr,
            attributes,
            is_dso_local,
            target,
        };
        Ok((variable, common))
    }

    fn read_function(&mut self, mut fields: Fields<'_>) -> Result<(ValueId, Common)> {
        let [ty, convention, is_declaration, linkage, attributes, alignment, section, visibility] =
            fields.array()?;
        let [_, unnamed_addr, _, _, _, _, target, is_dso_local] = padded(fields);
        let space =
            fields.rest.get(8).map_or(Ok(self.module.layout.program_space), |&it| small(it))?;
        let function = self.module.function(self.ty(ty)?, space, "")?;
        self.module.symbol_mut(function)?.convention =
            CallingConvention((convention & CallingConvention::MASK) as u32);
        self.symbols.bodies.extend((is_declaration == 0).then_some(function));
        let common = Common {
            linkage,
            alignment,
            section,
            visibility,
            thread_local: 0,
            unnamed_addr,
            attributes,
            is_dso_local,
            target,
        };
        Ok((function, common))
    }

    fn read_alias(&mut self, mut fields: Fields<'_>) -> Result<(ValueId, Common)> {
        let (alias, common) = self.read_indirect(ValueKind::Alias, &mut fields)?;
        let [_, thread_local, unnamed_addr, is_dso_local] = padded(fields);
        Ok((alias, Common { thread_local, unnamed_addr, is_dso_local, ..common }))
    }

    fn read_ifunc(&mut self, mut fields: Fields<'_>) -> Result<(ValueId, Common)> {
        let (ifunc, common) = self.read_indirect(ValueKind::IFunc, &mut fields)?;
        Ok((ifunc, Common { is_dso_local: fields.or_zero(), ..common }))
    }

    fn read_indirect(
        &mut self,
        kind: ValueKind,
        fields: &mut Fields<'_>,
    ) -> Result<(ValueId, Common)> {
        let [ty, space, target, linkage] = fields.array()?;
        let symbol = self.module.add_symbol(kind, self.ty(ty)?, small(space)?)?;
        let (target, visibility) = (target.saturating_add(1), fields.or_zero());
        Ok((symbol, Common { linkage, visibility, target, ..Common::default() }))
    }

    fn name_symbol(&mut self, symbol: ValueId, [start, len]: [u64; 2]) -> Result<()> {
        let (start, len): (usize, usize) = (small(start)?, small(len)?);
        let name = self.strings.get(start..).and_then(|rest| rest.get(..len));
        self.symbols.name_bytes += name.map_or(0, <[u8]>::len);
        let name = name.filter(|_| self.symbols.name_bytes <= self.strings.len() * 2);
        let name = name.ok_or_else(|| damaged("a name is not in the table of strings"))?;
        self.module.set_name(symbol, &String::from_utf8_lossy(name));
        Ok(())
    }

    fn describe_symbol(&mut self, id: ValueId, common: Common) -> Result<()> {
        let linkage = linkage(common.linkage);
        let linkage =
            linkage.ok_or_else(|| self.unknown(format_args!("linkage {}", common.linkage)))?;
        let attributes = self.attribute_list(common.attributes)?;
        let section = |number| {
            let known = self.symbols.sections.get(small::<usize>(number)?);
            known.cloned().ok_or_else(|| damaged("a section is not defined"))
        };
        let section = common.section.checked_sub(1).map(section).transpose()?;
        self.module.values.entry_mut(id).access.alignment =
            super::instructions::alignment(common.alignment)?;
        let symbol = self.module.symbol_mut(id)?;
        (symbol.linkage, symbol.section, symbol.attributes) = (linkage, section, attributes);
        (symbol.visibility, symbol.is_dso_local) =
            (small(common.visibility)?, common.is_dso_local != 0);
        (symbol.thread_local, symbol.unnamed_addr) =
            (small(common.thread_local)?, small(common.unnamed_addr)?);
        self.symbols.targets.extend(common.target.checked_sub(1).map(|number| (id, number)));
        Ok(())
    }

    /// Gives symbols their initialisers and aliasees, which come after them.
    pub(super) fn finish_symbols(&mut self) -> Result<()> {
        if !self.symbols.bodies.is_empty() {
            return Err(damaged("a function lacks its body"));
        }
        for (symbol, number) in std::mem::take(&mut self.symbols.targets) {
            let target = self.value(number)?.id;
            if self.module.view(symbol).kind() == ValueKind::Variable {
                self.module.set_initialiser(symbol, target)?;
            } else if self.module.view(target).is_constant() {
                self.module.symbol_mut(symbol)?.target = Some(target);
            } else {
                return Err(ill_formed("a symbol stands for what is not constant"));
            }
        }
        Ok(())
    }
}

/// Some producers still use the numbers that LLVM 3 gave to weak linkages.
fn linkage(code: u64) -> Option<Linkage> {
    match code {
        1 => Some(Linkage::WeakAny),
        4 => Some(Linkage::LinkOnceAny),
        10 => Some(Linkage::WeakOdr),
        11 => Some(Linkage::LinkOnceOdr),
        _ => Linkage::from_code(code),
    }
}
