//! Stand-ins for the stages that are not written yet. This file goes when the last one is.
#![allow(dead_code)]

use ::rspv_ir::{Error, ForwardOptions, Module, Result, ReverseOptions};

fn missing<T>(stage: &str) -> Result<T> {
    Err(Error::unsupported(format!("{stage} is not written yet")))
}

pub fn shader_raise(_: &mut Module) -> Result<()> {
    missing("shader::raise")
}

pub mod rspv_ir {
    use super::*;
    pub fn verify(_: &Module) -> Result<()> {
        Ok(())
    }
}
pub mod rspv_llvm_reader {
    use super::*;
    pub fn read(_: rspv_llvm::Module<'_>, _: &ForwardOptions) -> Result<Module> {
        missing("the LLVM reader")
    }
}
pub mod rspv_builtins {
    use super::*;
    pub fn lower(_: &mut Module, _: &ForwardOptions) -> Result<()> {
        Ok(())
    }
    pub fn raise(_: &mut Module, _: &ReverseOptions) -> Result<()> {
        Ok(())
    }
}
