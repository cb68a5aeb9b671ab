//! Gives each block one convergence token, since a block is placed inside a loop or outside it whole.

use rspv_ir::{Builder, Llvm, Result, Rewrite};

/// Splits a block where its token changes, as it does when the code that ends in a `break` has been
/// merged with the code after the loop.
pub fn separate(builder: &mut Builder<'_>) -> Result<()> {
    let insts = &builder.func.insts;
    if !builder.func.body().any(|inst| insts.op(inst) == Llvm::ConvergenceLoop) {
        return Ok(());
    }
    let mut last = None;
    builder.rewrite(|builder, inst| {
        if builder.func.insts.op(inst) == Llvm::ConvergenceUse {
            let (block, token) =
                (builder.block(), builder.func.insts.operands(inst).first().copied());
            if last.is_some_and(|(earlier, other)| earlier == block && other != token) {
                let rest = builder.new_block();
                builder.branch(rest);
                builder.start_block(rest);
            }
            last = Some((builder.block(), token));
        }
        Ok(Rewrite::Keep)
    })
}
