//! What `--spirv-print-report` prints.

pub(crate) fn describe(_: &[u32]) -> rspv_ir::Result<String> {
    Err(rspv_ir::Error::unsupported("the report is not written yet"))
}
