//! Development tasks, run as `cargo xtask TASK`.

mod grammar;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [task, headers] if task == "grammar" => grammar::generate(headers.as_ref()),
        _ => anyhow::bail!("usage: cargo xtask grammar SPIRV_HEADERS/include/spirv/unified1"),
    }
}
