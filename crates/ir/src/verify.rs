//! The verifier: it checks in linear time that a module is well formed and well typed.
//!
//! It runs on what the SPIR-V reader made, so that later stages can trust the counts, kinds and
//! types of operands, and on what the SPIR-V writer is given, so that a fault in a pass
//! becomes an error and not a bad module. SPIR-V input is excused a few faults that producers are
//! known to make and that LLVM IR cannot show, such as a wrong pointee type.

mod composites;
mod control;
mod functions;
mod globals;
mod memory;
mod operands;
mod signatures;
mod vendor;

use crate::{Error, Function, Module, Op, OpExt, Operand, Operands, Origin, Result, Type};

/// Checks `module`. Operations that only the IR has are passed over.
pub fn verify(module: &Module) -> Result<()> {
    globals::verify(module)?;
    let mut verifier = functions::Verifier::default();
    module.functions.iter().try_for_each(|(&func, body)| verifier.verify(module, func, body))
}

/// One instruction under check, in a function or outside.
#[derive(Clone, Copy)]
struct Subject<'a> {
    module: &'a Module,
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
            Some(signature) => self.signature(signature),
            None => self.irregular(),
        }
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

    /// Whether a value of the type `found` may stand where one of the type `wanted` should.
    #[inline]
    fn fits(&self, found: Type, wanted: Type) -> bool {
        found == wanted || self.are_alike(found, wanted)
    }

    fn are_alike(&self, found: Type, wanted: Type) -> bool {
        let module = self.module;
        let (found_scalar, wanted_scalar) = (module.scalar_of(found), module.scalar_of(wanted));
        let class = module.storage_class(found_scalar);
        let is_untyped = |ty| module.pointee(ty).is_none();
        class.is_some()
            && class == module.storage_class(wanted_scalar)
            && module.vector_len(found) == module.vector_len(wanted)
            && (self.is_input() || is_untyped(found_scalar) || is_untyped(wanted_scalar))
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
