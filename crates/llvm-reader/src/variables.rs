//! Global variables, and the linkage that they share with functions.

use crate::pipe_storage::describes_pipe_storage;
use crate::{Reader, inside, untranslatable};
use rspv_ir::{
    Decoration, Extension, Global, LinkageType, Op, OperandList, Result, StorageClass, Value,
    operands,
};
use rspv_llvm::{self as llvm, Linkage, ValueKind};

pub(crate) fn is_internal(global: llvm::Value<'_>) -> bool {
    matches!(global.linkage(), Linkage::Internal | Linkage::Private)
}

/// Whether a variable only tells LLVM something about other globals, as `llvm.used` does.
fn is_bookkeeping(variable: llvm::Value<'_>) -> bool {
    variable.section().is_some_and(|section| section == "llvm.metadata")
        || matches!(
            variable.name(),
            "llvm.used" | "llvm.compiler.used" | crate::extensions::annotations::GLOBAL_LIST
        )
}

fn refuse_shared_thread_local(variable: llvm::Value<'_>, class: StorageClass) -> Result<()> {
    let is_shared = matches!(
        class,
        StorageClass::CrossWorkgroup | StorageClass::Workgroup | StorageClass::Function
    );
    let is_own_state = !variable.is_declaration() && !variable.is_constant_variable();
    if is_shared && is_own_state && variable.is_thread_local() {
        return Err(untranslatable(format_args!(
            "@{} is thread_local, but all work-items would share its address space.",
            variable.name()
        )));
    }
    Ok(())
}

impl<'a> Reader<'a> {
    pub(crate) fn read_variables(&mut self) -> Result<()> {
        for variable in self.llvm.variables() {
            let is_own = is_internal(variable) || variable.is_declaration();
            let only_if_used = is_bookkeeping(variable)
                && !self.is_vector_compute_variable(variable)
                || self.is_unplaced(variable) && is_own
                || variable.is_declaration() && self.unwinding.has_handlers;
            if !only_if_used && !self.is_structor_list(variable) {
                self.constant(variable).map_err(inside(variable))?;
            }
        }
        self.initialise_variables()
    }

    /// Whether a kernel's variable has no address space, so that a pass must find it one.
    fn is_unplaced(&self, variable: llvm::Value<'a>) -> bool {
        variable.ty().address_space() == 0
            && !self.module.target.is_hlsl()
            && !self.is_vector_compute_variable(variable)
    }

    pub(crate) fn declare_variable(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if describes_pipe_storage(source) {
            return self.pipe_storage(source);
        }
        let data = self.inner_type(source)?;
        let class = self.storage_class(source.ty().address_space())?;
        // No variable is `Generic`; only its address can be.
        let is_generic = class == StorageClass::Generic;
        let is_vector_compute = self.is_vector_compute_variable(source);
        let class = if is_vector_compute {
            StorageClass::Private
        } else if is_generic {
            StorageClass::CrossWorkgroup
        } else {
            class
        };
        if class != StorageClass::Function || !self.module.target.is_hlsl() {
            refuse_shared_thread_local(source, class)?;
        }
        let pointer = self.opaque_pointer(class);
        let operands = operands![class.0, data];
        let variable = self.module.globals.push(Op::UntypedVariableKHR, Some(pointer), &operands);
        self.module.roots.push(variable);
        self.name_global(source, variable);
        self.decorate_variable(source, variable)?;
        self.uninitialised.push_back((source, variable));
        Ok(if is_vector_compute {
            self.cast_address(variable, Op::Bitcast, StorageClass::Function)
        } else if is_generic {
            self.cast_address(variable, Op::PtrCastToGeneric, StorageClass::Generic)
        } else {
            variable.into()
        })
    }

    /// The address of `variable` as LLVM has it, where that is not in its storage class.
    fn cast_address(&mut self, variable: Global, cast: Op, class: StorageClass) -> Value {
        let pointer = self.opaque_pointer(class);
        self.module
            .globals
            .push(Op::SpecConstantOp, Some(pointer), &operands![cast.0, variable])
            .into()
    }

    fn decorate_variable(&mut self, source: llvm::Value<'a>, variable: Global) -> Result<()> {
        if self.module.target.keeps_promises {
            // A driver would fold the loads of a `Constant` that the host fills, such as HIP's
            // `__constant__`. Only AMD's flavour says both.
            let host_writes = source.is_externally_initialised() && !self.marks_host_access();
            if source.is_constant_variable() && !host_writes {
                self.module.globals.decorate(variable, Decoration::Constant, &[]);
            }
            if let Some(bytes) = source.alignment().and_then(|bytes| u32::try_from(bytes).ok()) {
                self.module.globals.decorate(variable, Decoration::Alignment, &operands![bytes]);
            }
        }
        self.read_global_decorations(source, variable)?;
        if self.module.target.is_hlsl() {
            self.read_member_decorations(source, variable)?;
        }
        Ok(())
    }

    /// Gives the variables declared so far their initialisers. These wait their turn because they
    /// may name further variables, in a cycle or in a chain of any length.
    pub(crate) fn initialise_variables(&mut self) -> Result<()> {
        while let Some((source, variable)) = self.uninitialised.pop_front() {
            if let Some(initialiser) = self.initialiser(source).map_err(inside(source))? {
                let mut operands = OperandList::from_slice(self.module.globals.operands(variable));
                operands.push(initialiser.into());
                self.module.globals.set_operands(variable, &operands);
            }
        }
        Ok(())
    }

    /// The initialiser that this module must supply.
    fn initialiser(&mut self, variable: llvm::Value<'a>) -> Result<Option<Value>> {
        let is_elsewhere = variable.linkage() == Linkage::AvailableExternally;
        let Some(source) = variable.initialiser().filter(|_| !is_elsewhere) else {
            return Ok(None);
        };
        if variable.linkage() == Linkage::Common {
            // Any other zero of a scalar type is a plain constant, so this tells the two apart.
            let ty = self.ty(source.ty())?;
            return Ok(Some(self.module.intern(Op::ConstantNull, Some(ty), &[]).into()));
        }
        if !matches!(source.kind(), ValueKind::Undef | ValueKind::Poison) {
            return self.constant(source).map(Some);
        }
        // `OpUndef` is no initialiser, so a constant struct gets a composite of them.
        if !variable.is_constant_variable() || source.ty().kind() != llvm::TypeKind::Struct {
            return Ok(None);
        }
        let members = self.types(source.ty().subtypes())?;
        let members: Vec<Value> = members.into_iter().map(|ty| self.module.undef(ty)).collect();
        let ty = self.ty(source.ty())?;
        Ok(Some(self.module.const_composite(ty, &members)))
    }

    /// Exports a variable under the name of its `alias`. SPIR-V gives it only one such name.
    pub(crate) fn export_variable_as(
        &mut self,
        source: llvm::Value<'a>,
        alias: llvm::Value<'a>,
    ) -> Result<()> {
        let variable = self.constant(source)?.global().filter(|&variable| {
            self.module.globals.op(variable) == Op::UntypedVariableKHR
                && self.module.linkage(variable).is_none()
        });
        let variable = variable.ok_or_else(|| {
            untranslatable(
                "SPIR-V cannot export a second name for a variable, or a part of one. \
                 Make the alias or the variable internal.",
            )
        })?;
        self.name_global(alias, variable);
        Ok(())
    }

    /// Gives a variable or function its name and its linkage.
    pub(crate) fn name_global(&mut self, source: llvm::Value<'a>, global: Global) {
        let name = source.name();
        if !name.is_empty() {
            self.module.set_name(global, name);
        }
        let linkage = match source.linkage() {
            Linkage::Internal | Linkage::Private => return,
            // The body is as good as the definition elsewhere, and must not clash with it.
            Linkage::AvailableExternally if source.kind() == ValueKind::Function => return,
            Linkage::AvailableExternally => LinkageType::Import,
            _ if source.is_declaration() => LinkageType::Import,
            Linkage::LinkOnceOdr | Linkage::WeakOdr
                if self.options.allows(Extension::SPV_KHR_linkonce_odr) =>
            {
                LinkageType::LinkOnceODR
            }
            Linkage::WeakAny | Linkage::LinkOnceAny
                if self.options.allows(Extension::SPV_AMD_weak_linkage) =>
            {
                LinkageType::WeakAMD
            }
            _ => LinkageType::Export,
        };
        self.module.set_linkage(global, name, linkage);
    }
}
