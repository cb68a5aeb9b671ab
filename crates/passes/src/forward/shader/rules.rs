//! Vulkan's rules for single instructions and decorations, where LLVM's defaults are OpenCL's.

use rspv_ir::entity::EntityRef;
use rspv_ir::{
    Arena, Builder, Decor, Decoration, Error, ForwardOptions, Global, ImageOperands, Inst,
    MemoryModel, MemorySemantics, Module, Op, Operand, OperandKind, OperandList, Operands, Ops,
    Result, Rewrite, Scope, Shader, Value,
};

const ORDERS: u32 = MemorySemantics::Acquire.0
    | MemorySemantics::Release.0
    | MemorySemantics::AcquireRelease.0
    | MemorySemantics::SequentiallyConsistent.0;
const STORAGE: u32 = MemorySemantics::UniformMemory.0
    | MemorySemantics::WorkgroupMemory.0
    | MemorySemantics::ImageMemory.0;
const KERNEL_STORAGE: u32 =
    MemorySemantics::SubgroupMemory.0 | MemorySemantics::CrossWorkgroupMemory.0;

pub fn apply(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    check_memory_model(module)?;
    for func in module.definitions() {
        module.rewrite(func, |b, inst| {
            settle_offset(b, inst)?;
            settle_memory_order(b, inst)?;
            Ok(Rewrite::Keep)
        })?;
    }
    lower_capture_offsets(&mut module.globals);
    strip(&mut module.globals);
    module.functions.values_mut().for_each(|body| strip(&mut body.insts));
    for root in module.roots.clone() {
        module
            .globals
            .retain_decorations(root, |decor| decor.kind != Decoration::LinkageAttributes);
    }
    Ok(())
}

/// No pass asks for the layout of an output any longer.
fn lower_capture_offsets(globals: &mut Arena<Global>) {
    for block in globals.keys() {
        let held = globals.decorations(block).filter(|decor| decor.kind == Shader::CAPTURE_OFFSET);
        let held: Vec<_> = held.map(|decor| (decor.member, decor.operands.to_vec())).collect();
        globals.retain_decorations(block, |decor| decor.kind != Shader::CAPTURE_OFFSET);
        for (member, operands) in &held {
            let decor = Decor { kind: Decoration::Offset, member: *member, operands };
            globals.add_decoration(block, decor);
        }
    }
}

/// Removes the promises that only kernels can make.
fn strip<K: EntityRef>(arena: &mut Arena<K>) {
    use Decoration as D;
    for key in arena.keys() {
        arena.retain_decorations(key, |decor| {
            !matches!(
                decor.kind,
                D::Alignment | D::Constant | D::CPacked | D::FuncParamAttr | D::MaxByteOffset
            )
        });
    }
}

fn is_zero(module: &Module, value: Value) -> bool {
    let Some(global) = value.global() else {
        return false;
    };
    let is_zero_lane =
        |lane: &Operand| lane.value().and_then(|lane| module.int_value(lane)) == Some(0);
    match module.globals.op(global) {
        Op::ConstantComposite => module.globals.operands(global).iter().all(is_zero_lane),
        op => op == Op::ConstantNull || module.int_value(value) == Some(0),
    }
}

/// LLVM's intrinsics always have a texel offset. Only now is it known whether that is constant.
fn settle_offset(b: &mut Builder<'_>, inst: Inst) -> Result<()> {
    let op = b.func.insts.op(inst);
    if !Ops::SAMPLING_AND_GATHERING.has(op) {
        return Ok(());
    }
    let mut operands = b.func.insts.get(inst).operands;
    let Some((at, mask)) =
        operands.iter().enumerate().find_map(|(at, operand)| Some((at, operand.word()?)))
    else {
        return Ok(());
    };
    if mask & ImageOperands::Offset.0 == 0 {
        return Ok(());
    }
    let earlier = (mask & (ImageOperands::Offset.0 - 1)).count_ones()
        + u32::from(mask & ImageOperands::Grad.0 != 0);
    let position = at + 1 + earlier as usize;
    let (offset, without) = (operands.value(position)?, mask & !ImageOperands::Offset.0);
    if is_zero(b.module, offset) {
        operands.remove(position);
        operands[at] = without.into();
        operands.truncate(if without == 0 { at } else { usize::MAX });
    } else if offset.global().is_some() {
        operands[at] = (without | ImageOperands::ConstOffset.0).into();
    } else if !matches!(op, Op::ImageGather | Op::ImageDrefGather) {
        return Err(Error::unsupported(
            "In Vulkan a texel offset must be a constant, except in a gather.",
        ));
    }
    b.func.insts.set_operands(inst, &operands);
    Ok(())
}

/// Vulkan has no scope wider than the device and no order stronger than acquire-release, and wants
/// every order to name the memory that it is about.
fn settle_memory_order(b: &mut Builder<'_>, inst: Inst) -> Result<()> {
    let op = b.func.insts.op(inst);
    let Some(info) = op.info().filter(|info| {
        info.operands().iter().any(|operand| operand.kind == OperandKind::IdMemorySemantics)
    }) else {
        return Ok(());
    };
    let mut operands = OperandList::from_slice(b.func.insts.operands(inst));
    let mut is_failure = false;
    for (operand, expected) in operands.iter_mut().zip(info.operands()) {
        let Some(word) =
            operand.value().and_then(|value| b.module.int_value(value)).map(|word| word as u32)
        else {
            continue;
        };
        let settled = match expected.kind {
            OperandKind::IdScope if word == Scope::CrossDevice.0 => Scope::Device.0,
            OperandKind::IdMemorySemantics => semantics(
                word,
                if std::mem::replace(&mut is_failure, true) { Op::AtomicLoad } else { op },
                b.module.memory_model,
            ),
            _ => word,
        };
        if settled != word {
            *operand = b.module.const_u32(settled).into();
        }
    }
    b.func.insts.set_operands(inst, &operands);
    Ok(())
}

/// The model is not chosen for the shader, as it decides what the shader's accesses mean.
fn check_memory_model(module: &Module) -> Result<()> {
    let is_matrix = |global| module.globals.op(global) == Op::TypeCooperativeMatrixKHR;
    if module.memory_model != MemoryModel::Vulkan && module.globals.keys().any(is_matrix) {
        return Err(Error::unsupported(
            "a shader with a cooperative matrix needs Vulkan's memory model. State that with \
             the node `!{i32 0, i32 3}` in `!spirv.MemoryModel`",
        ));
    }
    Ok(())
}

fn semantics(word: u32, op: Op, model: MemoryModel) -> u32 {
    let order = match op {
        _ if word & ORDERS == 0 => {
            return if model == MemoryModel::Vulkan { word } else { 0 };
        }
        Op::AtomicLoad => MemorySemantics::Acquire.0,
        Op::AtomicStore => MemorySemantics::Release.0,
        _ if word & MemorySemantics::SequentiallyConsistent.0 != 0 => {
            MemorySemantics::AcquireRelease.0
        }
        _ => word & ORDERS,
    };
    let rest = word & !(ORDERS | KERNEL_STORAGE);
    let is_named =
        rest & (STORAGE | MemorySemantics::OutputMemory.0) != 0 && word & KERNEL_STORAGE == 0;
    order | rest | if is_named { 0 } else { STORAGE }
}
