// A kernel in Rust, as the manual builds it. A failed check ends the work-item.
// The vectoriser of Intel's runtime crashes on the unoptimised one.
// RUN: export CL_CONFIG_USE_VECTORIZER=false; for level in 0 2; do for debug in 0 2; do \
// RUN:   rustc --edition 2024 --crate-type cdylib -C panic=abort -C opt-level=$level -C debuginfo=$debug --emit llvm-bc %s -o %t.bc; \
// RUN:   rspv --mtriple spir64 --kernel lengths %t.bc -o %t.spv; \
// RUN:   bash %S/Inputs/twice.sh %t.spv lengths --items=5 u32:2,0,9,1,3 'u32*5' u64=5 | FileCheck %s; \
// RUN: done; done
// RUN: not rspv --mtriple spir64 --kernel length %t.bc 2>&1 | FileCheck %s --check-prefix=NAME

// CHECK: 2 0 9 1 3
// CHECK-NEXT: 5100 3101 0 6100 0
// NAME: --kernel names @length, and the module defines no such function

#![no_std]

static METALS: [&str; 4] = ["tin", "copper", "steel", ""];

unsafe extern "C" {
    safe fn __spirv_BuiltInGlobalInvocationId(dimension: i32) -> usize;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[inline(never)]
fn score(name: &str) -> Result<u32, &str> {
    let wide = (name.len() as u128) << 100;
    let length = u32::try_from(wide / (1 << 100)).map_err(|_| name)?;
    name.bytes().next().map(|_| length * 1000 + 100 + u32::from(name == "tin")).ok_or(name)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lengths(choices: *const u32, scores: *mut u32, count: usize) {
    let choices = unsafe { core::slice::from_raw_parts(choices, count) };
    let scores = unsafe { core::slice::from_raw_parts_mut(scores, count) };
    let item = __spirv_BuiltInGlobalInvocationId(0);
    assert_eq!(choices.len(), 5, "item {item} has {count} choices");
    scores[item] = score(core::hint::black_box(METALS[choices[item] as usize])).unwrap();
}
