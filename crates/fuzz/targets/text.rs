//! Fuzzes the parser of llvm-spirv's text form.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rspv_fuzz::convert(input, rspv::SpirvForm::Text));
