//! Builds `client.c` against the shared library, and runs it.

use rspv_testkit::Sandbox;

/// A sandbox that holds the library and its header.
fn sandbox(name: &str) -> Sandbox {
    let sandbox = Sandbox::new(env!("CARGO_TARGET_TMPDIR"), name);
    let library = std::env::current_exe().unwrap().with_file_name("librspv_c.so");
    std::os::unix::fs::symlink(library, sandbox.path("librspv_c.so")).unwrap();
    sandbox.write("rspv.h", include_str!("../include/rspv.h"));
    sandbox
}

#[test]
fn a_c_program_translates_on_many_threads_in_silence_and_without_leaks() {
    let sandbox = sandbox("c-client");
    sandbox.write("client.c", include_str!("client.c"));
    let printed = sandbox.run(concat!(
        "cc -Wall -Werror client.c -o client -pthread -I. -L. -lrspv_c ",
        "$(llvm-config --cflags --ldflags --libs) -DVERSION='\"",
        env!("CARGO_PKG_VERSION"),
        "\"'\nLD_LIBRARY_PATH=. ./client 2>&1"
    ));
    assert_eq!(printed, "");
}

#[test]
fn the_library_exports_only_its_own_symbols_and_needs_no_llvm() {
    let sandbox = sandbox("c-symbols");
    let exported = sandbox.run("nm --dynamic --defined-only --format=just-symbols librspv_c.so");
    assert_eq!(exported, "rspv_result_free\nrspv_translate\nrspv_version\n");
    assert!(!sandbox.run("ldd librspv_c.so").contains("LLVM"));
}
