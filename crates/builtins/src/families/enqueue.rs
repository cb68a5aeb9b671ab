//! Device-side enqueue: ranges, `enqueue_kernel` and the queries on blocks, as clang calls them.

use rspv_ir::{
    Builder, Decoration, Func, Function, Global, Inst, Layouts, Module, Op, OpExt, Result, Rewrite,
    SizeAlign, StorageClass, TargetEnv, Type, Value, limits, operands,
};

use rustc_hash::FxHashSet;

use super::{Family, atomics};
use crate::Values;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::pointers::{stated_pointee, strip_casts};
use crate::raise::Param::{Block, ConstUnsigned, NdRange, Signed};
use crate::raise::{Form, Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: false };

/// A form of `enqueue_kernel`.
#[derive(Clone, Copy)]
struct Enqueue {
    name: &'static str,
    has_events: bool,
    /// Whether it takes sizes of local memory.
    has_sizes: bool,
}

const ENQUEUES: [Enqueue; 4] = [
    Enqueue { name: "__enqueue_kernel_basic", has_events: false, has_sizes: false },
    Enqueue { name: "__enqueue_kernel_basic_events", has_events: true, has_sizes: false },
    Enqueue { name: "__enqueue_kernel_varargs", has_events: false, has_sizes: true },
    Enqueue { name: "__enqueue_kernel_events_varargs", has_events: true, has_sizes: true },
];

/// The queries, whose last two arguments are a block's kernel and its literal.
const QUERIES: [(&str, Op); 4] = [
    ("__get_kernel_work_group_size_impl", Op::GetKernelWorkGroupSize),
    (
        "__get_kernel_preferred_work_group_size_multiple_impl",
        Op::GetKernelPreferredWorkGroupSizeMultiple,
    ),
    ("__get_kernel_max_sub_group_size_for_ndrange_impl", Op::GetKernelNDrangeMaxSubGroupSize),
    ("__get_kernel_sub_group_count_for_ndrange_impl", Op::GetKernelNDrangeSubGroupCount),
];

const RANGES: [&str; 3] = ["ndrange_1D", "ndrange_2D", "ndrange_3D"];

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.name;
    if let Some(&Enqueue { has_events, has_sizes, .. }) = ENQUEUES.iter().find(|it| it.name == name)
    {
        return lowering(move |call| lower_enqueue(call, has_events, has_sizes));
    }
    if let Some(&(_, op)) = QUERIES.iter().find(|&&(known, _)| known == name) {
        let block = declaration.types.len().checked_sub(2)?;
        return lowering(move |call| {
            let mut args: Values = call.args.iter().take(block).copied().collect();
            args.extend(block_operands(call, block)?);
            call.operation(op, &args)
        });
    }
    let dimensions = RANGES.iter().position(|&known| Some(known) == declaration.opencl_name())? + 1;
    lowering(move |call| lower_range(call, dimensions as u64))
}

fn lower_range(call: &mut Call<'_, '_>, dimensions: u64) -> Result<Value> {
    let mut ty = call.arg_type(0)?;
    if dimensions > 1 {
        let size = call.spelled_pointee(0).unwrap_or_else(|| call.b.module.size_type());
        ty = call.b.module.array_type(size, dimensions);
        for index in 0..call.args.len() {
            call.args[index] = call.load(ty, call.args[index])?;
        }
    }
    let zero = call.b.module.const_zero(ty);
    let args = match call.args[..] {
        [offset, global, local] => [global, local, offset],
        [global, local] => [global, local, zero],
        _ => [call.arg(0)?, zero, zero],
    };
    call.operation(Op::BuildNDRange, &args)
}

fn lower_enqueue(call: &mut Call<'_, '_>, has_events: bool, has_sizes: bool) -> Result<Value> {
    let mut args = Values::from_slice(&[call.arg(0)?, call.arg(1)?, call.arg(2)?]);
    let event = call.b.module.intern_type(Op::TypeDeviceEvent, &[]);
    if has_events {
        args.extend([
            call.arg(3)?,
            call.retype(call.arg(4)?, event)?,
            call.retype(call.arg(5)?, event)?,
        ]);
    } else {
        let events = call.b.module.pointer_type(StorageClass::Generic, event);
        args.extend([
            call.b.module.const_u32(0),
            call.b.module.const_zero(events),
            call.b.module.const_zero(events),
        ]);
    }
    let block = if has_events { 6 } else { 3 };
    args.extend(block_operands(call, block)?);
    if has_sizes {
        let count = call.literal(call.arg(block + 2)?)?;
        limits::EXPANSION.check(count)?;
        let (size_t, int) = (call.b.module.size_type(), call.b.module.int_type(32));
        for index in 0..count {
            let size = load_element(call, size_t, call.arg(block + 3)?, index)?;
            args.push(call.b.convert(Op::UConvert, int, size)?);
        }
    }
    call.operation(Op::EnqueueKernel, &args)
}

fn load_element(call: &mut Call<'_, '_>, ty: Type, array: Value, index: u32) -> Result<Value> {
    let (first, index) = (call.retype(array, ty)?, call.b.module.const_u32(index));
    let element = call.b.binary(Op::PtrAccessChain, first, index)?;
    call.load(ty, element)
}

/// The kernel, literal, size and alignment of the block in the arguments from `first` on.
fn block_operands(call: &mut Call<'_, '_>, first: usize) -> Result<[Value; 4]> {
    let kernel = call.b.module.as_func(strip_casts(call.b, call.arg(first)?));
    let kernel = kernel
        .ok_or_else(|| call.error("The block's function is not known at translation time"))?;
    call.shared.blocks.insert(kernel);
    let (literal, byte, int) =
        (call.arg(first + 1)?, call.b.module.int_type(8), call.b.module.int_type(32));
    let layout = variable_layout(call.b, strip_casts(call.b, literal));
    let [size, align] = match layout {
        Some(layout) => {
            [layout.size, layout.align].map(|number| call.b.module.const_int(int, number))
        }
        // Every literal starts with its size and its alignment.
        None => [load_element(call, int, literal, 0)?, load_element(call, int, literal, 1)?],
    };
    Ok([kernel.into(), call.point_to(literal, byte)?, size, align])
}

/// The size and alignment of a variable. A literal's type is packed, so only the variable is aligned.
fn variable_layout(b: &Builder<'_>, variable: Value) -> Option<SizeAlign> {
    let is_variable = b.definition(variable).0.is_variable();
    let layout =
        Layouts::default().of(b.module, stated_pointee(b, variable).filter(|_| is_variable)?)?;
    let stated = match variable {
        Value::Global(global) => b.module.globals.decoration_word(global, Decoration::Alignment),
        Value::Inst(inst) => b.func.insts.decoration_word(inst, Decoration::Alignment),
    };
    Some(SizeAlign { align: stated.map_or(layout.align, u64::from), ..layout })
}

/// Makes null the addresses of blocks' functions. Clang stores one in each literal, but calls the
/// function directly, and SPIR-V has no such address without an extension.
pub fn forget_block_addresses(module: &mut Module, blocks: &FxHashSet<Func>) -> Result<()> {
    let calls_indirectly = |body: &Function| {
        body.body().any(|inst| body.insts.op(inst) == Op::FunctionPointerCallINTEL)
    };
    if !has_function_addresses(module) || module.functions.values().any(calls_indirectly) {
        return Ok(());
    }
    for func in module.definitions() {
        module.edit(func, |b| {
            let casts: FxHashSet<Inst> =
                b.func.body().filter(|&inst| is_block_address(b, blocks, inst.into())).collect();
            b.rewrite(|b, inst| match b.func.insts.ty(inst).filter(|_| casts.contains(&inst)) {
                Some(ty) => Ok(Rewrite::Replace(b.module.const_zero(ty))),
                None => Ok(Rewrite::Keep),
            })
        })?;
    }
    let mut no_body = Function::default();
    let b = Builder::new(module, &mut no_body);
    let addresses: Vec<Global> = b
        .module
        .globals
        .keys()
        .filter(|&global| is_block_address(&b, blocks, global.into()))
        .collect();
    for address in addresses {
        let ty = b.module.globals.ty(address);
        b.module.globals.replace(address, Op::ConstantNull, ty, &[]);
    }
    if !has_function_addresses(b.module) {
        point_to_bytes_for_functions(b.module);
    }
    Ok(())
}

fn has_function_addresses(module: &Module) -> bool {
    module
        .globals
        .keys()
        .any(|global| module.globals.op(global) == Op::ConstantFunctionPointerINTEL)
}

/// The types that the addresses had outlive them, in the stores that fill a literal.
fn point_to_bytes_for_functions(module: &mut Module) {
    let byte = module.int_type(8);
    for global in module.globals.keys() {
        if module
            .pointee(Type(global))
            .is_some_and(|pointee| module.type_op(pointee) == Op::TypeFunction)
        {
            module.globals.operands_mut(global)[1] = byte.into();
        }
    }
}

fn is_block_address(b: &Builder<'_>, blocks: &FxHashSet<Func>, value: Value) -> bool {
    let source = strip_casts(b, value);
    let is_named_so =
        |func| b.module.name_of(func).is_some_and(|name| name.contains("_block_invoke"));
    source != value
        && b.module.as_func(source).is_some_and(|func| blocks.contains(&func) || is_named_so(func))
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    match raising.op {
        Op::BuildNDRange => raise_range(raising).map(Some),
        Op::EnqueueKernel if raising.env == TargetEnv::SpvIr => {
            raising.args[2] = in_memory(raising, raising.arg(2)?)?;
            let callee = callee!["__spirv_EnqueueKernel"]
                .form(Form::Spirv)
                .spelled(&[Signed, Signed, NdRange, Signed, Signed, Signed, Block, Signed]);
            raising.forward(callee).map(Some)
        }
        Op::EnqueueKernel => raise_enqueue(raising).map(Some),
        op => {
            let Some(&(name, _)) = QUERIES.iter().find(|&&(_, known)| known == op) else {
                return Ok(None);
            };
            let block = raising.args.len().saturating_sub(4);
            let mut args = Values::new();
            args.extend((block > 0).then(|| in_memory(raising, raising.arg(0)?)).transpose()?);
            args.extend(block_arguments(raising, block)?);
            raising.call(callee![name].form(Form::C), &args).map(Some)
        }
    }
}

/// A pointer itself, and for any other value the address of a copy.
fn in_memory(raising: &mut Raising<'_, '_>, value: Value) -> Result<Value> {
    let ty = raising.b.type_of(value)?;
    if raising.b.module.storage_class(ty).is_some() {
        return Ok(value);
    }
    let variable = raising.b.variable(ty);
    raising.b.effect(Op::Store, &operands![variable, value]);
    Ok(variable)
}

fn block_arguments(raising: &mut Raising<'_, '_>, first: usize) -> Result<[Value; 2]> {
    let generic = raising.b.module.untyped_pointer_type(StorageClass::Generic);
    let kernel = raising.b.emit(Op::PtrCastToGeneric, generic, &operands![raising.arg(first)?]);
    Ok([kernel, atomics::to_generic(raising, raising.arg(first + 1)?)?])
}

fn raise_range(raising: &mut Raising<'_, '_>) -> Result<Value> {
    let (ty, mut args) =
        (raising.arg_type(0)?, [raising.arg(2)?, raising.arg(0)?, raising.arg(1)?]);
    let module = &raising.b.module;
    let name = RANGES[module.member_count(ty).unwrap_or(1).clamp(1, 3) as usize - 1];
    if raising.env == TargetEnv::SpvIr {
        return raising
            .forward(callee!["__spirv_BuildNDRange", &name["ndrange".len()..]].form(Form::Spirv));
    }
    let mut callee = callee![name].spelled(&[ConstUnsigned]);
    if let Some(size) = module.member_type(ty, 0) {
        callee = callee.pointing_to(size);
        for arg in &mut args {
            *arg = in_memory(raising, *arg)?;
        }
    }
    raising.call(callee, &args)
}

fn raise_enqueue(raising: &mut Raising<'_, '_>) -> Result<Value> {
    let has_events =
        raising.number(3) != Some(0) || raising.b.definition(raising.arg(5)?).0 != Op::ConstantNull;
    let mut args = Values::from_slice(&[
        raising.arg(0)?,
        raising.arg(1)?,
        in_memory(raising, raising.arg(2)?)?,
    ]);
    if has_events {
        args.push(raising.arg(3)?);
        args.extend([
            atomics::to_generic(raising, raising.arg(4)?)?,
            atomics::to_generic(raising, raising.arg(5)?)?,
        ]);
    }
    args.extend(block_arguments(raising, 6)?);
    let sizes = raising.args_from(10);
    if !sizes.is_empty() {
        args.extend([
            raising.b.module.const_u32(sizes.len() as u32),
            size_array(raising, sizes.clone())?,
        ]);
    }
    let Enqueue { name, .. } =
        ENQUEUES[usize::from(has_events) + 2 * usize::from(!sizes.is_empty())];
    raising.call(callee![name].form(Form::C), &args)
}

/// The sizes of local memory as an array of `size_t`.
fn size_array(raising: &mut Raising<'_, '_>, mut sizes: Values) -> Result<Value> {
    // llvm-spirv writes the addresses of such an array's elements rather than the sizes.
    if raising.b.module.storage_class(raising.b.type_of(sizes[0])?).is_some() {
        return Ok(sizes[0]);
    }
    let size_t = raising.b.module.size_type();
    for size in &mut sizes {
        *size = raising.b.convert(Op::UConvert, size_t, *size)?;
    }
    let ty = raising.b.module.array_type(size_t, sizes.len() as u64);
    let array = raising.b.construct(ty, &sizes);
    in_memory(raising, array)
}
