//! Typed handles: small `Copy` indices that are valid in the module or function that made them.

use cranelift_entity::{EntityRef, entity_impl, packed_option::ReservedValue};

/// Anything at module level: a type, constant, variable, string or function header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Global(u32);
entity_impl!(Global, "@");

/// An instruction or parameter of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst, "%");

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// An interned string; see [`Module::symbol`](crate::Module::symbol).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

macro_rules! global_subset {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub Global);

        impl From<$name> for Global {
            fn from(handle: $name) -> Global {
                handle.0
            }
        }

        impl EntityRef for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(Global::new(index))
            }
            #[inline]
            fn index(self) -> usize {
                self.0.index()
            }
        }

        impl ReservedValue for $name {
            fn reserved_value() -> Self {
                Self(Global::reserved_value())
            }
            fn is_reserved_value(&self) -> bool {
                self.0.is_reserved_value()
            }
        }
    };
}

global_subset! {
    /// A global that is a type. Types other than structs are interned, so `==` compares them.
    Type
}

global_subset! {
    /// A global that is a function header: `Op::Function`, whose result type is the return type and
    /// whose operands are the control mask and the function type.
    Func
}

/// What an instruction can use as data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A constant, a module-level variable or a function.
    Global(Global),
    /// A parameter or the result of an instruction.
    Inst(Inst),
}

impl Value {
    /// The global, if this is one.
    #[inline]
    pub fn global(self) -> Option<Global> {
        match self {
            Value::Global(global) => Some(global),
            Value::Inst(_) => None,
        }
    }

    /// The instruction or parameter, if this is one.
    #[inline]
    pub fn inst(self) -> Option<Inst> {
        match self {
            Value::Inst(inst) => Some(inst),
            Value::Global(_) => None,
        }
    }
}

impl From<Global> for Value {
    fn from(global: Global) -> Self {
        Value::Global(global)
    }
}

impl From<Func> for Value {
    fn from(func: Func) -> Self {
        Value::Global(func.0)
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Self {
        Value::Inst(inst)
    }
}
