//! The `rspv` command.

mod cli;

/// It replaces `malloc` as well, which makes LLVM's reader a quarter faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}

/// LLVM's timers name this function, and rspv runs none. Without it, a static link would take in
/// glibc's own `malloc`, which clashes with mimalloc's.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "it stands in for a C function of the same signature")]
#[unsafe(no_mangle)]
extern "C" fn mallinfo2() -> libc::mallinfo2 {
    // SAFETY: the struct holds only counters.
    unsafe { std::mem::zeroed() }
}
