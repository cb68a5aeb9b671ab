//! An alloca in a loop gives new memory each time round, and a variable does not.

use super::blocks::is_variable;
use super::forms::is_chain;
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{Block, Builder, Error, Function, Inst, Llvm, Op, Operand, Result, operands};

/// Makes a dynamic alloca of each variable in a loop whose address may reach a later iteration.
pub fn keep_distinct(builder: &mut Builder<'_>) -> Result<()> {
    for inst in outliving(builder.func) {
        let pointer = builder.type_of(inst.into())?;
        let named = builder
            .func
            .insts
            .operands(inst)
            .iter()
            .find_map(|operand| operand.ty());
        let ty = named
            .or(builder.module.pointee(pointer))
            .ok_or_else(|| Error::invalid("a variable has no type"))?;
        let count = builder.module.const_u32(1);
        builder.func.insts.replace(
            inst,
            Llvm::DynamicAlloca,
            Some(pointer),
            &operands![ty, count],
        );
    }
    Ok(())
}

/// The variables in loops whose address is stored or goes round, and whose life nothing ends.
fn outliving(func: &Function) -> Vec<Inst> {
    let (mut position, mut source) = (SecondaryMap::<Block, usize>::new(), SecondaryMap::new());
    func.layout
        .iter()
        .zip(0..)
        .for_each(|(&block, index)| position[block] = index);
    let mut reaches_back = usize::MAX;
    for &block in func.layout.iter().rev() {
        reaches_back = func
            .successors(block)
            .map(|next| position[next])
            .fold(reaches_back, usize::min);
        if reaches_back <= position[block] {
            let variables = func.blocks[block]
                .insts
                .iter()
                .filter(|&&inst| is_variable(func.insts.op(inst)));
            variables.for_each(|&variable| source[variable] = Some(variable));
        }
    }
    let (mut escapes, mut ends) = (Vec::new(), EntitySet::new());
    let origin =
        |source: &SecondaryMap<Inst, Option<Inst>>, operand: &Operand| source[operand.inst()?];
    for inst in func.body() {
        let (op, operands) = (func.insts.op(inst), func.insts.operands(inst));
        match op {
            Llvm::StackRestore => return Vec::new(),
            Llvm::LifetimeEnd => ends.extend(operands.iter().filter_map(|operand| operand.inst())),
            Op::Store => escapes.extend(operands.get(1).and_then(|stored| origin(&source, stored))),
            _ if is_chain(op)
                || matches!(op, Op::Bitcast | Op::Select | Op::Phi | Llvm::AddrSpaceCast) =>
            {
                source[inst] = operands.iter().find_map(|operand| origin(&source, operand));
            }
            _ => {}
        }
    }
    for &block in &func.layout {
        let edges = func
            .phis(block)
            .iter()
            .flat_map(|&phi| func.insts.operands(phi).chunks_exact(2));
        let back = edges.filter(|edge| {
            edge[1]
                .block()
                .is_some_and(|parent| position[parent] >= position[block])
        });
        escapes.extend(back.filter_map(|edge| origin(&source, &edge[0])));
    }
    escapes.retain(|&variable| ends.insert(variable));
    escapes
}
