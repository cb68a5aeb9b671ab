//! Gives any control flow the structured form that shaders need.
//!
//! [`loops`] makes the graph reducible, [`sweep`] arranges it as nested constructs, [`emit`] moves
//! the instructions there, and [`repair`] reconnects the values whose definitions no longer dominate
//! their uses. No instruction with an effect is copied, and invocations reconverge as early as they
//! can, so wave operations and barriers see the lanes that the source meant.

mod emit;
mod graph;
mod loops;
mod plan;
mod repair;
mod sweep;
mod tokens;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Builder, Cfg, Class, Func, Function, Inst, Llvm, Module, Op, OpExt, Result,
    StorageClass, Type,
};

use crate::shared::promote::promote_variables;
use graph::{Graph, Node, NodeData};
use loops::Loops;

/// Structures the control flow of every function.
pub fn structurise_all(module: &mut Module, _: &rspv_ir::ForwardOptions) -> Result<()> {
    module.definitions().into_iter().try_for_each(|func| structurise(module, func))
}

/// Structures the control flow of `func`, and removes its convergence tokens.
///
/// # Errors
/// If loops nest more deeply than SPIR-V allows.
fn structurise(module: &mut Module, func: Func) -> Result<()> {
    module.edit(func, |builder| {
        if builder.func.is_declaration() {
            return Ok(());
        }
        tokens::separate(builder)?;
        let mut source = Source::new(builder.func);
        let nest = Loops::find(&mut source.graph)?;
        let plan = sweep::arrange(&source.graph, &nest);
        let mut variables = emit::emit(builder, &source, &nest, &plan)?;
        repair::repair(builder, &mut variables)?;
        if let Some(entry) = builder.func.entry().filter(|_| !variables.is_empty()) {
            builder.func.blocks[entry].insts.splice(0..0, variables);
            promote_variables(builder);
        }
        Ok(())
    })
}

/// The graph of a function as it was given.
struct Source {
    graph: Graph,
    /// The block of each node but the dispatchers.
    blocks: SecondaryMap<Node, Option<Block>>,
    cfg: Cfg,
}

impl Source {
    fn new(func: &Function) -> Self {
        let cfg = Cfg::new(func);
        let (mut graph, mut blocks) = (Graph::default(), SecondaryMap::new());
        let mut nodes = SecondaryMap::with_default(Graph::ENTRY);
        let mut hearts: SecondaryMap<Inst, Option<Node>> = SecondaryMap::new();
        let mut has_wave_operation = false;
        for &block in cfg.order() {
            let node = graph.nodes.push(NodeData::default());
            (nodes[block], blocks[node]) = (node, Some(block));
            // The blocks that have no node yet come later, so their branches here go back.
            let is_header =
                |&parent: &Block| parent == block || blocks[nodes[parent]] != Some(parent);
            let (is_header, mut latest) = (cfg.predecessors(block).iter().any(is_header), None);
            for &inst in &func.blocks[block].insts {
                let op = func.insts.op(inst);
                if op == Llvm::ConvergenceUse {
                    let token = func.insts.operands(inst).first().and_then(|token| token.inst());
                    latest = token.and_then(|token| hearts[token]);
                    graph.nodes[node].hearts.extend(latest.filter(|&heart| heart != node));
                } else if op == Llvm::ConvergenceLoop {
                    // What is left of a loop that was unrolled belongs to the loop around it.
                    hearts[inst] = if is_header { Some(node) } else { latest };
                }
                graph.nodes[node].is_switch |= op == Op::Switch;
                graph.nodes[node].has_work |=
                    !matches!(op, Op::Branch | Op::Phi) && !op.is_debug_record();
                has_wave_operation |= op == Op::FunctionCall
                    || op.info().is_some_and(|info| info.class == Class::NonUniform);
            }
        }
        let mut cases: SecondaryMap<Block, u32> = SecondaryMap::new();
        for &block in cfg.order() {
            func.successors(block).for_each(|target| cases[target] += 1);
            for &target in cfg.successors(block) {
                let edge = graph.connect(nodes[block], nodes[target]);
                // SPIR-V does not promise that different cases with one target run together.
                let is_shared = std::mem::take(&mut cases[target]) > 1;
                graph.edges[edge].reconverges =
                    is_shared && has_wave_operation && cfg.successors(block).len() > 1;
            }
        }
        Self { graph, blocks, cfg }
    }
}

/// A new local variable, which joins `variables` rather than a block.
fn temporary(builder: &mut Builder<'_>, ty: Type, variables: &mut Vec<Inst>) -> Inst {
    let pointer = builder.module.pointer_type(StorageClass::Function, ty);
    let variable = crate::shared::promote::new_variable(builder, pointer, ty);
    variables.push(variable);
    variable
}
