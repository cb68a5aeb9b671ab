//! The names of the functions that stand for an intrinsic in a kernel module, such as
//! `rspv.llvm_bswap_i32`. The reverse translation makes their calls intrinsics again.

use rspv_ir::{Llvm, Op, OpExt};

/// The intrinsics whose helpers have `PREFIX`, which marks those to turn back.
const RAISED: [Op; 4] = [Llvm::Bswap, Llvm::Fshl, Llvm::Fshr, Llvm::Memset];
const PREFIX: &str = "rspv.";
/// The prefix of llvm-spirv's helpers. Its reader fails on an internal function with such a name.
const EXPORTED_PREFIX: &str = "spirv.";

/// The name of the helper for `intrinsic`. `suffixes` spells its types, as in `_v4i32`.
pub fn helper_for(intrinsic: Op, suffixes: &str) -> String {
    let prefix = if RAISED.contains(&intrinsic) { PREFIX } else { "" };
    format!("{prefix}{}{suffixes}", intrinsic.describe().replace('.', "_"))
}

/// The intrinsic that a helper of this name stands for.
pub fn intrinsic_behind(helper: &str) -> Option<String> {
    let name =
        helper.strip_prefix(PREFIX).or(helper.strip_prefix(EXPORTED_PREFIX))?.replace('_', ".");
    let names =
        |op: &Op| name.strip_prefix(op.describe()).is_some_and(|rest| rest.starts_with('.'));
    RAISED.iter().any(names).then_some(name)
}
