//! Gives a variadic function one more parameter: the address of a buffer that each call fills with
//! its further arguments. A `va_list` is a pointer into that buffer.
//!
//! Clang may have expanded `va_arg` already, so the buffer is laid out as its code expects.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Access, Error, ForwardOptions, Func, Inst, Instruction, Layouts, Llvm, Module, Op, OperandList,
    Operands, Position, Result, Rewrite, SizeAlign, StorageClass, Type, Value, operands,
};

use super::opaque::{LARGEST_ALIGNMENT, Opaque};

const LIST_OPERATIONS: [Op; 4] = [Llvm::VaStart, Llvm::VaCopy, Llvm::VaEnd, Llvm::VaArg];

/// How the module's functions find their arguments.
struct Convention {
    /// The storage class of the pointer in a `va_list`.
    cursor: StorageClass,
    /// What every argument is aligned to, as for AMD's GPUs. Otherwise each has its own alignment.
    slot: Option<u64>,
    /// Whether the buffer holds only the address of a struct, as it does where `va_arg` is an instruction.
    holds_addresses: bool,
    layouts: Layouts,
}

/// Leaves no variadic definition, and no operation on a `va_list`.
pub fn pack_arguments(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let readers = module.definitions_with(&LIST_OPERATIONS);
    if readers.is_empty() && !module.globals.has_any(Llvm::VARIADIC) {
        return Ok(());
    }
    let mut convention = Convention::of(module, &readers)?;
    let named = add_parameters(module, convention.cursor, options)?;
    module.rewrite_all(&[&LIST_OPERATIONS[..], &[Op::FunctionCall]].concat(), |b, inst| {
        let named = b.func.callee(inst).map(|callee| named[callee]);
        let code = &mut Opaque { b, options };
        match named {
            Some(Some(named)) => convention.pack(code, inst, named).map(|()| Rewrite::Keep),
            Some(None) => Ok(Rewrite::Keep),
            None => convention.on_list(code, inst),
        }
    })
}

/// Gives each variadic function its buffer, and tells how many parameters it had before.
fn add_parameters(
    module: &mut Module,
    cursor: StorageClass,
    options: &ForwardOptions,
) -> Result<SecondaryMap<Func, Option<usize>>> {
    let (mut named, addressed) = (SecondaryMap::new(), module.addressed_functions());
    let (kernels, pointer) = (module.entry_functions(), module.opaque_pointer(cursor, options));
    for func in module.definitions() {
        if module.globals.decoration(func.0, Llvm::VARIADIC).is_none() {
            continue;
        }
        if addressed.contains(func) || kernels.contains(&func) {
            let name = module.name_of(func).unwrap_or_default().to_owned();
            let message = "A variadic function can only be called by its name, from its own module";
            return Err(Error::unsupported(message).at(|| Position::Global(name)));
        }
        module.globals.retain_decorations(func.0, |decor| decor.kind != Llvm::VARIADIC);
        let body = &mut module.functions[&func];
        named[func] = Some(body.params.len());
        let buffer = body.insts.push(Op::FunctionParameter, Some(pointer), &[]);
        body.params.push(buffer);
        module.update_signature(func);
    }
    Ok(named)
}

impl Convention {
    fn of(module: &Module, readers: &[Func]) -> Result<Convention> {
        let is_for_amd = module.is_generic_by_default();
        let (mut cursor, mut holds_addresses) = (None, false);
        for &func in readers {
            let body = &module.functions[&func];
            for inst in body.body().filter(|&it| LIST_OPERATIONS.contains(&body.insts.op(it))) {
                holds_addresses |= body.insts.op(inst) == Llvm::VaArg;
                let list = body.base_address(module, body.insts.operands(inst).value(0)?);
                let held = list.inst().and_then(|it| module.variable_contents(&body.insts, it));
                if body.insts.op(inst) == Llvm::VaStart
                    && held.is_some_and(|it| is_hosts(module, it))
                {
                    let message = "This va_list is a host's, with saved registers. \
                                   Compile variadic functions for a SPIR or GPU target";
                    return Err(
                        Error::unsupported(message).at(|| module.position(func, body.sites[inst]))
                    );
                }
                cursor = cursor.or(held.and_then(|held| module.storage_class(held)));
            }
        }
        let usual = if is_for_amd { StorageClass::Generic } else { StorageClass::Function };
        let (cursor, slot) = (cursor.unwrap_or(usual), is_for_amd.then_some(4));
        Ok(Convention { cursor, slot, holds_addresses, layouts: Layouts::default() })
    }

    /// The room that an argument takes in the buffer.
    fn room(&mut self, code: &Opaque<'_, '_>, ty: Type) -> Result<SizeAlign> {
        let SizeAlign { size, align } = code.room(ty, &mut self.layouts)?;
        let align = self.slot.unwrap_or(align);
        Ok(SizeAlign { size: size.next_multiple_of(align), align })
    }

    /// Replaces the arguments of `call` after the `named` ones by a buffer that holds them.
    fn pack(&mut self, code: &mut Opaque<'_, '_>, call: Inst, named: usize) -> Result<()> {
        let operands = code.b.func.insts.get(call).operands;
        let (mut placed, mut end, mut most) = (Vec::new(), 0u64, LARGEST_ALIGNMENT);
        for index in named..operands.len() - 1 {
            let mut value = operands.value(index + 1)?;
            let mut copied = code.b.func.argument_pointee(call, index);
            if let Some(ty) = copied.take_if(|_| self.holds_addresses) {
                let copy = code.private_copy(value, ty, &mut self.layouts)?;
                let class = code.b.module.storage_class(code.b.type_of(value)?);
                value = code.cast(copy, class.unwrap_or(self.cursor))?;
            }
            let room = self.room(code, copied.unwrap_or(code.b.type_of(value)?))?;
            let start = end.next_multiple_of(room.align);
            placed.push((value, copied, start, room.align));
            (end, most) =
                (start.saturating_add(room.size).min(u32::MAX.into()), most.max(room.align));
        }
        let byte = code.b.module.int_type(8);
        let bytes = code.b.module.array_type(byte, end.max(1));
        let buffer = code.variable(bytes, most);
        for (value, copied, start, align) in placed {
            let place = code.offset(buffer, start)?;
            match copied {
                Some(ty) => code.copy(place, value, code.room(ty, &mut self.layouts)?.size),
                None => store(code, place, value, align),
            }
        }
        let mut packed = OperandList::from_slice(&operands[..=named]);
        packed.push(code.cast(buffer, self.cursor)?.into());
        code.b.func.insts.set_operands(call, &packed);
        code.b.func.insts.retain_decorations(call, |decor| decor.kind != Llvm::ARGUMENT_POINTEE);
        Ok(())
    }

    fn on_list(&mut self, code: &mut Opaque<'_, '_>, inst: Inst) -> Result<Rewrite> {
        let Instruction { op, ty, operands } = code.b.func.insts.get(inst);
        let (list, pointer) = (operands.value(0)?, code.pointer(self.cursor));
        let cursor = match (op, ty) {
            (Llvm::VaArg, Some(ty)) => return self.next(code, list, ty).map(Rewrite::Replace),
            (Llvm::VaCopy, _) => code.b.emit(Op::Load, pointer, &operands[1..2]),
            (Llvm::VaStart, _) => {
                let buffer = code
                    .b
                    .func
                    .params
                    .last()
                    .filter(|&&it| code.b.func.insts.ty(it) == Some(pointer));
                (*buffer.ok_or_else(|| Error::invalid("va_start is in no variadic function"))?)
                    .into()
            }
            _ => return Ok(Rewrite::Remove),
        };
        store(code, list, cursor, 0);
        Ok(Rewrite::Remove)
    }

    /// Takes the next argument, a `ty`, from `list`.
    fn next(&mut self, code: &mut Opaque<'_, '_>, list: Value, ty: Type) -> Result<Value> {
        let (SizeAlign { size, align }, pointer) =
            (self.room(code, ty)?, code.pointer(self.cursor));
        let mut place = code.b.emit(Op::Load, pointer, &operands![list]);
        if align > self.slot.unwrap_or(1) {
            let (past, mask) = (code.offset(place, align - 1)?, code.size(align.wrapping_neg()));
            place = code.b.emit(Llvm::PtrMask, pointer, &operands![past, mask, 0]);
        }
        let rest = code.offset(place, size)?;
        store(code, list, rest, 0);
        let operands = Access::new(align as u32, false).after(&operands![place]);
        Ok(code.b.emit(Op::Load, ty, &operands))
    }
}

/// Whether a `va_list` of this type has the several members that a CPU's has.
fn is_hosts(module: &Module, list: Type) -> bool {
    let inner = module.member_type(list, 0).filter(|_| module.type_op(list) == Op::TypeArray);
    let list = inner.unwrap_or(list);
    module.type_op(list) == Op::TypeStruct && module.member_count(list) > Some(1)
}

fn store(code: &mut Opaque<'_, '_>, place: Value, value: Value, align: u64) {
    let operands = Access::new(align as u32, false).after(&operands![place, value]);
    code.b.effect(Op::Store, &operands);
}
