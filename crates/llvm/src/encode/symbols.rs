//! The records of functions, variables and aliases.

use indexmap::IndexSet;
use rspv_ir::{Position, Result};

use super::Encoder;
use crate::bitstream::Writer;
use crate::model::NodeData;
use crate::versions::codes::module;
use crate::versions::{changes, has_intrinsic};
use crate::{Symbol, Value, ValueId, ValueKind};

impl<'a> Encoder<'a> {
    /// Numbers the symbols, and then the constants that are in use, which it gives.
    pub(super) fn number_globals(&mut self) -> Vec<Value<'a>> {
        let (module, mut used) = (self.module, self.module.used_globals());
        let wrapped = module
            .metadata
            .data
            .values()
            .filter_map(|data| if let NodeData::Value(it) = data { Some(it) } else { None });
        let described = module.metadata.records.iter().flat_map(|record| &record.values);
        wrapped
            .chain(described)
            .filter(|it| !it.is_local())
            .for_each(|it| used[it.position()] = true);
        let used = (0..)
            .zip(used)
            .filter(|it| it.1)
            .map(|(position, _)| module.view(ValueId::global(position)));
        let is_constant = |it: &Value<'_>| {
            it.symbol().is_none() && !matches!(it.kind(), ValueKind::Metadata | ValueKind::Retired)
        };
        let constants: Vec<_> = used.filter(is_constant).collect();
        for value in module.symbols().chain(constants.iter().copied()) {
            self.globals[value.id.position()] = self.global_count;
            self.global_count += 1;
        }
        constants
    }

    #[inline]
    pub(super) fn global_number(&self, value: ValueId) -> u64 {
        self.globals[value.position()].into()
    }

    pub(super) fn write_symbols(&mut self, out: &mut Writer) -> Result<()> {
        let sections: IndexSet<&str> = self.module.symbols().filter_map(Value::section).collect();
        sections.iter().for_each(|section| out.text(module::SECTION, section));
        for (value, symbol) in
            self.module.symbols().filter_map(|value| Some((value, value.symbol()?)))
        {
            self.check_intrinsic(value)
                .map_err(|error| error.at(|| Position::Global(value.name().into())))?;
            let section = value
                .section()
                .and_then(|it| sections.get_index_of(it))
                .map_or(0, |index| index as u64 + 1);
            let head =
                [self.strings.len() as u64, value.name().len() as u64, self.type_number(symbol.ty)];
            self.strings.push_str(value.name());
            let (code, rest) = self.symbol_record(value, symbol, section);
            out.record(code, &[&head, &rest[..]].concat());
        }
        Ok(())
    }

    /// An older LLVM would take a newer intrinsic for a function that nothing defines. Those of
    /// SPIR-V stay, as rspv itself reads them.
    fn check_intrinsic(&self, function: Value<'_>) -> Result<()> {
        let is_lacking = |name: &&str| {
            !has_intrinsic(name, self.version)
                && !changes::has_changed(name)
                && !name.starts_with("llvm.spv.")
        };
        function.intrinsic_name().filter(is_lacking).map_or(Ok(()), |name| Err(self.lacks(name)))
    }

    /// The code, and the fields after the name and the type.
    fn symbol_record(&self, value: Value<'_>, symbol: &Symbol, section: u64) -> (u32, Vec<u64>) {
        let (space, linkage) = (u64::from(value.ty().address_space()), symbol.linkage as u64);
        let (alignment, attributes) =
            (value.entry().access.alignment.into(), self.attributes.field(&symbol.attributes));
        let target = symbol.target.map_or(0, |target| self.global_number(target) + 1);
        let [visibility, thread_local, unnamed, is_local] = [
            symbol.visibility,
            symbol.thread_local,
            symbol.unnamed_addr,
            symbol.is_dso_local.into(),
        ]
        .map(u64::from);
        match value.kind() {
            ValueKind::Variable => {
                const HAS_TYPE: u64 = 2;
                let (bits, is_external) = (
                    space << 2 | HAS_TYPE | u64::from(symbol.is_constant),
                    symbol.is_externally_initialised.into(),
                );
                (
                    module::VARIABLE,
                    vec![
                        bits,
                        target,
                        linkage,
                        alignment,
                        section,
                        visibility,
                        thread_local,
                        unnamed,
                        is_external,
                        0,
                        0,
                        attributes,
                        is_local,
                    ],
                )
            }
            ValueKind::Function => {
                let (convention, is_declaration) =
                    (symbol.convention.0.into(), value.is_declaration().into());
                let head = [
                    convention,
                    is_declaration,
                    linkage,
                    attributes,
                    alignment,
                    section,
                    visibility,
                ];
                (
                    module::FUNCTION,
                    [&head[..], &[0, unnamed, 0, 0, 0, 0, target, is_local, space]].concat(),
                )
            }
            ValueKind::Alias => (
                module::ALIAS,
                vec![space, target - 1, linkage, visibility, 0, thread_local, unnamed, is_local],
            ),
            _ => (module::IFUNC, vec![space, target - 1, linkage, visibility, is_local]),
        }
    }
}
