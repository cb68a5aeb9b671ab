//! The `rspv` command.

mod cli;

/// It replaces `malloc` as well, which makes LLVM's reader a quarter faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
