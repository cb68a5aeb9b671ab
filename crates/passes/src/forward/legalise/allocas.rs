//! Chooses between a variable and a dynamic alloca, where LLVM's form does not decide it.

use super::escapes;
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Block, Builder, Decoration, Error, Function, Inst, Llvm, Module, Op, OpExt, Operand, Result,
    StorageClass, Value, operands,
};

/// Makes a variable of each alloca whose length is a specialisation constant.
pub fn size_by_constants(builder: &mut Builder<'_>) {
    let Builder { module, func, .. } = builder;
    for block in func.layout.clone() {
        for inst in std::mem::take(&mut func.blocks[block].insts) {
            let variable = array_variable(module, func, inst);
            func.blocks[block].insts.extend(variable);
            func.blocks[block].insts.push(inst);
        }
    }
}

/// The variable for such an alloca, which becomes a cast of it.
fn array_variable(module: &mut Module, func: &mut Function, alloca: Inst) -> Option<Inst> {
    let (Llvm::DynamicAlloca, &[element, length @ Operand::Value(Value::Global(constant))]) =
        (func.insts.op(alloca), func.insts.operands(alloca))
    else {
        return None;
    };
    if module.globals.op(constant) != Op::SpecConstant {
        return None;
    }
    let ty = func.insts.ty(alloca)?;
    let element = module.pointee(ty).map_or(element, Operand::Type);
    let array = module.intern_type(Op::TypeArray, &[element, length]);
    let class = StorageClass::Function;
    let pointer = module.pointer_type(class, array);
    let insts = &mut func.insts;
    let variable = insts.push(Op::Variable, Some(pointer), &operands![class.0]);
    if let Some(alignment) = insts.decoration(alloca, Decoration::Alignment).map(<[_]>::to_vec) {
        insts.decorate(variable, Decoration::Alignment, &alignment);
        insts.retain_decorations(alloca, |decor| decor.kind != Decoration::Alignment);
    }
    insts.replace(alloca, Op::Bitcast, Some(ty), &operands![variable]);
    Some(variable)
}

/// Makes a dynamic alloca of each variable in a loop whose address may reach a later iteration: an
/// alloca gives new memory each time round, and a variable does not.
pub fn keep_distinct(builder: &mut Builder<'_>) -> Result<()> {
    for inst in outliving(builder.module, builder.func) {
        let pointer = builder.type_of(inst.into())?;
        let named = builder.func.insts.operands(inst).iter().find_map(|operand| operand.ty());
        let ty = named
            .or(builder.module.pointee(pointer))
            .ok_or_else(|| Error::invalid("a variable has no type"))?;
        let count = builder.module.const_u32(1);
        builder.func.insts.replace(inst, Llvm::DynamicAlloca, Some(pointer), &operands![ty, count]);
    }
    Ok(())
}

/// The variables in loops whose address is kept or goes round, and whose life nothing ends.
fn outliving(module: &Module, func: &Function) -> Vec<Inst> {
    let mut position = SecondaryMap::<Block, usize>::new();
    func.layout.iter().zip(0..).for_each(|(&block, index)| position[block] = index);
    let mut variables = repeated_variables(func, &position);
    if variables.is_empty() {
        return variables;
    }
    let mut carried = Vec::new();
    for &block in &func.layout {
        let edges =
            func.phis(block).iter().flat_map(|&phi| func.insts.operands(phi).chunks_exact(2));
        let back = edges.filter(|edge| {
            edge[1].block().is_some_and(|parent| position[parent] >= position[block])
        });
        carried.extend(back.filter_map(|edge| edge[0].inst()));
    }
    let kept = escapes::kept(module, func, carried);
    variables.retain(|&variable| kept.contains(variable));
    variables
}

/// The variables in loops, but for those whose life ends or whose loop restores the stack.
fn repeated_variables(func: &Function, position: &SecondaryMap<Block, usize>) -> Vec<Inst> {
    let (mut variables, mut ended) = (Vec::new(), EntitySet::new());
    let (mut reaches_back, mut restores) = (usize::MAX, false);
    for &block in func.layout.iter().rev() {
        restores &= reaches_back <= position[block];
        reaches_back =
            func.successors(block).map(|next| position[next]).fold(reaches_back, usize::min);
        if reaches_back > position[block] {
            continue;
        }
        for &inst in func.blocks[block].insts.iter().rev() {
            match func.insts.op(inst) {
                Llvm::StackRestore => restores = true,
                Llvm::LifetimeEnd => {
                    ended.extend(func.insts.operands(inst).iter().filter_map(|it| it.inst()))
                }
                op if op.is_variable() && !restores => variables.push(inst),
                _ => {}
            }
        }
    }
    variables.retain(|&variable| !ended.contains(variable));
    variables
}
