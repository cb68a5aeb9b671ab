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
pub mod rspv_passes {
    use super::*;
    pub fn legalise(_: &mut Module, _: &ForwardOptions) -> Result<()> {
        Ok(())
    }
    pub fn specialise(_: &mut Module, _: &ReverseOptions) -> Result<()> {
        Ok(())
    }
}
pub mod rspv_spirv_writer {
    use super::*;
    pub fn write(_: &Module, _: &ForwardOptions) -> Result<Vec<u32>> {
        missing("the SPIR-V writer")
    }
    pub fn to_text(_: &[u32]) -> Result<String> {
        missing("to_text")
    }
    pub fn to_assembly(_: &[u32]) -> Result<String> {
        missing("to_assembly")
    }
}
pub mod rspv_spirv_reader {
    use super::*;
    pub fn read(_: &[u32], _: &ReverseOptions) -> Result<Module> {
        missing("the SPIR-V reader")
    }
    pub fn from_binary(_: &[u8]) -> Result<Vec<u32>> {
        missing("from_binary")
    }
    pub fn from_text(_: &[u8]) -> Result<Vec<u32>> {
        missing("from_text")
    }
    pub fn from_assembly(_: &[u8]) -> Result<Vec<u32>> {
        missing("from_assembly")
    }
}
pub mod rspv_llvm_writer {
    use super::*;
    use rspv_llvm::inkwell;
    pub fn write<'c>(
        _: &Module,
        _: &'c inkwell::context::Context,
        _: &ReverseOptions,
    ) -> Result<inkwell::module::Module<'c>> {
        missing("the LLVM writer")
    }
}
