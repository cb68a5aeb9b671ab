//! Intrinsics that make handles and reach the memory behind them.

use super::types::descriptor;
use super::{Call, Lowered, wave, wrong_arguments};
use rspv_ir::{
    Builder, Capability, Error, Glsl, Module, Op, Operand, Operands, Result, Shader, StorageClass,
    Type, Value, operands,
};

pub fn bind(b: &mut Builder<'_>, call: &Call, flags: u32) -> Lowered {
    if call.args.len() != 5 {
        return Err(wrong_arguments());
    }
    let mut args = call.args.clone();
    if flags & Shader::IMPLICIT != 0 {
        // The rank comes before the set.
        args.swap(0, 1);
    }
    args.insert_from_slice(0, &kind_of(b.module, call.ty, flags)?);
    Ok(Some(b.emit(Shader::Bind, call.ty, &args)))
}

/// The first operands of [`Shader::Bind`], which follow from the type of the handle.
fn kind_of(module: &mut Module, handle: Type, flags: u32) -> Result<[Operand; 4]> {
    let descriptor = descriptor(module, handle)?;
    let flags = flags | if descriptor.read_only { Shader::READ_ONLY } else { 0 };
    Ok(operands![descriptor.ty, descriptor.lane, descriptor.class.0, flags])
}

/// Makes a [`Shader::Bind`] of each root that declares a descriptor, and puts descriptors in place
/// of handles in the formulas for their sizes.
pub fn describe_declared(module: &mut Module) -> Result<()> {
    for formula in module.globals.keys().map(Type) {
        if let Some(("spirv.ConstantSizeOfEXT", &[_, Operand::Type(handle)])) =
            module.target_type(formula)
            && module.is_handle(handle)
        {
            module.globals.operands_mut(formula.0)[2] = descriptor(module, handle)?.ty.into();
        }
    }
    for root in module.roots.clone() {
        if module.globals.op(root) == Shader::Descriptor {
            let &[Operand::Type(handle), set, binding, count, name] = module.globals.operands(root)
            else {
                return Err(Error::unsupported(
                    "A node of !spirv.Descriptors must hold a handle, a set, a binding, a count and a name.",
                ));
            };
            let place = [set, binding, count, module.const_u32(0).into(), name];
            let operands = [&kind_of(module, handle, 0)?[..], &place].concat();
            module.globals.replace(root, Shader::Bind, Some(handle), &operands);
        }
    }
    Ok(())
}

pub fn bind_counter(b: &mut Builder<'_>, call: &Call, flags: u32) -> Lowered {
    let operands = operands![call.args.value(0)?, flags, call.args.value(1)?, call.args.value(2)?];
    Ok(Some(b.emit(Shader::BindCounter, call.ty, &operands)))
}

/// In HLSL the capability makes every variable index of a descriptor array non-uniform, so the mark
/// cannot get lost on the way. A shader that states its needs may have that feature for only some.
pub fn non_uniform_index(b: &mut Builder<'_>, call: &Call) -> Lowered {
    if b.module.states_needs() {
        return Ok(Some(b.emit(Shader::NonUniformIndex, call.ty, &call.args)));
    }
    if !b.module.capabilities.contains(&Capability::ShaderNonUniform) {
        b.module.capabilities.push(Capability::ShaderNonUniform);
    }
    call.args.value(0).map(Some)
}

/// A decrement gives the new value, an increment the old one.
pub fn update_counter(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let mut handle = call.args.value(0)?;
    let handle_type = b.type_of(handle)?;
    if descriptor(b.module, handle_type)?.ty != call.ty {
        // DirectX passes the buffer itself.
        handle = b.emit(Shader::BindCounter, handle_type, &operands![handle, Shader::IMPLICIT]);
    }
    let step = call.args.value(1)?;
    let step = match b.module.signed_value(step) {
        Some(step) => b.module.const_signed(call.ty, step),
        None => b.convert(Op::SConvert, call.ty, step)?,
    };
    let counter = address(b, &operands![handle]);
    let old = wave::atomic(b, call.ty, Op::AtomicIAdd, counter, step)?;
    let zero = b.module.const_zero(call.ty);
    let decrement = b.binary(Glsl::SMin, step, zero)?;
    b.binary(Op::IAdd, old, decrement).map(Some)
}

/// The arguments are a handle, an index, and a number of bytes past it; only the first is needed.
fn address(b: &mut Builder<'_>, args: &[Operand]) -> Value {
    let ty = b.module.untyped_pointer_type(StorageClass::StorageBuffer);
    let start = b.emit(Shader::Pointer, ty, &args[..args.len().min(2)]);
    match args.value(2) {
        // A byte-address buffer leaves it undefined.
        Ok(bytes) if b.definition(bytes).0 != Op::Undef => {
            let byte = b.module.int_type(8);
            b.emit(Op::UntypedPtrAccessChainKHR, ty, &operands![byte, start, bytes])
        }
        _ => start,
    }
}

/// DirectX's forms also say whether the memory was mapped, which without sparse resources it is.
pub fn load(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let pointer = address(b, &call.args);
    let Some(ty) = value_beside_status(b, call.ty) else {
        return Ok(Some(b.emit(Op::Load, call.ty, &operands![pointer])));
    };
    let parts = [b.emit(Op::Load, ty, &operands![pointer]), b.module.const_bool(true)];
    Ok(Some(b.construct(call.ty, &parts)))
}

fn value_beside_status(b: &Builder<'_>, ty: Type) -> Option<Type> {
    b.module.member_type(ty, 0).filter(|_| b.module.type_op(ty) == Op::TypeStruct)
}

pub fn store(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let (&value, place) = call.args.split_last().ok_or_else(wrong_arguments)?;
    let pointer = address(b, place);
    b.effect(Op::Store, &[pointer.into(), value]);
    Ok(None)
}

/// One 16-byte register of a constant buffer.
pub fn load_row(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let start = address(b, &operands![call.args.value(0)?]);
    let row = operands![call.ty, start, call.args.value(1)?];
    let pointer = b.emit(Op::UntypedPtrAccessChainKHR, b.type_of(start)?, &row);
    Ok(Some(b.emit(Op::Load, call.ty, &operands![pointer])))
}

pub fn refuse_signature(_: &mut Builder<'_>, _: &Call) -> Lowered {
    Err(Error::unsupported(
        "The inputs and outputs of a DXIL stage carry no semantic or location. Compile vertex and pixel shaders for a spirv-*-vulkan triple.",
    ))
}
