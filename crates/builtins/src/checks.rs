//! Rules on operands.
use rspv_ir::{Builder, ForwardOptions, Result, Value};
pub fn operation(_: &mut Builder<'_>, _: Value, _: Option<&ForwardOptions>) -> Result<()> {
    Ok(())
}
