//! Fuzzes the reader and the verifier of bitcode.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(module) = rspv_llvm::decode(input)
        && rspv_llvm::verify(&module).is_ok()
    {
        let _ = rspv_llvm::verify_debug_info(&module);
    }
});
