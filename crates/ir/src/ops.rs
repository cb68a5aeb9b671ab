//! Facts about opcodes that the grammar does not hold.

use crate::debug::Debug;
use crate::{Class, Llvm, Op, Operand, Shader, StorageClass};

/// The operation that an `OpSpecConstantOp` holds, with its own operands; any other one itself.
#[inline]
pub fn held_operation(op: Op, operands: &[Operand]) -> (Op, &[Operand]) {
    match (op, operands) {
        (Op::SpecConstantOp, [Operand::Word(held), own @ ..]) => (Op(*held), own),
        _ => (op, operands),
    }
}

/// Questions about any opcode, the IR-only ones too.
pub trait OpExt: Copy {
    /// Whether it ends a block.
    fn is_terminator(self) -> bool;
    /// Whether it carries a loop's hints.
    fn controls_loop(self) -> bool;
    /// Whether it gives the address of a part of what its base points to.
    fn is_access_chain(self) -> bool;
    /// Whether it is an access chain whose first index steps over whole pointees.
    fn steps_over_base(self) -> bool;
    /// Whether it is an access chain that promises to stay inside its object.
    fn stays_in_bounds(self) -> bool;
    /// Whether it gives the same address with another type or in another storage class.
    fn casts_pointer(self) -> bool;
    /// Whether it gives an undefined value, or poison.
    fn is_undefined(self) -> bool;
    /// Whether it gives a constant that every type has: zero, an undefined value or poison.
    fn is_blank(self) -> bool;
    /// Whether it declares a variable.
    fn is_variable(self) -> bool;
    /// For the type of a handle, what it points into where LLVM has it as a pointer.
    fn handle_class(self) -> Option<StorageClass>;
    /// The same access chain without the promise to stay in bounds; any other opcode itself.
    fn without_bounds(self) -> Self;
    /// Whether it is a core instruction that does nothing but compute its result.
    fn only_computes(self) -> bool;
    /// Whether SPIR-V has no such instruction.
    fn is_ir_only(self) -> bool;
    /// Whether it is a [`Debug`] record, which is no use of its operands.
    fn is_debug_record(self) -> bool;
    /// Its name, for messages.
    fn describe(self) -> &'static str;
}

impl OpExt for Op {
    #[inline]
    fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Branch
                | Op::BranchConditional
                | Op::Switch
                | Op::Return
                | Op::ReturnValue
                | Op::Unreachable
                | Op::Kill
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
    }

    #[inline]
    fn controls_loop(self) -> bool {
        matches!(self, Op::LoopMerge | Op::LoopControlINTEL)
    }

    #[inline]
    fn is_access_chain(self) -> bool {
        self.steps_over_base()
            || matches!(
                self,
                Op::AccessChain
                    | Op::InBoundsAccessChain
                    | Op::UntypedAccessChainKHR
                    | Op::UntypedInBoundsAccessChainKHR
            )
    }

    #[inline]
    fn steps_over_base(self) -> bool {
        matches!(
            self,
            Op::PtrAccessChain
                | Op::InBoundsPtrAccessChain
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
        )
    }

    #[inline]
    fn stays_in_bounds(self) -> bool {
        self.without_bounds() != self
    }

    #[inline]
    fn casts_pointer(self) -> bool {
        matches!(
            self,
            Op::Bitcast
                | Op::PtrCastToGeneric
                | Op::GenericCastToPtr
                | Op::PtrCastToCrossWorkgroupINTEL
                | Op::CrossWorkgroupCastToPtrINTEL
                | Llvm::AddrSpaceCast
        )
    }

    #[inline]
    fn is_undefined(self) -> bool {
        matches!(self, Op::Undef | Op::PoisonKHR)
    }

    #[inline]
    fn is_blank(self) -> bool {
        self == Op::ConstantNull || self.is_undefined()
    }

    #[inline]
    fn is_variable(self) -> bool {
        matches!(self, Op::Variable | Op::UntypedVariableKHR)
    }

    fn handle_class(self) -> Option<StorageClass> {
        match self {
            Op::TypeOpaque | Op::TypeTokenINTEL | Llvm::TypeToken => None,
            Op::TypeSampler => Some(StorageClass::UniformConstant),
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeQueue | Op::TypeReserveId => {
                Some(StorageClass::Function)
            }
            _ if self.describe().starts_with("TypeAvc") => Some(StorageClass::Function),
            _ => Some(StorageClass::CrossWorkgroup),
        }
    }

    #[inline]
    fn without_bounds(self) -> Op {
        match self {
            Op::InBoundsAccessChain => Op::AccessChain,
            Op::InBoundsPtrAccessChain => Op::PtrAccessChain,
            Op::UntypedInBoundsAccessChainKHR => Op::UntypedAccessChainKHR,
            Op::UntypedInBoundsPtrAccessChainKHR => Op::UntypedPtrAccessChainKHR,
            other => other,
        }
    }

    #[inline]
    fn only_computes(self) -> bool {
        self.info().is_some_and(|info| {
            matches!(
                info.class,
                Class::Composite
                    | Class::Conversion
                    | Class::Arithmetic
                    | Class::Bit
                    | Class::RelationalAndLogical
            )
        })
    }

    #[inline]
    fn is_ir_only(self) -> bool {
        self.set().0 >= Llvm::SET.0
    }

    #[inline]
    fn is_debug_record(self) -> bool {
        self.set() == Debug::SET
    }

    fn describe(self) -> &'static str {
        self.info().map(|info| info.name()).or(Llvm::name(self)).unwrap_or(match self {
            Debug::Declare => "debug.declare",
            Debug::Value => "debug.value",
            Shader::Bind => "shader.bind",
            Shader::BindCounter => "shader.bind_counter",
            Shader::Pointer => "shader.pointer",
            Shader::Length => "shader.length",
            Shader::Members => "shader.members",
            Shader::NonUniformIndex => "shader.non_uniform_index",
            Shader::Descriptor => "shader.descriptor",
            Shader::SpecId => "shader.spec_id",
            Shader::Pointee => "shader.pointee",
            Shader::Pin => "shader.pin",
            _ => "unknown operation",
        })
    }
}
