//! Says with convergence tokens which loop each convergent call belongs to.
//!
//! In SPIR-V a block is part of a loop until the loop's merge, even if it never leads back to the
//! header. LLVM knows that only from the tokens.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Builder, Cfg, Dominators, Func, Function, Global, Inst, LinkageType, Llvm, LlvmVersion,
    Module, Op, Result, Rewrite, Shader, Symbol, operands,
};

/// From this release on, taking the address of a resource is convergent, and so needs a token.
const CONVERGENT_POINTERS: LlvmVersion = LlvmVersion(23);

/// Marks the functions that reach a convergent operation, and gives each such call its token.
pub fn mark_convergence(module: &mut Module, version: LlvmVersion) -> Result<()> {
    let attribute = module.symbol("convergent");
    if version >= CONVERGENT_POINTERS {
        mark_pointer_intrinsics(module, attribute);
    }
    let mut is_convergent = convergent_functions(module, attribute);
    let mut functions = module.definitions();
    functions.retain(|func| is_convergent[func.0]);
    if functions.is_empty() {
        return Ok(());
    }
    let pin = declare_pin(module);
    is_convergent[pin.0] = true;
    for func in functions {
        module.globals.decorate(func.0, Llvm::ATTRIBUTE, &operands![attribute]);
        module.edit(func, |b| add_tokens(b, &is_convergent, attribute, pin))?;
    }
    Ok(())
}

fn mark_pointer_intrinsics(module: &mut Module, attribute: Symbol) {
    for func in module.functions.keys().copied().collect::<Vec<_>>() {
        let rest = module.name_of(func).and_then(|name| name.strip_prefix("llvm.spv.resource.get"));
        if rest.is_some_and(|rest| rest.starts_with("pointer") || rest.starts_with("basepointer")) {
            module.globals.decorate(func.0, Llvm::ATTRIBUTE, &operands![attribute]);
        }
    }
}

/// A call that has an effect but does nothing. One uses the entry token at once, which LLVM 22 would
/// otherwise sink out of the entry block.
fn declare_pin(module: &mut Module) -> Func {
    let void = module.void_type();
    let pin = module.add_function(void, &[]);
    module.set_linkage(pin, "llvm.sideeffect", LinkageType::Import);
    pin
}

fn callee(body: &Function, inst: Inst) -> Option<Global> {
    body.insts.operands(inst).first()?.global().filter(|_| body.insts.op(inst) == Op::FunctionCall)
}

fn convergent_functions(module: &Module, attribute: Symbol) -> SecondaryMap<Global, bool> {
    let mut callers: SecondaryMap<Global, Vec<Func>> = SecondaryMap::new();
    for (&func, body) in &module.functions {
        body.body()
            .filter_map(|inst| callee(body, inst))
            .for_each(|callee| callers[callee].push(func));
    }
    let is_marked = |func: &Func| {
        let (body, mut own) = (&module.functions[func], module.globals.decorations(func.0));
        own.any(|decor| decor.kind == Llvm::ATTRIBUTE && decor.operands == operands![attribute])
            || body.body().any(|inst| body.insts.op(inst) == Shader::Pin)
    };
    let mut pending: Vec<Func> = module.functions.keys().copied().filter(is_marked).collect();
    let mut is_convergent = SecondaryMap::new();
    while let Some(func) = pending.pop() {
        is_convergent[func.0] = true;
        pending.append(&mut callers[func.0]);
    }
    is_convergent
}

/// The loops of a structured function, each named by its header.
#[derive(Default)]
struct Nest {
    /// The innermost loop around each block; for a header, its own.
    innermost: SecondaryMap<Block, Option<Block>>,
    outer: SecondaryMap<Block, Option<Block>>,
}

impl Nest {
    fn of(func: &Function) -> Nest {
        let cfg = Cfg::new(func);
        let (dominators, mut nest) = (Dominators::new(&cfg), Nest::default());
        let mut merge_of: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        for &block in cfg.order() {
            nest.innermost[block] = match merge_of[block] {
                Some(header) => nest.outer[header],
                None => dominators.parent(block).and_then(|parent| nest.innermost[parent]),
            };
            if let [.., merge, _] = func.blocks[block].insts[..]
                && func.insts.op(merge) == Op::LoopMerge
                && let Some(merge) =
                    func.insts.operands(merge).first().and_then(|merge| merge.block())
            {
                merge_of[merge] = Some(block);
                nest.outer[block] = nest.innermost[block].replace(block);
            }
        }
        nest
    }
}

fn add_tokens(
    b: &mut Builder<'_>,
    is_convergent: &SecondaryMap<Global, bool>,
    attribute: Symbol,
    pin: Func,
) -> Result<()> {
    let void = b.module.globals.ty(pin.0);
    for inst in b.func.insts.keys() {
        if b.func.insts.op(inst) == Shader::Pin {
            b.func.insts.replace(inst, Op::FunctionCall, void, &operands![pin]);
        }
    }
    let needs_token =
        |func: &Function, inst| callee(func, inst).is_some_and(|callee| is_convergent[callee]);
    let (nest, token_type) = (Nest::of(b.func), b.module.intern_type(Llvm::TypeToken, &[]));
    // A loop without a convergent call gets no token, which would only hinder the optimiser.
    let mut hearts: SecondaryMap<Block, Option<Inst>> = SecondaryMap::new();
    for block in b.func.layout.clone() {
        let mut around = nest.innermost[block]
            .filter(|_| b.func.blocks[block].insts.iter().any(|&inst| needs_token(b.func, inst)));
        while let Some(header) = around.filter(|&header| hearts[header].is_none()) {
            hearts[header] = Some(b.create(Llvm::ConvergenceLoop, Some(token_type), &[]));
            around = nest.outer[header];
        }
    }
    let entry = b.create(Llvm::ConvergenceEntry, Some(token_type), &[]);
    let token = |header: Option<Block>| header.and_then(|header| hearts[header]).unwrap_or(entry);
    for (header, heart) in hearts.iter().filter_map(|(header, &heart)| Some((header, heart?))) {
        b.func.insts.set_operands(heart, &operands![token(nest.outer[header])]);
        let start = b.func.phis(header).len();
        b.func.blocks[header].insts.insert(start, heart);
    }
    if let Some(first) = b.func.entry() {
        let call = b.create(Op::FunctionCall, void, &operands![pin]);
        b.func.blocks[first].insts.splice(0..0, [entry, call]);
    }
    b.rewrite(|b, inst| {
        if needs_token(b.func, inst) {
            let block = b.block();
            b.effect(Llvm::ConvergenceUse, &operands![token(nest.innermost[block])]);
            // LLVM's own description of an intrinsic may lack the attribute.
            b.func.insts.decorate(inst, Llvm::ATTRIBUTE, &operands![attribute]);
        }
        Ok(Rewrite::Keep)
    })
}
