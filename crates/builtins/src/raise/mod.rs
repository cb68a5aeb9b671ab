//! Turns the operations that LLVM has no instruction for into calls of builtins.

mod callee;
mod declarations;
mod native;
mod raising;
mod spelling;

use rspv_ir::entity::EntitySet;
use rspv_ir::{Builder, Func, Inst, Module, Op, Result, ReverseOptions, Rewrite, TargetEnv, Value};
use rustc_hash::FxHashMap;

pub(crate) use callee::{Callee, Form, Param, Part, Spelling, callee};
pub use declarations::Declarations;
pub use raising::Raising;

use crate::families::{self, small_floats, variables};
use crate::shader;
use native::Natives;

/// Replaces each operation that LLVM has no instruction for by a call of a mangled declaration,
/// named as `options.target_env` says. What OpenCL C has no name for gets its `__spirv_*` one.
pub fn raise(module: &mut Module, options: &ReverseOptions) -> Result<()> {
    let env = if module.target.is_hlsl() { TargetEnv::SpvIr } else { options.target_env };
    let definitions = module.definitions();
    let mut declarations = Declarations::new(module, options);
    variables::raise(module, options, &mut declarations)?;
    let natives = Natives::new(module, env);
    let mut first_users = FxHashMap::default();
    for func in definitions {
        let known = module.functions.len();
        let body = &module.functions[&func];
        if natives.has_foreign_types || body.body().any(|inst| !natives.covers(module, body, inst))
        {
            let mut pass = Pass {
                env,
                natives: &natives,
                declarations: &mut declarations,
                deferred: Vec::new(),
            };
            pass.run(module, func)?;
        }
        let position = module.functions.get_index_of(&func);
        first_users.extend(module.functions.keys().skip(known).map(|&added| (added, position)));
    }
    declarations.keep_apart(module);
    if env == TargetEnv::SpvIr && !first_users.is_empty() {
        // As in a compiler's output, each declaration follows the function that first calls it.
        let mut positions = 0..;
        module.functions.sort_by_cached_key(|func, _| {
            let own = positions.next();
            (first_users.get(func).copied().unwrap_or(own), own)
        });
    }
    if env != TargetEnv::SpvIr {
        families::avc::erase_types(module);
    }
    if natives.has_foreign_types {
        small_floats::erase_types(module);
    }
    if module.target.is_hlsl() {
        shader::raise::remove_replaced_builtins(module);
        shader::raise::mark_convergence(module, options.llvm_version)?;
    }
    Ok(())
}

/// The raising of one function.
struct Pass<'a> {
    env: TargetEnv,
    natives: &'a Natives,
    declarations: &'a mut Declarations,
    /// Instructions that their users look through, so that they may end up unused.
    deferred: Vec<Inst>,
}

impl Pass<'_> {
    fn run(&mut self, module: &mut Module, func: Func) -> Result<()> {
        let mut destinations = raising::find_destinations(module, func);
        module.rewrite(func, |b, inst| self.visit(b, inst, &mut destinations))?;
        if !self.deferred.is_empty() {
            module.edit(func, |b| self.settle_deferred(b))?;
        }
        Ok(())
    }

    fn visit(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        destinations: &mut raising::Destinations,
    ) -> Result<Rewrite> {
        let op = b.func.insts.op(inst);
        if op == Op::Store && destinations.take_spent_store(inst) {
            return Ok(Rewrite::Remove);
        }
        if self.natives.has_foreign_types {
            families::matrices::raise_constants(b, inst, self.declarations)?;
        }
        let pairs_image = matches!(op, Op::SampledImage | Op::VmeImageINTEL)
            && (self.env != TargetEnv::SpvIr || b.module.target.is_hlsl());
        if pairs_image || op == Op::Bitcast && self.natives.has_foreign_types {
            self.deferred.push(inst);
            return Ok(Rewrite::Keep);
        }
        if self.natives.covers(b.module, b.func, inst) {
            return Ok(Rewrite::Keep);
        }
        Raising::new(b, inst, self.env, self.declarations)?.raise(destinations)
    }

    fn settle_deferred(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let (mut deferred, mut used) = (EntitySet::new(), EntitySet::new());
        deferred.extend(self.deferred.iter().copied());
        let operands = b.func.body().flat_map(|inst| b.func.insts.operands(inst));
        operands
            .filter_map(|it| it.inst().filter(|&it| deferred.contains(it)))
            .for_each(|it| _ = used.insert(it));
        b.rewrite(|b, inst| {
            if !deferred.contains(inst) {
                return Ok(Rewrite::Keep);
            }
            if b.func.insts.op(inst) == Op::Bitcast {
                if let Some(same) = small_floats::erased_bitcast(b, Value::Inst(inst))? {
                    return Ok(Rewrite::Replace(same));
                } else if self.natives.covers(b.module, b.func, inst) {
                    return Ok(Rewrite::Keep);
                }
            }
            if !used.contains(inst) {
                return Ok(Rewrite::Remove);
            }
            Raising::new(b, inst, self.env, self.declarations)?.raise(&mut Default::default())
        })
    }
}
