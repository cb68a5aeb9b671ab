//! The verifier: it checks in linear time that a module is well formed and well typed.
//!
//! It always runs on what the SPIR-V reader made, so that passes can trust the counts, kinds and
//! types of operands, and on what the SPIR-V writer is given, so that a fault in a pass becomes an
//! error and not a bad module. SPIR-V input is excused a few faults that producers are known to make
//! and that LLVM IR cannot show, such as a wrong pointee type.

mod composites;
mod control;
mod functions;
mod globals;
mod ir_only;
mod memory;
mod operands;
mod shader_forms;
mod signatures;
mod vendor;

use crate::{
    Error, Function, Module, Op, OpExt, Operand, Operands, Ops, Origin, Result, Stage, Type,
    TypeKind,
};

/// Checks that `module` is what `stage` says.
pub fn verify(module: &Module, stage: Stage) -> Result<()> {
    globals::verify(module, stage)?;
    let mut verifier = functions::Verifier::default();
    module.functions.iter().try_for_each(|(&func, body)| verifier.verify(module, stage, func, body))
}

/// One instruction under check, in a function or outside.
#[derive(Clone, Copy)]
struct Subject<'a> {
    module: &'a Module,
    stage: Stage,
    body: &'a Function,
    op: Op,
    ty: Option<Type>,
    operands: &'a [Operand],
}

impl Subject<'_> {
    /// Checks the rules that do not depend on where the instruction stands.
    #[inline]
    fn verify(&self) -> Result<()> {
        self.operand_kinds()?;
        match signatures::of(self.op) {
            Some(_) if self.compares_pointers() => self.expect(1, self.operand_type(0)?),
            Some(signature) => self.signature(signature),
            None => self.irregular(),
        }
    }

    /// LLVM compares pointers as it does integers.
    #[inline]
    fn compares_pointers(&self) -> bool {
        let is_pointer = |ty| self.module.storage_class(self.module.scalar_of(ty)).is_some();
        self.has_llvm_forms()
            && Ops::INT_COMPARISONS.has(self.op)
            && self.operand_type(0).is_ok_and(is_pointer)
    }

    fn irregular(&self) -> Result<()> {
        match self.op {
            Op::Load | Op::Store => self.load_or_store(),
            Op::Variable | Op::UntypedVariableKHR => self.variable(),
            Op::AccessChain | Op::InBoundsAccessChain => self.access_chain(false),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.access_chain(true),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
                self.untyped_access_chain(false)
            }
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
                self.untyped_access_chain(true)
            }
            Op::Bitcast => self.bitcast(),
            Op::ConvertPtrToU => self.address(),
            Op::CompositeExtract | Op::CompositeInsert => self.extract_or_insert(),
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
                self.construct()
            }
            Op::VectorShuffle => self.shuffle(),
            Op::Select => self.select(),
            Op::Phi => self.phi(),
            Op::Switch => self.switch(),
            Op::FunctionCall => self.call(),
            _ => self.vendor(),
        }
    }

    #[inline]
    fn result(&self) -> Result<Type> {
        self.ty.ok_or_else(|| self.fault("it has no result type"))
    }

    /// The type of the value that is operand `index`.
    #[inline]
    fn operand_type(&self, index: usize) -> Result<Type> {
        let ty = self.body.type_of(self.module, self.operands.value(index)?);
        ty.ok_or_else(|| self.fault(&format!("operand {index} has no type")))
    }

    fn is_input(&self) -> bool {
        self.module.origin == Origin::Spirv
    }

    /// Whether it may have a form that only LLVM has, such as a sum of booleans.
    #[inline]
    fn has_llvm_forms(&self) -> bool {
        match self.stage {
            Stage::Read => !self.is_input(),
            stage => stage != Stage::Legal,
        }
    }

    /// Whether the type of a pointer says what it is used as.
    #[inline]
    fn has_true_pointees(&self) -> bool {
        matches!(self.stage, Stage::Typed | Stage::Legal)
    }

    #[inline]
    fn is_int(&self, ty: Type) -> bool {
        let op = self.module.type_op(ty);
        op == Op::TypeInt || op == Op::TypeBool && self.has_llvm_forms()
    }

    /// Whether a value of the type `found` may stand where one of the type `wanted` should.
    #[inline]
    fn fits(&self, found: Type, wanted: Type) -> bool {
        found == wanted || self.are_alike(found, wanted)
    }

    fn are_alike(&self, found: Type, wanted: Type) -> bool {
        let module = self.module;
        let (found_scalar, wanted_scalar) = (module.scalar_of(found), module.scalar_of(wanted));
        // A type that has been replaced in place, as small floats are, may now have a twin.
        let is_twin = matches!(module.kind(found_scalar), kind @ TypeKind::Int { .. } if kind == module.kind(wanted_scalar));
        if is_twin && self.has_llvm_forms() {
            return module.vector_len(found) == module.vector_len(wanted);
        }
        let class = module.storage_class(found_scalar);
        let is_untyped = |ty| module.pointee(ty).is_none();
        class.is_some()
            && class == module.storage_class(wanted_scalar)
            && module.vector_len(found) == module.vector_len(wanted)
            && (!self.has_true_pointees() || is_untyped(found_scalar) || is_untyped(wanted_scalar))
    }

    /// Refuses operand `index` unless it has the type `wanted`.
    #[inline]
    fn expect(&self, index: usize, wanted: Type) -> Result<()> {
        if self.fits(self.operand_type(index)?, wanted) {
            return Ok(());
        }
        Err(self.fault(&format!("operand {index} has the wrong type")))
    }

    #[inline]
    fn require(&self, holds: bool, fault: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(fault)) }
    }

    #[cold]
    fn fault(&self, fault: &str) -> Error {
        let prefix = if self.op.set() == crate::InstSet::Core { "Op" } else { "" };
        Error::invalid(format!("{prefix}{}: {fault}", self.op.describe()))
    }
}
