//! Decorations that become attributes of parameters and results.

use rspv_ir::{self as ir, Decor, Decoration, FunctionParameterAttribute, Llvm, Operand, Operands};
use rspv_llvm::{AttributePlace, NewAttribute, ValueId};

use crate::{Fault, Result, Writer};

impl<'a> Writer<'a> {
    /// The one parameter of a decoration, be it a literal or a constant.
    pub(crate) fn decoration_number(&self, decor: Decor<'_>) -> Result<u64> {
        match decor.operands {
            &[Operand::Value(value)] => self.constant_number(value),
            literal => Ok(literal.word(0)?.into()),
        }
    }

    /// Adds the attribute whose name and optional text are `operands`.
    pub(crate) fn add_named_attribute(
        &mut self,
        to: ValueId,
        place: AttributePlace,
        operands: &[Operand],
    ) -> Result<()> {
        let name = self.ir.text(operands.text(0)?);
        let text = operands.text(1).ok().map(|text| self.ir.text(text));
        if text.is_some()
            || !(self.llvm.add_attribute(to, place, NewAttribute::Flag(name))
                || self.llvm.view(to).attributes(place).has(name))
        {
            self.llvm.add_attribute(to, place, NewAttribute::Text(name, text.unwrap_or_default()));
        }
        Ok(())
    }

    /// Adds the attribute that `decor` stands for on a value of type `ty`, if it stands for one.
    pub(crate) fn add_value_attribute(
        &mut self,
        to: ValueId,
        place: AttributePlace,
        ty: Option<ir::Type>,
        decor: Decor<'_>,
    ) -> Result<()> {
        let attribute = match decor.kind {
            Llvm::ATTRIBUTE => return self.add_named_attribute(to, place, decor.operands),
            Decoration::Alignment | Decoration::AlignmentId => {
                NewAttribute::Int("align", self.decoration_number(decor)?)
            }
            Decoration::FuncParamAttr => {
                let kind = FunctionParameterAttribute(decor.operands.word(0)?);
                return self.add_parameter_attribute(to, place, ty, kind);
            }
            _ => {
                self.add_string_attribute(to, place, decor);
                return Ok(());
            }
        };
        self.llvm.add_attribute(to, place, attribute);
        Ok(())
    }

    pub(crate) fn add_parameter_attribute(
        &mut self,
        to: ValueId,
        place: AttributePlace,
        ty: Option<ir::Type>,
        kind: FunctionParameterAttribute,
    ) -> Result<()> {
        use FunctionParameterAttribute as Kind;
        let attribute = match kind {
            Kind::Zext => NewAttribute::Flag("zeroext"),
            Kind::Sext => NewAttribute::Flag("signext"),
            // On a result, LLVM's `noalias` would promise a fresh allocation.
            _ if place == AttributePlace::Return => return Ok(()),
            Kind::NoAlias => NewAttribute::Flag("noalias"),
            Kind::NoCapture => NewAttribute::NoCapture,
            // LLVM keeps the first of these two, and either is true of a parameter with both.
            Kind::NoWrite => NewAttribute::Flag("readonly"),
            Kind::NoReadWrite => NewAttribute::Flag("readnone"),
            Kind::ByVal | Kind::Sret => {
                let pointee = ty.and_then(|ty| self.ir.pointee(ty)).ok_or_else(|| {
                    Fault::unsupported("a ByVal or Sret parameter must be a typed pointer")
                })?;
                NewAttribute::Typed(
                    match kind {
                        Kind::Sret => "sret",
                        _ if self.ir.is_for_amd() => "byref",
                        _ => "byval",
                    },
                    self.ty(pointee)?,
                )
            }
            _ => return Ok(()),
        };
        self.llvm.add_attribute(to, place, attribute);
        Ok(())
    }
}
