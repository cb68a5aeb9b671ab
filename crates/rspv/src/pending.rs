//! Stand-ins for the stages that are not written yet. This file goes when the last one is.
#![allow(dead_code)]

use ::rspv_ir::{Error, Module, Result};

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
