//! Fuzzes the parser of Khronos assembly.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rspv_fuzz::convert(input, rspv::SpirvForm::Assembly));
