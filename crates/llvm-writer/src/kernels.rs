//! Entry points, with their execution modes.

use rspv_ir::{ExecutionMode, Func, Mode, Operands};
use rspv_llvm::{TypeKind, ValueId};
use rustc_hash::FxHashMap;

use crate::fault::ILL_TYPED;
use crate::{Fault, Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn write_entry_points(&mut self) -> Result<()> {
        if self.ir.target.is_hlsl() {
            return self.write_shader_modes();
        }
        let mut modes = FxHashMap::<Func, Vec<&'a Mode>>::default();
        for mode in &self.ir.modes {
            modes.entry(mode.func).or_default().push(mode);
        }
        let (mut constructors, mut destructors) = (Vec::new(), Vec::new());
        for entry in &self.ir.entry_points {
            self.at_global(entry.func.0, |writer| {
                let kernel = writer.written(entry.func).ok_or(ILL_TYPED)?;
                let modes = modes.get(&entry.func).map_or(&[][..], Vec::as_slice);
                writer.add_mode_attributes(kernel, modes);
                for mode in modes {
                    match mode.kind {
                        ExecutionMode::Initializer => constructors.push(writer.structor(kernel)?),
                        ExecutionMode::Finalizer => destructors.push(writer.structor(kernel)?),
                        _ => writer.write_mode(kernel, mode)?,
                    }
                }
                Ok(())
            })?;
        }
        self.appending_list("llvm.global_ctors", &constructors, None)?;
        self.appending_list("llvm.global_dtors", &destructors, None)
    }

    /// An entry of the list of constructors or of destructors.
    fn structor(&mut self, kernel: ValueId) -> Result<ValueId> {
        const LOWEST_PRIORITY: u64 = 65535;
        let pointer = self.llvm.pointer_type(0)?;
        let parts = [self.llvm.int(32, LOWEST_PRIORITY)?, kernel, self.llvm.null(pointer)?];
        self.tuple(&parts)
    }

    fn write_mode(&mut self, kernel: ValueId, mode: &Mode) -> Result<()> {
        let name = match mode.kind {
            ExecutionMode::LocalSize | ExecutionMode::LocalSizeId => "reqd_work_group_size",
            ExecutionMode::LocalSizeHint | ExecutionMode::LocalSizeHintId => "work_group_size_hint",
            ExecutionMode::SubgroupSize => "intel_reqd_sub_group_size",
            ExecutionMode::VecTypeHint => {
                return self.write_type_hint(kernel, mode.operands.word(0)?);
            }
            _ if self.attach_vendor_mode(kernel, mode)? => return Ok(()),
            _ => return self.list_mode(kernel, mode),
        };
        self.attach_operands(kernel, name, &mode.operands)
    }

    /// Adds a mode to `!spirv.ExecutionMode`.
    pub(crate) fn list_mode(&mut self, kernel: ValueId, mode: &Mode) -> Result<()> {
        let head = [self.llvm.metadata_value(kernel)?, self.metadata_word(mode.kind.0)?];
        let node = match self.register_limit(mode)? {
            Some(limit) => self.llvm.node(&[head[0], head[1], limit]),
            None => self.operands_node(&head, &mode.operands)?,
        };
        self.llvm.add_named_metadata("spirv.ExecutionMode", &[node]);
        Ok(())
    }

    /// The hint has the element in its low half and the length in its high half.
    fn write_type_hint(&mut self, kernel: ValueId, hint: u32) -> Result<()> {
        let element = match hint & 0xffff {
            code @ 0..=3 => self.llvm.int_type(8 << code)?,
            4 => self.llvm.plain_type(TypeKind::Half)?,
            5 => self.llvm.plain_type(TypeKind::Float)?,
            6 => self.llvm.plain_type(TypeKind::Double)?,
            _ => return Err(Fault::unsupported("VecTypeHint names an unknown type")),
        };
        let ty = match hint >> 16 {
            0 | 1 => element,
            length => self.llvm.vector_type(element, length)?,
        };
        let parts = [self.type_example(ty)?, self.metadata_word(1)?];
        self.attach_list(kernel, "vec_type_hint", &parts);
        Ok(())
    }
}
