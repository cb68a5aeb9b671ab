//! Wrap and fast-math flags. They only grant freedom, so the writer leaves out those that the
//! allowed version and extensions have no form for.

use super::Body;
use rspv_ir::{Capability, Decoration, FPFastMathMode, Inst, Op, operands};
use rspv_llvm::{self as llvm, AttributePlace, FastMath};

/// The bits of `nofpclass` for both NaNs, and for both infinities.
const FLOAT_CLASSES: [(u64, FastMath); 2] = [(0x3, FastMath::NO_NANS), (0x204, FastMath::NO_INFS)];

const FLAGS: [(FastMath, FPFastMathMode); 6] = [
    (FastMath::NO_NANS, FPFastMathMode::NotNaN),
    (FastMath::NO_INFS, FPFastMathMode::NotInf),
    (FastMath::NO_SIGNED_ZEROS, FPFastMathMode::NSZ),
    (FastMath::RECIPROCAL, FPFastMathMode::AllowRecip),
    (FastMath::CONTRACT, FPFastMathMode::AllowContract),
    (FastMath::REASSOC, FPFastMathMode::AllowReassoc),
];

impl<'a> Body<'_, 'a> {
    #[inline]
    pub(super) fn read_flags(&mut self, source: llvm::Value<'a>, inst: Inst) {
        match self.func.insts.op(inst) {
            Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical => {
                self.read_wrap_flags(source, inst)
            }
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FNegate => {
                self.read_fast_math(source, inst)
            }
            _ => {}
        }
    }

    fn read_wrap_flags(&mut self, source: llvm::Value<'a>, inst: Inst) {
        if self.reader.module.target.keeps_promises {
            if source.no_signed_wrap() {
                self.func.insts.decorate(inst, Decoration::NoSignedWrap, &[]);
            }
            if source.no_unsigned_wrap() {
                self.func.insts.decorate(inst, Decoration::NoUnsignedWrap, &[]);
            }
        }
    }

    /// A call of a builtin passes its flags on to the operation that it becomes. A class of floats
    /// that the declaration rules out for its result and all its parameters counts as a flag.
    pub(super) fn read_builtin_flags(
        &mut self,
        source: llvm::Value<'a>,
        function: llvm::Value<'a>,
        inst: Inst,
    ) {
        let module = &self.reader.module;
        let is_float = |ty| module.is_float(ty);
        if module.target.is_hlsl() && function.name().starts_with("__spirv_") {
            // It may have a default body, and its result may be a matrix.
            return self.read_fast_math(source, inst);
        }
        if !self.func.insts.ty(inst).is_some_and(is_float) || !function.is_declaration() {
            return;
        }
        let ruled_out =
            |place| function.attributes(place).get("nofpclass").map_or(0, |classes| classes.int());
        let arguments = (0..).zip(self.func.insts.operands(inst).iter().skip(1));
        let floats = arguments.filter(|(_, argument)| {
            argument
                .value()
                .and_then(|value| self.func.type_of(&self.reader.module, value))
                .is_some_and(is_float)
        });
        let classes =
            floats.fold(ruled_out(AttributePlace::Return), |classes, (index, _)| match classes {
                0 => 0,
                _ => classes & ruled_out(AttributePlace::Parameter(index)),
            });
        let implied = FLOAT_CLASSES.iter().filter(|&&(bits, _)| classes & bits == bits);
        self.set_fast_math(
            implied.fold(source.fast_math(), |flags, &(_, flag)| flags | flag),
            inst,
        );
    }

    /// Float arithmetic that has lost its `afn` now also stands for some that was not relaxed.
    pub(super) fn confirm_relaxed_precision(&mut self, source: llvm::Value<'a>, inst: Inst) {
        use llvm::Opcode::{Call, FAdd, FDiv, FMul, FRem, FSub};
        let module = &self.reader.module;
        if module.states_needs()
            && matches!(source.opcode(), Some(FAdd | FSub | FMul | FDiv | FRem | Call))
            && self.func.insts.ty(inst).is_some_and(|ty| module.is_float(ty))
            && !source.fast_math().contains(FastMath::APPROX_FUNC)
        {
            self.func.insts.retain_decorations(inst, |it| it.kind != Decoration::RelaxedPrecision);
        }
    }

    pub(super) fn read_fast_math(&mut self, source: llvm::Value<'a>, inst: Inst) {
        self.set_fast_math(source.fast_math(), inst);
    }

    fn set_fast_math(&mut self, flags: FastMath, inst: Inst) {
        if self.reader.module.target.has_loose_floats {
            // Vulkan may fuse and reorder unless told not to; LLVM may only if told to. The mark goes
            // again from whatever turns out to be no arithmetic.
            let is_loose = flags.contains(FastMath::CONTRACT) || flags.contains(FastMath::REASSOC);
            if !is_loose && self.func.insts.op(inst) != Op::FNegate {
                self.func.insts.decorate(inst, Decoration::NoContraction, &[]);
            }
            if !self.reader.module.capabilities.contains(&Capability::FloatControls2) {
                return;
            }
        }
        let mode = fast_math_mode(flags);
        if mode != FPFastMathMode::None {
            self.func.insts.decorate(inst, Decoration::FPFastMathMode, &operands![mode.0]);
        }
    }
}

fn fast_math_mode(flags: FastMath) -> FPFastMathMode {
    if flags == FastMath::FAST {
        return FPFastMathMode::Fast;
    }
    let set = FLAGS.iter().filter(|&&(flag, _)| flags.contains(flag));
    set.fold(FPFastMathMode::None, |mode, &(_, bit)| mode | bit)
}
