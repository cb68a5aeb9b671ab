//! One operation on its way to a call, and the steps that families share.

use rspv_ir::{
    Builder, Decoration, Error, Func, Inst, Module, Op, OpExt, Operand, Result, Rewrite,
    SourceLanguage, StorageClass, TargetEnv, Type, Value, operands,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Callee, Declarations};
use crate::families::{FAMILIES, spirv};
use crate::pointers::{cast_chain, stated_pointee};
use crate::{Values, facts};

/// An operation that is being raised.
pub struct Raising<'a, 'b> {
    /// A builder just before the operation.
    pub b: &'a mut Builder<'b>,
    /// The operation's instruction.
    pub inst: Inst,
    /// Its opcode.
    pub op: Op,
    /// Its result type; `void` if it has none.
    pub ty: Type,
    /// Its operands, with literals as 32-bit constants and without types.
    pub args: Values,
    /// Whose names to use.
    pub env: TargetEnv,
    /// What raising has added to the module so far.
    pub declarations: &'a mut Declarations,
    /// Where the result is stored straight away. A call that returns it there takes this.
    destination: Option<Value>,
}

impl<'a, 'b> Raising<'a, 'b> {
    pub(super) fn new(
        b: &'a mut Builder<'b>,
        inst: Inst,
        env: TargetEnv,
        declarations: &'a mut Declarations,
    ) -> Result<Self> {
        let op = b.func.insts.op(inst);
        let ty = b.func.insts.ty(inst).unwrap_or_else(|| b.module.void_type());
        let mut args = Values::new();
        for &operand in b.func.insts.operands(inst) {
            match operand {
                Operand::Value(value) => args.push(address_if_function(b.module, value)),
                Operand::Word(word) => args.push(b.module.const_u32(word)),
                Operand::Type(_) => {}
                _ => return Err(untranslatable(op)),
            }
        }
        Ok(Raising { b, inst, op, ty, args, env, declarations, destination: None })
    }

    pub(super) fn raise(mut self, destinations: &mut Destinations) -> Result<Rewrite> {
        let store = destinations.stores.get(&self.inst).copied();
        self.destination =
            store.and_then(|store| self.b.func.insts.operands(store).first()?.value());
        let result = self.by_family()?;
        if facts::ends_invocation(self.op) {
            self.b.effect(Op::Unreachable, &[]);
        }
        if let Some(store) = store.filter(|_| self.destination.is_none()) {
            destinations.spent.insert(store);
            return Ok(Rewrite::Remove);
        }
        Ok(if self.b.module.type_op(self.ty) == Op::TypeVoid {
            Rewrite::Remove
        } else {
            Rewrite::Replace(result)
        })
    }

    fn by_family(&mut self) -> Result<Value> {
        for family in FAMILIES {
            if (self.env != TargetEnv::SpvIr || !family.is_opencl)
                && let Some(result) = (family.raise)(self)?
            {
                return Ok(result);
            }
        }
        let callee = spirv::callee(self).ok_or_else(|| untranslatable(self.op))?;
        self.forward(callee)
    }

    /// Operand `index`.
    pub fn arg(&self, index: usize) -> Result<Value> {
        let missing = || Error::invalid(format!("Op{} has too few operands", self.op.describe()));
        self.args.get(index).copied().ok_or_else(missing)
    }

    /// The type of operand `index`.
    pub fn arg_type(&self, index: usize) -> Result<Type> {
        self.b.type_of(self.arg(index)?)
    }

    /// Operand `index`, if it is there and a constant.
    pub fn number(&self, index: usize) -> Option<u32> {
        self.b.module.int_value(*self.args.get(index)?)?.try_into().ok()
    }

    /// The operands from `index` on.
    pub fn args_from(&self, index: usize) -> Values {
        self.args.iter().skip(index).copied().collect()
    }

    /// Calls `callee` with the operation's own operands.
    pub fn forward(&mut self, callee: Callee) -> Result<Value> {
        let args = self.args.clone();
        self.call(callee, &args)
    }

    /// Calls `callee`. The call takes over the operation's decorations.
    pub fn call(&mut self, mut callee: Callee, args: &[Value]) -> Result<Value> {
        if callee.pointee.is_none() {
            let types: SmallVec<[Type; 8]> =
                self.args.iter().map(|&arg| self.b.type_of(arg)).collect::<Result<_>>()?;
            callee.pointee = facts::pointee(self.b.module, self.op, self.ty, &types)
                .or_else(|| self.untyped_pointee(args));
        }
        let ty = callee.result.unwrap_or(self.ty);
        let in_memory = self.b.module.type_op(ty) == Op::TypeStruct && self.uses_sret();
        let destination = self.destination.take_if(|_| in_memory);
        let sret = in_memory.then(|| destination.unwrap_or_else(|| self.b.variable(ty)));
        let call = self.declarations.call(self.b, callee, (self.op, ty), sret, args)?;
        self.b.func.insts.copy_decorations(self.inst, call);
        if !self.b.module.is_float(ty) {
            self.b
                .func
                .insts
                .retain_decorations(call, |decor| decor.kind != Decoration::FPFastMathMode);
        }
        Ok(match (sret, destination) {
            (Some(variable), None) => self.b.emit(Op::Load, ty, &operands![variable]),
            _ => call.into(),
        })
    }

    /// Whether builtins return a struct through a pointer, as drivers' libraries then expect.
    fn uses_sret(&self) -> bool {
        let module = &self.b.module;
        let is_cpp = matches!(
            module.source.language,
            Some((SourceLanguage::OpenCL_CPP | SourceLanguage::CPP_for_OpenCL, _))
        );
        !(module.target.is_hlsl() || is_cpp && self.env == TargetEnv::SpvIr)
    }

    /// What the only pointer among `args` points to, if it is untyped and its definition says.
    fn untyped_pointee(&self, args: &[Value]) -> Option<Type> {
        let pointer_op = |arg| self.b.type_of(arg).ok().map(|ty| self.b.module.type_op(ty));
        let mut pointers = args.iter().copied().filter(|&arg| {
            matches!(pointer_op(arg), Some(Op::TypePointer | Op::TypeUntypedPointerKHR))
        });
        let pointer = pointers.next().filter(|_| pointers.next().is_none())?;
        cast_chain(self.b, pointer).find_map(|source| stated_pointee(self.b, source))
    }

    /// Removes a decoration that the callee's name will say instead, and gives its parameter.
    pub fn take_decoration(&mut self, kind: Decoration) -> Option<u32> {
        let insts = &mut self.b.func.insts;
        let word = insts.decoration(self.inst, kind)?.first().and_then(|word| word.word());
        insts.retain_decorations(self.inst, |decor| decor.kind != kind);
        Some(word.unwrap_or(0))
    }
}

fn untranslatable(op: Op) -> Error {
    Error::unsupported(format!("{op:?} has no form in LLVM IR"))
}

/// A function's address, which is mangled as a pointer to its result; any other value itself.
fn address_if_function(module: &mut Module, value: Value) -> Value {
    let Some(result) = module.as_func(value).and_then(|func| module.globals.ty(func.0)) else {
        return value;
    };
    let ty = module.pointer_type(StorageClass::Function, result);
    module.intern(Op::ConstantFunctionPointerINTEL, Some(ty), &operands![value]).into()
}

/// The structs that are only stored, by the very next instruction, so that `sret` can go there.
#[derive(Default)]
pub struct Destinations {
    stores: FxHashMap<Inst, Inst>,
    spent: FxHashSet<Inst>,
}

impl Destinations {
    /// Whether a call has done the work of `store`.
    pub(super) fn take_spent_store(&mut self, store: Inst) -> bool {
        !self.spent.is_empty() && self.spent.remove(&store)
    }
}

pub(super) fn find_destinations(module: &Module, func: Func) -> Destinations {
    let body = &module.functions[&func];
    let mut stores = FxHashMap::default();
    let blocks = body.layout.iter().map(|&block| &body.blocks[block].insts);
    for &[inst, next] in blocks.flat_map(|insts| insts.array_windows()) {
        if body.insts.op(next) == Op::Store
            && matches!(*body.insts.operands(next), [_, value] if value.inst() == Some(inst))
            && body.insts.ty(inst).is_some_and(|ty| module.type_op(ty) == Op::TypeStruct)
        {
            stores.insert(inst, next);
        }
    }
    if !stores.is_empty() {
        for user in body.body() {
            for used in body.insts.operands(user).iter().filter_map(|operand| operand.inst()) {
                if stores.get(&used).is_some_and(|&store| store != user) {
                    stores.remove(&used);
                }
            }
        }
    }
    Destinations { stores, spent: FxHashSet::default() }
}
