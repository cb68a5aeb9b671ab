//! `SPV_INTEL_fp_max_error`: `llvm.fpbuiltin.*`, and the error that an operation may have.

use crate::body::Body;
use rspv_ir::{
    Decoration, Error, Extension, Inst, InstSet, MAX_ERROR, Op, OperandList, Result, operands,
};
use rspv_llvm::{self as llvm, AttributePlace, Metadata};

/// The operation of the intrinsic `llvm.fpbuiltin.NAME.TYPES`.
pub(crate) fn operation(intrinsic: &str) -> Option<Op> {
    Some(match intrinsic.strip_prefix("llvm.fpbuiltin.")?.split('.').next()? {
        "fadd" => Op::FAdd,
        "fsub" => Op::FSub,
        "fmul" => Op::FMul,
        "fdiv" => Op::FDiv,
        "frem" => Op::FRem,
        name => InstSet::OpenCl.op_named(name)?,
    })
}

impl<'a> Body<'_, 'a> {
    pub(crate) fn accurate_operation(&mut self, source: llvm::Value<'a>, op: Op) -> Result<Inst> {
        let mut operands = OperandList::new();
        self.push_values(&mut operands, source.arguments())?;
        // The intrinsic stores both results, where OpenCL's function returns the sine.
        if let (rspv_ir::OpenCl::Sincos, &[angle, sine, cosine], Some(first)) =
            (op, &operands[..], source.operand(0))
        {
            let inst = self.emit(first, op, &[angle, cosine])?;
            self.read_error_attribute(source, inst)?;
            return Ok(self.append(Op::Store, None, &[sine, inst.into()]));
        }
        let inst = self.emit(source, op, &operands)?;
        self.read_error_attribute(source, inst)?;
        Ok(inst)
    }

    /// A call's attribute is a demand, so it needs the extension unless OpenCL meets it anyway.
    pub(crate) fn read_error_attribute(
        &mut self,
        source: llvm::Value<'a>,
        inst: Inst,
    ) -> Result<()> {
        let Some(attribute) = source.attributes(AttributePlace::Function).get(MAX_ERROR) else {
            return Ok(());
        };
        let (ulps, extension) = (parse(attribute.text())?, Extension::SPV_INTEL_fp_max_error);
        let is_met = guaranteed_error(self.func.insts.op(inst)).is_some_and(|worst| worst <= ulps);
        if is_met && !self.reader.options.allows(extension) {
            return Ok(());
        }
        self.reader.options.require(extension, "the attribute fpbuiltin-max-error")?;
        self.limit_error(inst, ulps);
        Ok(())
    }

    /// `!fpmath` holds a float, and what the reverse translation writes holds text.
    pub(crate) fn read_error_metadata(&mut self, inst: Inst, node: Metadata<'a>) -> Result<()> {
        let Some(limit) = node.operand(0) else {
            return Ok(());
        };
        let ulps = match (limit.as_text(), limit.as_value()) {
            (Some(text), _) => parse(text)?,
            (_, value) => f32::from_bits(
                value.and_then(|it| it.words().first()).map_or(0, |&bits| bits as u32),
            ),
        };
        self.limit_error(inst, ulps);
        Ok(())
    }

    fn limit_error(&mut self, inst: Inst, ulps: f32) {
        let found =
            vec![(Decoration::FPMaxErrorDecorationINTEL, operands![ulps.to_bits()][..].into())];
        crate::decorations::apply(&mut self.func.insts, inst, found);
    }
}

/// The most ULPs by which OpenCL lets these be wrong. DPC++ asks for just that by default.
fn guaranteed_error(op: Op) -> Option<f32> {
    match op {
        Op::FAdd | Op::FSub | Op::FMul => Some(0.5),
        Op::FDiv => Some(2.5),
        rspv_ir::OpenCl::Sqrt => Some(3.0),
        _ => None,
    }
}

fn parse(text: &str) -> Result<f32> {
    text.parse()
        .map_err(|_| Error::invalid(format!("{MAX_ERROR} is \"{text}\", which is no number")))
}
