//! Functions that hold the longer expansions of a kernel module, once for each type.
//!
//! They are internal, so that any two modules link.

use super::{Call, inline, memory};
use crate::forward::legalise::code::{Code, Values};
use crate::forward::legalise::consumer::is_standard;
use rspv_ir::{Extension, Func, Llvm, Module, Op, Result, Type, TypeKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

type Signature = (Op, SmallVec<[Type; 4]>);

/// The helpers made so far.
#[derive(Default)]
pub struct Helpers {
    /// The function being expanded.
    pub(super) caller: Option<Func>,
    known: FxHashMap<Signature, Func>,
    first_callers: FxHashMap<Func, Func>,
}

impl Helpers {
    /// Calls the helper for `call`, if it should have one.
    pub(super) fn call(&mut self, c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
        let mut arguments: Values =
            call.operands.iter().filter_map(|operand| operand.value()).collect();
        match call.op {
            _ if c.module.target.has_logical_pointers => return Ok(None),
            Llvm::Bswap | Llvm::Fshl | Llvm::Fshr | Llvm::SAddWithOverflow
                if is_plain(c, c.type_of(call.arg(0)?)?) => {}
            Llvm::BitReverse
                if is_plain(c, call.ty)
                    && !c.consumer.allows(Extension::SPV_KHR_bit_instructions) => {}
            Llvm::Memset if memory::sets_in_a_loop(c, call)? => {
                let (byte, size) = (c.module.int_type(8), c.ty(call.arg(2)?));
                if call.immediate(c, 3)? != 0 || !is_plain(c, size) {
                    return Ok(None);
                }
                arguments[0] = c.pointer_to(arguments[0], byte)?;
            }
            _ => return Ok(None),
        }
        let signature = (call.op, arguments.iter().map(|&argument| c.ty(argument)).collect());
        let helper = match self.known.get(&signature) {
            Some(&helper) => helper,
            None => {
                let helper = define(c, call, &signature.1)?;
                self.first_callers.extend(self.caller.map(|caller| (helper, caller)));
                self.known.insert(signature, helper);
                helper
            }
        };
        Ok(Some(c.call(helper, &arguments).into()))
    }

    /// Moves each helper to just after the first function that calls it.
    pub fn put_after_callers(self, module: &mut Module) {
        if self.first_callers.is_empty() {
            return;
        }
        let places: FxHashMap<Func, usize> = module.functions.keys().copied().zip(0..).collect();
        let place = |func: &Func| places.get(self.first_callers.get(func).unwrap_or(func)).copied();
        module.functions.sort_by_cached_key(|func, _| place(func));
    }
}

/// Whether `ty` reaches the consumer as it is.
fn is_plain(c: &Code<'_, '_>, ty: Type) -> bool {
    is_standard(c.width_of(ty)) && !c.consumer.lacks_vector(c.module, ty)
}

fn define(c: &mut Code<'_, '_>, call: &Call, params: &[Type]) -> Result<Func> {
    let overloaded =
        if call.op == Llvm::Memset { &[params[0], params[2]][..] } else { &params[..1] };
    let suffixes: String =
        overloaded.iter().map(|&ty| format!("_{}", suffix(c.module, ty))).collect();
    let helper = c.module.add_function(call.ty, params);
    c.module.set_name(helper, &crate::shared::helper_names::helper_for(call.op, &suffixes));
    let consumer = c.consumer;
    c.module.edit(helper, |builder| {
        let c = &mut Code::new(builder, consumer);
        let mut arguments: Values = c.func.params.iter().copied().map(Value::Inst).collect();
        if call.op == Llvm::Memset {
            arguments[3] = call.arg(3)?;
        }
        let inst = c.create(call.op, None, &[]);
        match inline(c, &Call { inst, ..call.with(call.op, call.ty, &arguments) })? {
            Some(result) => c.effect(Op::ReturnValue, &[result.into()]),
            None => c.effect(Op::Return, &[]),
        };
        Ok(helper)
    })
}

/// How LLVM spells `ty` in the name of an intrinsic.
fn suffix(module: &Module, ty: Type) -> String {
    match module.kind(ty) {
        TypeKind::Vector { element, len } => format!("v{len}{}", suffix(module, element)),
        TypeKind::Pointer { class, .. } => {
            format!("p{}", rspv_ir::address_space_of(class).unwrap_or_default())
        }
        _ => format!("i{}", module.scalar_width(ty).unwrap_or_default()),
    }
}
