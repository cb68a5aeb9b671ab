//! The `rspv` command.

fn main() {}
