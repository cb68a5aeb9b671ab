//! `SPV_INTEL_vector_compute` and the float controls that go with it, from `VC…` attributes.

use crate::Reader;
use rspv_ir::{
    Capability, DECORATING_ATTRIBUTES, Decoration, Error, Extension, FloatControl, Func, Global,
    MODE_ATTRIBUTES, Mode, Operand, OperandList, Result, operands,
};
use rspv_llvm::{self as llvm, Attribute, AttributePlace, Attributes, CallingConvention};

/// The text of `attribute`, which must be a number or nothing.
fn number(attribute: Attribute<'_>) -> Result<Option<u32>> {
    let text = attribute.text();
    let parsed = (!text.is_empty()).then(|| text.parse()).transpose();
    parsed.map_err(|_| {
        Error::unsupported(format!(
            "the attribute \"{}\" must hold a number, not \"{text}\"",
            attribute.name()
        ))
    })
}

/// Each setting that `function` chooses, with a width that it is for.
fn float_controls(function: llvm::Value<'_>) -> Result<impl Iterator<Item = (FloatControl, u32)>> {
    let attribute = function.attributes(AttributePlace::Function).get(FloatControl::ATTRIBUTE);
    let bits = attribute.map(number).transpose()?.flatten();
    let chosen = FloatControl::ALL
        .into_iter()
        .filter(move |it| bits.is_some_and(|bits| bits & it.mask == it.bits));
    Ok(chosen.flat_map(|control| control.widths.iter().map(move |&width| (control, width))))
}

/// How many stars the type of a variable has in the source.
fn pointer_depth(variable: llvm::Value<'_>) -> u32 {
    1 + u32::from(variable.inner_type().is_some_and(|ty| ty.kind() == llvm::TypeKind::Pointer))
}

impl<'a> Reader<'a> {
    fn has_vector_compute(&self) -> bool {
        self.options.allows(Extension::SPV_INTEL_vector_compute)
    }

    fn declare_vector_compute(&mut self) {
        if !self.module.capabilities.contains(&Capability::VectorComputeINTEL) {
            self.module.capabilities.push(Capability::VectorComputeINTEL);
        }
    }

    /// Whether a variable in address space 0 gets the `Private` class that this extension allows.
    pub(crate) fn is_vector_compute_variable(&self, variable: llvm::Value<'a>) -> bool {
        self.has_vector_compute()
            && variable.ty().address_space() == 0
            && variable.attributes(AttributePlace::Function).has("VCGlobalVariable")
    }

    /// The decorations for those of `attributes` whose extensions are allowed.
    fn decorations_for(
        &mut self,
        attributes: Attributes<'a>,
    ) -> Result<Vec<(Decoration, OperandList)>> {
        let mut found = Vec::new();
        for attribute in attributes.iter().filter(|it| it.is_string()) {
            let name = attribute.name();
            let Some(&(_, kind)) = DECORATING_ATTRIBUTES.iter().find(|row| row.0 == name) else {
                continue;
            };
            let is_allowed = match kind {
                Decoration::ReferencedIndirectlyINTEL => {
                    self.options.allows(Extension::SPV_INTEL_function_pointers)
                }
                _ => self.has_vector_compute(),
            };
            if is_allowed && kind == Decoration::FuncParamDescINTEL {
                found.push((kind, operands![self.module.symbol(attribute.text())][..].into()));
            } else if is_allowed {
                found.push((kind, number(attribute)?.map(Operand::Word).into_iter().collect()));
            }
        }
        Ok(found)
    }

    pub(super) fn read_string_attributes(
        &mut self,
        source: llvm::Value<'a>,
        global: Global,
    ) -> Result<()> {
        let own = source.attributes(AttributePlace::Function);
        let mut found = self.decorations_for(own)?;
        if !self.has_vector_compute() {
            crate::decorations::apply(&mut self.module.globals, global, found);
            return Ok(());
        }
        if own.has("VCFunction") || own.has("VCGlobalVariable") {
            self.declare_vector_compute();
        }
        found.extend(self.decorations_for(source.attributes(AttributePlace::Return))?);
        found.extend(own.get("VCVolatile").map(|_| (Decoration::Volatile, OperandList::new())));
        for (kind, operands) in &mut found {
            let is_variable = source.kind() == llvm::ValueKind::Variable;
            if *kind == Decoration::SingleElementVectorINTEL && operands.is_empty() && is_variable {
                operands.push(pointer_depth(source).into());
            }
        }
        crate::decorations::apply(&mut self.module.globals, global, found);
        let params = self.module.functions.get(&Func(global)).map(|it| it.params.clone());
        for (index, param) in (0..).zip(params.unwrap_or_default()) {
            let found =
                self.decorations_for(source.attributes(AttributePlace::Parameter(index)))?;
            crate::decorations::apply(
                &mut self.module.functions[&Func(global)].insts,
                param,
                found,
            );
        }
        self.read_function_float_controls(source, global)
    }

    fn read_function_float_controls(
        &mut self,
        source: llvm::Value<'a>,
        global: Global,
    ) -> Result<()> {
        if source.calling_convention() == CallingConvention::SPIR_KERNEL {
            return Ok(());
        }
        for (FloatControl { decoration: (kind, setting), .. }, width) in float_controls(source)? {
            self.module.globals.decorate(global, kind, &operands![width, setting]);
        }
        Ok(())
    }

    pub(super) fn read_mode_attributes(&mut self) -> Result<()> {
        if !self.has_vector_compute() {
            return Ok(());
        }
        for entry in self.module.entry_points.clone() {
            let Some(source) = self.llvm.symbol(self.module.text(entry.name)) else {
                continue;
            };
            let mut modes: Vec<_> =
                float_controls(source)?.map(|(it, width)| (it.mode, width)).collect();
            for (name, kind) in MODE_ATTRIBUTES {
                let attribute = source.attributes(AttributePlace::Function).get(name);
                modes.extend(
                    attribute.map(number).transpose()?.flatten().map(|number| (kind, number)),
                );
            }
            for (kind, number) in modes {
                let mode = Mode { func: entry.func, kind, operands: operands![number][..].into() };
                self.declare_vector_compute();
                if !self.module.modes.contains(&mode) {
                    self.module.modes.push(mode);
                }
            }
        }
        Ok(())
    }
}
