//! Initialisers that are no LLVM constants, since specialisation decides them or their size.

use rspv_ir::{Access, Builder, Func, LinkageType, Module, Op, Result, StorageClass, operands};

use super::Raiser;
use super::variables::add_variable;

impl Raiser {
    /// Has each entry point store them when it starts. An exported function may be called any
    /// number of times, so there a flag says whether that has been done.
    pub fn initialise_late(&mut self, module: &mut Module) -> Result<()> {
        if self.variables.late_initialisers.is_empty() {
            return Ok(());
        }
        let entries = module.entry_functions();
        let is_exported =
            |&func: &Func| module.linkage(func).is_some_and(|it| it.1 != LinkageType::Import);
        let starts: Vec<_> = module.definitions().into_iter().filter(is_exported).collect();
        let is_library = starts.iter().any(|func| !entries.contains(func));
        let void = module.void_type();
        let initialise = module.add_function(void, &[]);
        module.set_name(initialise, "spirv.initialise");
        module.edit(initialise, |b| self.store_initialisers(b, is_library))?;
        for func in starts {
            module.edit(func, |b| {
                let call = b.create(Op::FunctionCall, Some(void), &operands![initialise]);
                b.func
                    .entry()
                    .into_iter()
                    .for_each(|entry| b.func.blocks[entry].insts.insert(0, call));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn store_initialisers(&mut self, b: &mut Builder<'_>, only_once: bool) -> Result<()> {
        self.body = Default::default();
        let (entry, [first, done]) = (b.block(), [(); 2].map(|()| b.new_block()));
        if only_once {
            let (ty, [no, yes]) =
                (b.module.bool_type(), [false, true].map(|it| b.module.const_bool(it)));
            let flag = add_variable(b.module, StorageClass::Private, ty, Some(no));
            b.module.set_name(flag, "spirv.initialised");
            let is_done = b.emit(Op::Load, ty, &operands![flag]);
            b.branch_if(is_done, done, first);
            b.start_block(first);
            b.effect(Op::Store, &operands![flag, yes]);
        }
        for (place, value) in std::mem::take(&mut self.variables.late_initialisers) {
            self.assign(b, place, value, Access::default())?;
        }
        b.branch(done);
        b.start_block(done);
        b.effect(Op::Return, &[]);
        b.func.blocks[entry].insts.splice(0..0, self.body.prologue.drain(..));
        Ok(())
    }
}
