//! The operations on cooperative matrices that name a type, and matrix constants.

use rspv_ir::{Builder, Inst, Op, Operand, OperandList, Result, Value, operands};

use super::{Family, spirv};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Declarations, Form, Part, Raising, callee};

pub const FAMILY: Family = Family {
    lower,
    raise,
    is_opencl: false,
};

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    match spirv::parse(declaration.name)?.0 {
        op @ Op::CooperativeMatrixLengthKHR => {
            lowering(move |call| Ok(call.emit(op, Some(call.ty), &operands![call.arg_type(0)?])))
        }
        Op::AccessChain | Op::UntypedAccessChainKHR => lowering(lower_element_address),
        _ => None,
    }
}

/// The address of one element of a matrix in memory.
fn lower_element_address(call: &mut Call<'_, '_>) -> Result<Value> {
    let (base, matrix) = find_matrix(call)?;
    let module = &mut *call.b.module;
    let mut operands = OperandList::from_slice(&operands![matrix, base]);
    operands.extend(call.args.iter().skip(1).copied().map(Operand::Value));
    let element = module
        .globals
        .operands(matrix.0)
        .first()
        .and_then(|element| element.ty());
    let (Some(class), Some(element), Some(_)) = (
        module.storage_class(call.ty),
        element,
        module.pointee(call.ty),
    ) else {
        return Ok(call.emit(Op::UntypedAccessChainKHR, Some(call.ty), &operands));
    };
    let ty = module.pointer_type(class, element);
    operands[1] = call.retype(base, matrix)?.into();
    let address = call.emit(Op::AccessChain, Some(ty), &operands[1..]);
    call.b.convert(Op::Bitcast, call.ty, address)
}

/// The first argument without needless casts, and the matrix type that it points to. Source code
/// gives a pointer to a class, so the type is that of the variable or member behind it.
fn find_matrix(call: &mut Call<'_, '_>) -> Result<(Value, rspv_ir::Type)> {
    let (mut base, mut origin) = (call.arg(0)?, call.arg(0)?);
    let class = call.b.module.storage_class(call.arg_type(0)?);
    for _ in 0..rspv_ir::limits::NESTING.most {
        let (module, pointer) = (&call.b.module, call.b.type_of(origin)?);
        let (op, operands) = call.b.definition(origin);
        if module.storage_class(pointer) == class
            && op != Op::Load
            && base == call.arg(0)?
            && module
                .pointee(pointer)
                .is_some_and(|ty| module.type_op(ty) == Op::TypeCooperativeMatrixKHR)
        {
            base = origin;
        }
        let stated = module
            .pointee(pointer)
            .or_else(|| operands.iter().find_map(|operand| operand.ty()));
        let mut leading = std::iter::successors(stated, |&ty| module.member_type(ty, 0))
            .take(rspv_ir::limits::NESTING.most as usize);
        if let Some(matrix) = leading.find(|&ty| module.type_op(ty) == Op::TypeCooperativeMatrixKHR)
        {
            return Ok((base, matrix));
        }
        match operands.first().and_then(|source| source.value()) {
            Some(source) if matches!(op, Op::Bitcast | Op::PtrCastToGeneric) => origin = source,
            _ => break,
        }
    }
    Err(call.error("The base does not point to a cooperative matrix"))
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let named_type = raising
        .b
        .func
        .insts
        .operands(raising.inst)
        .first()
        .and_then(|operand| operand.ty());
    match (raising.op, named_type) {
        (Op::CooperativeMatrixLengthKHR, Some(matrix)) => {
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
    for index in 0..b.func.insts.operands(inst).len() {
        let Some(constant) = b.func.insts.operands(inst)[index].value() else {
            continue;
        };
        let (Op::ConstantComposite, &[Operand::Value(element)]) = b.definition(constant) else {
            continue;
        };
        let ty = b.type_of(constant)?;
        if b.module.type_op(ty) == Op::TypeCooperativeMatrixKHR {
            let callee =
                callee!["__spirv_ConstantComposite_R", Part::TypeName(ty, false)].form(Form::Plain);
            let is_phi = b.func.insts.op(inst) == Op::Phi;
            let parent = b
                .func
                .insts
                .operands(inst)
                .get(index + 1)
                .and_then(|parent| parent.block())
                .filter(|_| is_phi);
            let call =
                declarations.call(b, callee, (Op::ConstantComposite, ty), None, &[element])?;
            b.func.insts.operands_mut(inst)[index] = call.into();
            // Nothing may stand before a phi, so the call goes to the end of the parent.
            if let Some(parent) = parent {
                let here = b.block();
                b.func.blocks[here].insts.pop();
                let insts = &mut b.func.blocks[parent].insts;
                insts.insert(insts.len().saturating_sub(1), call);
            }
        }
    }
    Ok(())
}
