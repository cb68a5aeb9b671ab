//! Adds to a module. Nothing is folded or simplified, and misuse is an error value.

mod annotate;
mod constants;
mod globals;
mod instructions;
mod types;

use std::cell::Cell;

pub use annotate::NewAttribute;

use crate::ffi::Bytes;
use crate::{Block, Metadata, Module, Value};

/// LLVM has no such thing: the operands are of the wrong kind or type, or out of range.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("its operands do not have the types that it needs")]
pub struct IllTyped;

/// What a [`Builder`] made.
pub type Built<T> = Result<T, IllTyped>;

fn accepted(done: bool) -> Built<()> {
    done.then_some(()).ok_or(IllTyped)
}

/// Makes types, constants, globals, metadata and instructions in one module.
///
/// Instructions go to the end of the current block. While there is none, the same methods make
/// constant expressions, and fail where LLVM has no such constant.
#[repr(C)]
pub struct Builder<'a> {
    module: Module<'a>,
    block: Cell<Option<Block<'a>>>,
    location: Cell<Option<Metadata<'a>>>,
    last_alloca: Cell<Option<Value<'a>>>,
}

unsafe extern "C" {
    safe fn rspv_set_target(module: Module<'_>, triple: Bytes<'_>, layout: Bytes<'_>) -> bool;
}

impl<'a> Builder<'a> {
    /// Gives `module` a target, and starts adding to it. It must not change in other ways meanwhile.
    pub fn new(module: &'a inkwell::module::Module<'_>, triple: &str, layout: &str) -> Built<Self> {
        let module = Module::new(module);
        accepted(rspv_set_target(module, triple.into(), layout.into()))?;
        Ok(Self { module, block: None.into(), location: None.into(), last_alloca: None.into() })
    }

    /// The module so far.
    pub fn module(&self) -> Module<'a> {
        self.module
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Option<Block<'a>> {
        self.block.get()
    }

    /// Chooses the block that instructions go to, and returns the one before.
    pub fn move_to(&self, block: Option<Block<'a>>) -> Option<Block<'a>> {
        self.block.replace(block)
    }

    /// Chooses the `DILocation` of the instructions that follow.
    pub fn set_location(&self, location: Option<Metadata<'a>>) {
        self.location.set(location);
    }
}
