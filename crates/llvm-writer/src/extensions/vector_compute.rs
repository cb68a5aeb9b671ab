//! `SPV_INTEL_vector_compute` and the float controls that go with it, as `VC…` attributes.

use rspv_ir::{
    Capability, DECORATING_ATTRIBUTES, Decor, Decoration, FloatControl, Func, Global,
    MODE_ATTRIBUTES, Mode, Operand, Operands,
};
use rspv_llvm::{AttributePlace, NewAttribute, ValueId};

use crate::Writer;

/// The attribute that `kind` becomes.
pub(crate) fn attribute_for(kind: Decoration) -> Option<&'static str> {
    DECORATING_ATTRIBUTES.iter().find(|row| row.1 == kind).map(|row| row.0)
}

impl<'a> Writer<'a> {
    pub(crate) fn is_vector_compute(&self) -> bool {
        self.ir.capabilities.contains(&Capability::VectorComputeINTEL)
    }

    fn add_number_attribute(
        &mut self,
        to: ValueId,
        place: AttributePlace,
        name: &str,
        number: Option<u32>,
    ) {
        let text = number.map(|number| number.to_string()).unwrap_or_default();
        self.llvm.add_attribute(to, place, NewAttribute::Text(name, &text));
    }

    /// Adds the string attribute that `decor` stands for, if there is one.
    pub(crate) fn add_string_attribute(
        &mut self,
        to: ValueId,
        mut place: AttributePlace,
        decor: Decor<'_>,
    ) {
        let Some(name) = attribute_for(decor.kind) else {
            return;
        };
        if let Ok(text) = decor.operands.text(0) {
            self.llvm.add_attribute(to, place, NewAttribute::Text(name, self.ir.text(text)));
            return;
        }
        let mut number = decor.operands.word(0).ok();
        if decor.kind == Decoration::SingleElementVectorINTEL {
            number = number.or(Some(0));
        } else if place == AttributePlace::Return {
            place = AttributePlace::Function;
        }
        self.add_number_attribute(to, place, name, number);
    }

    pub(crate) fn mark_volatile_variable(&mut self, global: Global, variable: ValueId) {
        if self.ir.globals.decoration(global, Decoration::VectorComputeVariableINTEL).is_some() {
            self.add_number_attribute(variable, AttributePlace::Function, "VCVolatile", None);
        }
    }

    pub(crate) fn add_function_float_controls(&mut self, func: Func, function: ValueId) {
        let globals = &self.ir.globals;
        self.add_float_controls(function, |control, width| {
            let (kind, setting) = control.decoration;
            let operands = [Operand::Word(width), Operand::Word(setting)];
            globals.decorations(func.0).any(|it| it.kind == kind && it.operands == operands)
        });
    }

    pub(crate) fn add_mode_attributes(&mut self, kernel: ValueId, modes: &[&Mode]) {
        if !self.is_vector_compute() {
            return;
        }
        for (name, kind) in MODE_ATTRIBUTES {
            if let Some(mode) = modes.iter().find(|mode| mode.kind == kind) {
                self.add_number_attribute(
                    kernel,
                    AttributePlace::Function,
                    name,
                    mode.operands.word(0).ok(),
                );
            }
        }
        self.add_float_controls(kernel, |control, width| {
            modes.iter().any(|mode| {
                mode.kind == control.mode && mode.operands[..] == [Operand::Word(width)]
            })
        });
    }

    fn add_float_controls(
        &mut self,
        function: ValueId,
        is_chosen: impl Fn(&FloatControl, u32) -> bool,
    ) {
        let chosen = FloatControl::ALL
            .iter()
            .filter(|it| it.widths.iter().any(|&width| is_chosen(it, width)));
        if let Some(bits) = chosen.map(|it| it.bits).reduce(|all, bits| all | bits) {
            self.add_number_attribute(
                function,
                AttributePlace::Function,
                FloatControl::ATTRIBUTE,
                Some(bits),
            );
        }
    }
}
