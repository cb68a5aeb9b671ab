//! Keeps the table in `docs/extensions.md` equal to the grammar. `BLESS=1` rewrites it.

use super::hints::is_hint_extension;
use rspv_ir::{Capability, Extension};

const MANUAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/extensions.md");
const MARKER: &str = "<!-- table -->\n";

fn row(extension: Extension) -> String {
    let capabilities = Capability::KIND.enumerants().iter();
    let brought =
        capabilities.filter(|capability| capability.requires.extensions().contains(&extension));
    let names: Vec<_> = brought.map(|capability| capability.legacy_name()).collect();
    let hint = if is_hint_extension(extension) { "hint" } else { "" };
    format!("| `{extension}` | {} | {hint} |\n", names.join(", "))
}

#[test]
fn the_table_of_extensions_is_current() {
    let manual = std::fs::read_to_string(MANUAL).unwrap();
    let (prose, _) = manual.split_once(MARKER).unwrap();
    let rows: String = Extension::all().map(row).collect();
    let current = format!("{prose}{MARKER}| extension | capabilities | |\n|---|---|---|\n{rows}");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(MANUAL, current).unwrap();
    } else {
        assert!(manual == current, "docs/extensions.md is stale; run this test with BLESS=1");
    }
}
