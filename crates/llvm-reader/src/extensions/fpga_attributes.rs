//! The metadata of functions, kernels, arguments and variables that Intel's extensions have
//! decorations and modes for. The SPIR-V writer leaves out those that are not allowed.

use crate::Reader;
use crate::decorations::{self, Decorations};
use crate::header::number;
use rspv_ir::{
    Decoration, ExecutionMode, Extension, Func, FunctionParameterAttribute, Global, Operand,
    OperandList, Result, fpga, operands,
};
use rspv_llvm::{self as llvm, Metadata};

const REGISTER_MODE: &str = "RegisterAllocMode";

type Mode = (ExecutionMode, OperandList);

/// The first `count` numbers of `node`, with `default` for those that it lacks.
fn numbers(node: Metadata<'_>, count: usize, default: u32) -> OperandList {
    (0..count).map(|index| Operand::Word(number(node, index).unwrap_or(default))).collect()
}

impl<'a> Reader<'a> {
    pub(super) fn read_fpga_metadata(&mut self, source: llvm::Value<'a>, global: Global) {
        for (kind, node) in source.attachments() {
            let name = self.llvm.metadata_kind_name(kind);
            let found = self.fpga_decoration(source, name, node).into_iter().collect();
            decorations::apply(&mut self.module.globals, global, found);
            if let Some(func) = self.module.as_func(global.into()) {
                self.read_fpga_arguments(func, name, node);
            }
        }
    }

    fn fpga_decoration(
        &mut self,
        source: llvm::Value<'a>,
        name: &str,
        node: Metadata<'a>,
    ) -> Option<(Decoration, OperandList)> {
        if name == fpga::DSP_MODE[0] {
            let parameter =
                |name| source.attached(name).and_then(|node| number(node, 0)).unwrap_or(0);
            return Some((
                Decoration::MathOpDSPModeINTEL,
                fpga::DSP_MODE.map(parameter).map(Operand::Word)[..].into(),
            ));
        }
        if name == REGISTER_MODE && !self.options.allows(Extension::SPV_INTEL_maximum_registers) {
            // Without the extension, Intel's GPU compiler takes modes 0 to 2 as counts of threads.
            let threads = [0, 8, 4].get(number(node, 0)? as usize)?;
            let text = self.module.symbol(&format!("num-thread-per-eu {threads}"));
            return Some((Decoration::UserSemantic, operands![text][..].into()));
        }
        if name == "io_pipe_id" && self.options.allows(Extension::SPV_INTEL_io_pipes) {
            return Some((Decoration::IOPipeStorageINTEL, numbers(node, 1, 0)));
        }
        let &fpga::Counted { kind, count, .. } =
            fpga::FUNCTION_DECORATIONS.iter().find(|row| row.name == name)?;
        let is_off = number(node, 0) == Some(0)
            && (count == 0 || kind == Decoration::InitiationIntervalINTEL);
        (!is_off).then(|| (kind, numbers(node, count, 0)))
    }

    fn read_fpga_arguments(&mut self, func: Func, name: &str, node: Metadata<'a>) {
        let decoration: fn(u32) -> Option<_> = match name {
            "kernel_arg_buffer_location" => |location| {
                (location != u32::MAX).then_some((Decoration::BufferLocationINTEL, location))
            },
            "kernel_arg_runtime_aligned"
                if self.options.allows(Extension::SPV_INTEL_runtime_aligned) =>
            {
                |is_set| {
                    (is_set == 1).then_some((
                        Decoration::FuncParamAttr,
                        FunctionParameterAttribute::RuntimeAlignedINTEL.0,
                    ))
                }
            }
            _ => return,
        };
        for (index, param) in self.module.functions[&func].params.clone().into_iter().enumerate() {
            let ty = self.module.functions[&func].insts.ty(param);
            let is_pointer = ty.is_some_and(|ty| self.module.storage_class(ty).is_some());
            let found = number(node, index).filter(|_| is_pointer).and_then(decoration);
            let found: Decorations =
                found.map(|(kind, word)| (kind, operands![word][..].into())).into_iter().collect();
            decorations::apply(&mut self.module.functions[&func].insts, param, found);
        }
    }

    /// The modes that a kernel's vendor metadata stands for.
    pub(crate) fn vendor_modes(&mut self, source: llvm::Value<'a>) -> Result<Vec<Mode>> {
        let mut modes = Vec::new();
        for (kind, node) in source.attachments() {
            modes.extend(match self.llvm.metadata_kind_name(kind) {
                "ip_interface" => interface(node),
                REGISTER_MODE => self.register_limit(node)?,
                name => {
                    let row = fpga::KERNEL_MODES.iter().find(|row| row.name == name);
                    row.map(|row| (row.kind, numbers(node, row.count, 1)))
                }
            });
        }
        modes.sort_by_key(|mode| mode.0);
        Ok(modes)
    }

    /// `SPV_INTEL_maximum_registers`: the limit is a number, a name, or a node that holds a constant.
    fn register_limit(&mut self, node: Metadata<'a>) -> Result<Option<Mode>> {
        let kind = match node.operand(0) {
            _ if !self.options.allows(Extension::SPV_INTEL_maximum_registers) => return Ok(None),
            Some(limit) if limit.as_text().is_some() => ExecutionMode::NamedMaximumRegistersINTEL,
            Some(limit) if limit.is_node() => ExecutionMode::MaximumRegistersIdINTEL,
            _ => ExecutionMode::MaximumRegistersINTEL,
        };
        Ok(Some((kind, self.parameters(kind.info(), node.operands())?)))
    }

    /// `SPV_INTEL_subgroup_requirements`: a size of -1 asks for the device's primary size.
    pub(crate) fn name_subgroup_size(&self, modes: &mut [Mode]) {
        let primary = modes
            .iter_mut()
            .find(|mode| mode.0 == ExecutionMode::SubgroupSize && *mode.1 == operands![u32::MAX]);
        if let Some(mode) =
            primary.filter(|_| self.options.allows(Extension::SPV_INTEL_subgroup_requirements))
        {
            *mode = (ExecutionMode::NamedSubgroupSizeINTEL, operands![0][..].into());
        }
    }
}

fn interface(node: Metadata<'_>) -> Option<Mode> {
    let has = |wanted: &str| {
        node.operands().flatten().any(|part| part.as_text().is_some_and(|text| text == wanted))
    };
    let &fpga::Interface { kind, flag, .. } = fpga::INTERFACES.iter().find(|row| has(row.name))?;
    Some((kind, operands![u32::from(has(flag))][..].into()))
}
