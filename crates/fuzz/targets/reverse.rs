//! Fuzzes the translation of SPIR-V to LLVM IR.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(rspv::spirv_to_llvm(input, &Default::default())));
