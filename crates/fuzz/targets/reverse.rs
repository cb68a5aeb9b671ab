//! Fuzzes the translation of SPIR-V to LLVM IR.

#![no_main]

use rspv::{Action, LlvmForm};

libfuzzer_sys::fuzz_target!(|input: &[u8]| rspv_fuzz::run(
    Action::Reverse(LlvmForm::Bitcode),
    input
));
