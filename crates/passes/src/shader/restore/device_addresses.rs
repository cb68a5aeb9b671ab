//! Buffer device addresses. The reader takes such a pointer for the 64-bit number that it is, so
//! its arithmetic becomes plain arithmetic, and each access makes a pointer of its own type.

use rspv_ir::{
    AddressingModel, Builder, Class, Error, Inst, Layouts, Llvm, MemoryAccess, Module, Op, OpExt,
    Operand, OperandList, Operands, Result, Rewrite, StorageClass, Type, TypeKind, Value, operands,
};

pub fn restore(module: &mut Module) -> Result<()> {
    if module.addressing != AddressingModel::PhysicalStorageBuffer64 {
        return Ok(());
    }
    let mut layouts = Layouts::default();
    module
        .definitions()
        .into_iter()
        .try_for_each(|func| module.rewrite(func, |b, inst| visit(b, inst, &mut layouts)))
}

fn is_address(b: &Builder<'_>, operand: Option<&Operand>) -> bool {
    operand
        .and_then(|operand| b.type_of(operand.value()?).ok())
        .is_some_and(|ty| b.module.is_int(ty))
}

fn visit(b: &mut Builder<'_>, inst: Inst, layouts: &mut Layouts) -> Result<Rewrite> {
    let old = b.func.insts.get(inst);
    let operands = &old.operands[..];
    let is_atomic = old.op.info().is_some_and(|info| info.class == Class::Atomic)
        || old.op.describe().starts_with("atomicrmw");
    let pointee = match (old.op, old.ty) {
        (Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR, _)
            if is_address(b, operands.get(1)) =>
        {
            return advance(b, operands, layouts).map(Rewrite::Replace);
        }
        (Llvm::Memcpy | Llvm::Memmove, _) if is_address(b, operands.get(1)) => {
            return Err(not_scalar(old.op));
        }
        _ if !is_address(b, operands.first()) => return Ok(Rewrite::Keep),
        (Op::ConvertPtrToU | Op::ConvertUToPtr, Some(ty)) if b.module.is_int(ty) => {
            return b.convert(Op::UConvert, ty, operands.value(0)?).map(Rewrite::Replace);
        }
        (Op::PtrEqual | Op::PtrNotEqual, _) => {
            b.func
                .insts
                .set_op(inst, if old.op == Op::PtrEqual { Op::IEqual } else { Op::INotEqual });
            return Ok(Rewrite::Keep);
        }
        (Llvm::Memcpy | Llvm::Memmove | Llvm::Memset, _) => return Err(not_scalar(old.op)),
        (Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR, _) => {
            b.func.insts.set_operands(inst, &operands[..operands.len() - 1]);
            operands.ty(operands.len() - 1)?
        }
        (Op::Store, _) => b.type_of(operands.value(1)?)?,
        (Op::AtomicStore, _) => b.type_of(operands.value(3)?)?,
        (Llvm::CmpXchg, _) => b.type_of(operands.value(4)?)?,
        (op, Some(ty)) if op == Op::Load || is_atomic => ty,
        _ => return Ok(Rewrite::Keep),
    };
    point_to(b, inst, pointee).map(|()| Rewrite::Keep)
}

fn not_scalar(op: Op) -> Error {
    Error::unsupported(format!(
        "{} through a buffer device address can move only scalars and vectors.",
        op.describe()
    ))
}

/// Turns the address that `access` takes into a pointer.
fn point_to(b: &mut Builder<'_>, access: Inst, pointee: Type) -> Result<()> {
    let (op, mut operands) =
        (b.func.insts.op(access), OperandList::from_slice(b.func.insts.operands(access)));
    let is_plain = !b.module.is_bool(pointee)
        && b.module.vector_len(pointee).is_none_or(|len| (2..=4).contains(&len));
    let width = b
        .module
        .scalar_width(pointee)
        .filter(|&width| is_plain && matches!(width, 8 | 16 | 32 | 64))
        .ok_or_else(|| not_scalar(op))?;
    let ty = b.module.pointer_type(StorageClass::PhysicalStorageBuffer, pointee);
    operands[0] = b.emit(Op::ConvertUToPtr, ty, &operands[..1]).into();
    if matches!(op, Op::Load | Op::Store) {
        // Vulkan wants every such access to state an alignment, of a lane at least.
        let at = if op == Op::Load { 1 } else { 2 };
        let mask = operands.word(at).unwrap_or(0);
        let replaced =
            at..operands.len().min(at + 1 + usize::from(mask & MemoryAccess::Aligned.0 != 0));
        operands.drain(replaced);
        operands.insert_from_slice(at, &operands![mask | MemoryAccess::Aligned.0, width / 8]);
    }
    b.func.insts.set_operands(access, &operands);
    Ok(())
}

/// The sum that a `getelementptr` stands for.
fn advance(b: &mut Builder<'_>, operands: &[Operand], layouts: &mut Layouts) -> Result<Value> {
    let no_size = || Error::invalid("an index selects from what has no size");
    let (mut ty, mut address) = (operands.ty(0)?, operands.value(1)?);
    let wide = b.type_of(address)?;
    for position in 2..operands.len() {
        let index = operands.value(position)?;
        let member = b.module.int_value(index).unwrap_or(0);
        let offset = if position > 2 && matches!(b.module.kind(ty), TypeKind::Struct { .. }) {
            let offset = layouts.offset(b.module, ty, member).ok_or_else(no_size)?;
            b.module.const_int(wide, offset)
        } else {
            let stride = if position == 2 {
                layouts.size(b.module, ty)
            } else {
                layouts.stride(b.module, ty)
            };
            let (stride, index) = (
                b.module.const_int(wide, stride.ok_or_else(no_size)?),
                b.convert(Op::SConvert, wide, index)?,
            );
            b.binary(Op::IMul, index, stride)?
        };
        address = b.binary(Op::IAdd, address, offset)?;
        if position > 2 {
            ty = b.module.member_type(ty, member).ok_or_else(no_size)?;
        }
    }
    Ok(address)
}
