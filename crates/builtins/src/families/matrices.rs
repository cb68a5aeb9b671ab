//! The operations on cooperative matrices that name a type, and matrix constants.

use rspv_ir::{
    Builder, Inst, Op, Operand, OperandList, Operands, Result, Type, Value, limits, operands,
};

use rustc_hash::FxHashMap;

use super::{Family, spirv};
use crate::Values;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::pointers::{cast_chain, stated_pointee};
use crate::raise::{Declarations, Form, Part, Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: false };

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    match spirv::parse(declaration.name)?.0 {
        op @ (Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV) => {
            lowering(move |call| Ok(call.emit(op, Some(call.ty), &operands![call.arg_type(0)?])))
        }
        op @ (Op::CooperativeMatrixLoadKHR
        | Op::CooperativeMatrixStoreKHR
        | Op::CooperativeMatrixLoadCheckedINTEL
        | Op::CooperativeMatrixStoreCheckedINTEL
        | Op::CooperativeMatrixLoadOffsetINTEL
        | Op::CooperativeMatrixStoreOffsetINTEL
        | Op::CooperativeMatrixPrefetchINTEL) => lowering(move |call| lower_strided(call, op)),
        Op::AccessChain | Op::UntypedAccessChainKHR => lowering(lower_element_address),
        Op::CompositeConstruct
            if declaration.module.type_op(declaration.ty) == Op::TypeCooperativeMatrixKHR =>
        {
            lowering(lower_fill)
        }
        _ => None,
    }
}

/// A stride counts what the pointer points to, so that must be the type that the name gives.
fn lower_strided(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    if let Some(element) = call.spelled_pointee(0) {
        call.args[0] = call.retype(call.arg(0)?, element)?;
    }
    call.forward(op)
}

/// A matrix of one value, which may come in a class around it, as SYCL's `bfloat16` does.
fn lower_fill(call: &mut Call<'_, '_>) -> Result<Value> {
    call.load_by_value()?;
    let mut value = call.arg(0)?;
    if call.b.module.type_op(call.arg_type(0)?) == Op::TypeStruct {
        let component = call.b.module.globals.operands(call.ty.0).ty(0)?;
        value = call.b.extract(value, 0)?;
        value = call.b.convert(Op::Bitcast, component, value)?;
    }
    call.operation(Op::CompositeConstruct, &[value])
}

/// The address of one element of a matrix in memory.
fn lower_element_address(call: &mut Call<'_, '_>) -> Result<Value> {
    let base = call.arg(0)?;
    let matrix = find_matrix(call, base)?;
    let module = &mut *call.b.module;
    let mut operands = OperandList::from_slice(&operands![matrix, base]);
    operands.extend(call.args.iter().skip(1).copied().map(Operand::Value));
    let element = module.globals.operands(matrix.0).first().and_then(|element| element.ty());
    let (Some(class), Some(element), Some(_)) =
        (module.storage_class(call.ty), element, module.pointee(call.ty))
    else {
        return Ok(call.emit(Op::UntypedAccessChainKHR, Some(call.ty), &operands));
    };
    let ty = module.pointer_type(class, element);
    operands[1] = call.retype(base, matrix)?.into();
    let address = call.emit(Op::AccessChain, Some(ty), &operands[1..]);
    call.b.convert(Op::Bitcast, call.ty, address)
}

/// The matrix type that the first argument points to. Source code passes a pointer to a class
/// around the matrix, so the type is that of the variable or member behind it.
fn find_matrix(call: &Call<'_, '_>, base: Value) -> Result<Type> {
    let module = &*call.b.module;
    let first_members = |outer| {
        std::iter::successors(Some(outer), |&ty| module.member_type(ty, 0))
            .take(limits::NESTING.most as usize)
    };
    let mut types = cast_chain(call.b, base)
        .filter_map(|pointer| stated_pointee(call.b, pointer))
        .flat_map(first_members);
    let matrix = types.find(|&ty| module.type_op(ty) == Op::TypeCooperativeMatrixKHR);
    matrix.ok_or_else(|| call.error("The base does not point to a cooperative matrix"))
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let named_type =
        raising.b.func.insts.operands(raising.inst).first().and_then(|operand| operand.ty());
    match (raising.op, named_type) {
        (Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV, Some(matrix)) => {
            raising.args.push(raising.b.module.const_zero(matrix))
        }
        (Op::UntypedAccessChainKHR, Some(matrix)) => {
            return spirv::callee(raising)
                .map(|callee| raising.forward(callee.pointing_to(matrix)))
                .transpose();
        }
        _ => {}
    }
    Ok(None)
}

/// Replaces each constant matrix that `inst` uses by a call, since LLVM has no such constant.
pub fn raise_constants(
    b: &mut Builder<'_>,
    inst: Inst,
    declarations: &mut Declarations,
) -> Result<()> {
    let (here, mut known) = (b.block(), FxHashMap::default());
    let start = b.func.blocks[here].insts.len();
    for index in 0..b.func.insts.operands(inst).len() {
        if let Some(constant) = b.func.insts.operands(inst)[index].value() {
            let computed = compute_matrices(b, constant, declarations, &mut known)?;
            b.func.insts.operands_mut(inst)[index] = computed.into();
        }
    }
    // Nothing may stand before a phi, so its constants are made at the end of the entry block.
    if let (Op::Phi, Some(entry)) = (b.func.insts.op(inst), b.func.entry()) {
        let made = b.func.blocks[here].insts.split_off(start);
        let insts = &mut b.func.blocks[entry].insts;
        let end = insts.len().saturating_sub(1);
        insts.splice(end..end, made);
    }
    Ok(())
}

/// `value`, or code for it if it is a constant that is or holds a matrix. Recursion follows the
/// nesting of its type.
fn compute_matrices(
    b: &mut Builder<'_>,
    value: Value,
    declarations: &mut Declarations,
    known: &mut FxHashMap<Value, Value>,
) -> Result<Value> {
    if let Some(&computed) = known.get(&value) {
        return Ok(computed);
    }
    let (Op::ConstantComposite, parts) = b.definition(value) else {
        return Ok(value);
    };
    let parts: Values = parts.iter().filter_map(|part| part.value()).collect();
    let ty = b.type_of(value)?;
    if b.module.type_op(ty) == Op::TypeCooperativeMatrixKHR {
        let callee =
            callee!["__spirv_ConstantComposite_R", Part::TypeName(ty, false)].form(Form::Plain);
        return Ok(declarations.call(b, callee, (Op::ConstantComposite, ty), None, &parts)?.into());
    }
    let computed = parts.iter().map(|&part| compute_matrices(b, part, declarations, known));
    let computed = computed.collect::<Result<Values>>()?;
    let computed = if computed == parts { value } else { b.construct(ty, &computed) };
    known.insert(value, computed);
    Ok(computed)
}
