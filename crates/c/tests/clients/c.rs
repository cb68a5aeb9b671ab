//! The C interface.

use crate::sandbox;

#[test]
fn a_c_program_translates_on_many_threads_in_silence_and_without_leaks() {
    let printed = sandbox("c-client").run(concat!(
        "cc -Wall -Werror crate/tests/clients/client.c -o client -pthread -Irspv/include ",
        "-Lrspv/lib -lrspv_c $(llvm-config --cflags --ldflags --libs) -DVERSION='\"",
        env!("CARGO_PKG_VERSION"),
        "\"'\nLD_LIBRARY_PATH=rspv/lib ./client 2>&1"
    ));
    assert_eq!(printed, "");
}

#[test]
fn the_library_exports_what_its_header_declares_and_needs_no_llvm() {
    let sandbox = sandbox("c-symbols");
    let exported = sandbox.run("nm -D --defined-only --format=just-symbols rspv/lib/librspv_c.so");
    let declared = sandbox.run(r"grep -oP 'rspv_\w+(?=\()' rspv/include/rspv.h | LC_ALL=C sort");
    assert_eq!(exported, declared);
    let dynamic = sandbox.run("readelf --dynamic rspv/lib/librspv_c.so");
    assert!(!dynamic.contains("LLVM") && !dynamic.contains("stdc++"), "{dynamic}");
    assert!(dynamic.contains("[librspv_c.so.0]"), "{dynamic}");
}
