//! Fuzzes the translation of bitcode to SPIR-V.

#![no_main]

use rspv::{Action, SpirvForm};

libfuzzer_sys::fuzz_target!(|input: &[u8]| rspv_fuzz::run(
    Action::Forward(SpirvForm::Binary),
    input
));
