//! The decorations and modes of Intel's extensions that have metadata of their own.

use rspv_ir::{
    self as ir, Decoration, ExecutionMode, Func, FunctionParameterAttribute, Mode,
    NamedMaximumNumberOfRegisters, Operand, Operands, fpga, operands,
};
use rspv_llvm::{MetadataId, ValueId};

use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn attach_fpga_metadata(
        &mut self,
        func: Func,
        body: &ir::Function,
        function: ValueId,
    ) -> Result<()> {
        let globals = &self.ir.globals;
        for fpga::Counted { name, kind, count } in fpga::FUNCTION_DECORATIONS {
            if let Some(parameters) = globals.decoration(func.0, kind) {
                self.attach_operands(
                    function,
                    name,
                    if count == 0 { &[Operand::Word(1)] } else { parameters },
                )?;
            }
        }
        if let Some(&[mode, propagates]) =
            globals.decoration(func.0, Decoration::MathOpDSPModeINTEL)
        {
            self.attach_operands(function, fpga::DSP_MODE[0], &[mode])?;
            if propagates != Operand::Word(0) {
                self.attach_operands(function, fpga::DSP_MODE[1], &[propagates])?;
            }
        }
        let location = |param| body.insts.decoration_word(param, Decoration::BufferLocationINTEL);
        self.attach_per_parameter(
            function,
            "kernel_arg_buffer_location",
            body,
            (32, u32::MAX),
            location,
        )?;
        let aligned = |param| body.insts.decorations(param).any(is_runtime_aligned).then_some(1);
        self.attach_per_parameter(function, "kernel_arg_runtime_aligned", body, (1, 0), aligned)
    }

    /// Attaches a number of `bits` for each parameter, if any has one of its own.
    fn attach_per_parameter(
        &mut self,
        function: ValueId,
        name: &str,
        body: &ir::Function,
        (bits, default): (u32, u32),
        number: impl Fn(ir::Inst) -> Option<u32>,
    ) -> Result<()> {
        if body.params.iter().any(|&param| number(param).is_some()) {
            let node =
                |&param| self.llvm.metadata_int(bits, number(param).unwrap_or(default).into());
            let numbers = body.params.iter().map(node).collect::<rspv_llvm::Built<Vec<_>>>()?;
            self.attach_list(function, name, &numbers);
        }
        Ok(())
    }

    /// Writes a mode that has metadata of its own, and says whether `mode` is one.
    pub(crate) fn attach_vendor_mode(&mut self, kernel: ValueId, mode: &Mode) -> Result<bool> {
        if let Some(&fpga::Counted { name, .. }) =
            fpga::KERNEL_MODES.iter().find(|row| row.kind == mode.kind)
        {
            self.attach_operands(kernel, name, &mode.operands)?;
        } else if let Some(&fpga::Interface { name, flag, .. }) =
            fpga::INTERFACES.iter().find(|row| row.kind == mode.kind)
        {
            let flag = (mode.operands.word(0)? != 0).then_some(flag);
            self.attach_texts(kernel, "ip_interface", [name].into_iter().chain(flag));
        } else if mode.kind == ExecutionMode::NamedSubgroupSizeINTEL {
            self.attach_operands(kernel, "intel_reqd_sub_group_size", &operands![u32::MAX])?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The parameter of a register limit, where `spirv.ExecutionMode` does not hold it as a number.
    pub(crate) fn register_limit(&mut self, mode: &Mode) -> Result<Option<MetadataId>> {
        Ok(match mode.kind {
            ExecutionMode::MaximumRegistersIdINTEL => {
                Some(self.operands_node(&[], &mode.operands)?)
            }
            ExecutionMode::NamedMaximumRegistersINTEL => {
                NamedMaximumNumberOfRegisters(mode.operands.word(0)?)
                    .name()
                    .map(|name| self.llvm.metadata_text(name))
            }
            _ => None,
        })
    }
}

/// The specification has a parameter attribute for this, and llvm-spirv a decoration.
fn is_runtime_aligned(decor: ir::Decor<'_>) -> bool {
    match (decor.kind, decor.operands) {
        (Decoration::RuntimeAlignedINTEL, &[Operand::Word(is_set)]) => is_set != 0,
        (Decoration::FuncParamAttr, &[Operand::Word(kind)]) => {
            kind == FunctionParameterAttribute::RuntimeAlignedINTEL.0
        }
        _ => false,
    }
}
