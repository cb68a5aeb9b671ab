//! Rules of extensions' instructions. The messages are llvm-spirv's, which its callers match.

use super::Subject;
use crate::{ErrorKind, Op, OpInfo, Operands, Result, StorageClass, Type};

/// A type of lane.
#[derive(Clone, Copy)]
struct Lane {
    op: Op,
    width: u32,
    /// What messages call it.
    name: &'static str,
}

const F32: Lane = Lane { op: Op::TypeFloat, width: 32, name: "floating-point 32-bit" };
const I16: Lane = Lane { op: Op::TypeInt, width: 16, name: "integer 16-bit" };

impl Subject<'_> {
    pub(super) fn vendor(&self) -> Result<()> {
        match self.op {
            Op::ConvertFToBF16INTEL => self.lane_conversion(F32, I16),
            Op::ConvertBF16ToFINTEL => self.lane_conversion(I16, F32),
            Op::RoundFToTF32INTEL => self.lane_conversion(F32, F32),
            Op::SubgroupBlockPrefetchINTEL => self.block_prefetch(),
            Op::ConvertHandleToImageINTEL
            | Op::ConvertHandleToSamplerINTEL
            | Op::ConvertHandleToSampledImageINTEL => self.bindless_handle(),
            Op::TaskSequenceCreateINTEL => self.task_sequence(),
            _ => Ok(()),
        }
    }

    pub(super) fn vendor_rule(&self, holds: bool, fault: &str) -> Result<()> {
        if holds {
            return Ok(());
        }
        let name = self.op.info().map_or("", OpInfo::legacy_name);
        Err(ErrorKind::InvalidInstruction(format!("Op{name}\n{fault}")).into())
    }

    fn has_lanes(&self, ty: Type, Lane { op, width, .. }: Lane) -> bool {
        self.module.type_op(self.lane(ty)) == op
            && self.module.scalar_width(self.lane(ty)) == Some(width)
    }

    fn lane_conversion(&self, from: Lane, to: Lane) -> Result<()> {
        let (input, result) = (self.operand_type(0)?, self.result()?);
        for (role, ty, lane) in [("Result", result, to), ("Input", input, from)] {
            if !self.has_lanes(ty, lane) {
                return self.vendor_rule(
                    false,
                    &format!("{role} value must be a scalar or vector of {} type", lane.name),
                );
            }
        }
        let lanes_agree = self.module.vector_len(input) == self.module.vector_len(result);
        self.vendor_rule(
            lanes_agree,
            "Input type must have the same number of components as result type",
        )
    }

    fn integer_width(&self, index: usize) -> Result<Option<u32>> {
        let ty = self.operand_type(index)?;
        Ok(self.module.scalar_width(ty).filter(|_| self.module.type_op(ty) == Op::TypeInt))
    }

    fn block_prefetch(&self) -> Result<()> {
        let class = self.module.storage_class(self.operand_type(0)?);
        self.vendor_rule(
            class == Some(StorageClass::CrossWorkgroup),
            "Ptr must be in CrossWorkgroup storage class",
        )?;
        self.vendor_rule(
            self.integer_width(1)? == Some(32),
            "NumBytes must be a 32-bit integer scalar",
        )
    }

    fn bindless_handle(&self) -> Result<()> {
        let (width, addressing) = (self.integer_width(0)?.unwrap_or(0), self.module.addressing);
        let fault = format!(
            "Parameter value must be a 32-bit scalar in case of Physical32 addressing model or a 64-bit scalar in case \
             of Physical64 addressing model\nType size: {width}\nAddressing model: {addressing:?}"
        );
        self.vendor_rule(width == self.module.pointer_bits(), &fault)?;
        let wanted = match self.op {
            Op::ConvertHandleToImageINTEL => Op::TypeImage,
            Op::ConvertHandleToSamplerINTEL => Op::TypeSampler,
            _ => Op::TypeSampledImage,
        };
        let is_wanted = self.module.type_op(self.result()?) == wanted;
        self.vendor_rule(
            is_wanted,
            "Incorrect return type of the instruction must be image/sampler",
        )
    }

    fn task_sequence(&self) -> Result<()> {
        let is_function = self.module.as_func(self.operands.value(0)?).is_some();
        self.vendor_rule(is_function, "First argument is expected to be a function.")?;
        let signed = |index| self.operands.word(index).map(u32::cast_signed);
        self.vendor_rule(
            signed(1)? >= -1,
            "Pipeline must be a 32 bit integer with the value bigger or equal to -1.",
        )?;
        self.vendor_rule((-1..=1).contains(&signed(2)?), "ClusterMode valid values are -1, 0, 1.")?;
        self.vendor_rule(signed(3)? >= 0, "GetCapacity must be an unsigned 32-bit integer.")?;
        self.vendor_rule(signed(4)? >= 0, "AsyncCapacity must be an unsigned 32-bit integer.")
    }
}
