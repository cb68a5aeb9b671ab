//! Gives every value its inferred type, and casts the uses that want another.

use super::casts::Casts;
use super::solver::{Node, Term};
use super::{Inference, Mismatch, User};
use rspv_ir::entity::EntityRef;
use rspv_ir::{
    Arena, Builder, Error, Func, Global, Inst, Instruction, Llvm, Module, Op, OpExt, Operand,
    Operands, Result, Type, TypeKind, Value, held_operation, operands,
};

/// Where the pointee of a function that takes its own address, and so has no end, is cut off. It is
/// well past the longest chain of pointers to data.
const MAX_DEPTH: u32 = 64;

impl Inference {
    pub(super) fn apply(mut self, module: &mut Module) -> Result<()> {
        let funcs: Vec<Func> = module.functions.keys().copied().collect();
        let globals = module.globals.keys();
        // A pointer to a function has its final signature, which is made of the types as read.
        let signatures: Vec<Type> =
            funcs.iter().map(|&func| self.signature(module, func, 0)).collect();
        for global in globals {
            if self.is_retyped(&module.globals, global) && !module.globals.op(global).is_blank() {
                let new =
                    self.retyped(module, module.globals.get(global), Self::global_node(global));
                module.globals.replace(global, new.op, new.ty, &new.operands);
            }
        }
        let mismatches = std::mem::take(&mut self.mismatches);
        let mut mismatches = mismatches.iter().peekable();
        while let Some(mismatch) = mismatches.peek()
            && let User::Global(user) = mismatch.user
        {
            self.cast_in_global(module, user, mismatch)?;
            mismatches.next();
        }
        for (func, signature) in funcs.into_iter().zip(signatures) {
            module.globals.operands_mut(func.0)[1] = signature.into();
            let is_own = |mismatch: &&Mismatch| matches!(mismatch.user, User::Inst(owner, _) if owner == func);
            let own = std::iter::from_fn(|| mismatches.next_if(is_own));
            module.edit(func, |builder| self.apply_to_function(builder, func, own))?;
        }
        Ok(())
    }

    #[inline]
    fn is_retyped<K: EntityRef>(&self, arena: &Arena<K>, key: K) -> bool {
        arena.ty(key).is_some_and(|ty| self.holds_pointer[ty])
    }

    fn apply_to_function<'m>(
        &mut self,
        builder: &mut Builder<'_>,
        func: Func,
        mismatches: impl Iterator<Item = &'m Mismatch>,
    ) -> Result<()> {
        for inst in builder.func.insts.keys() {
            if matches!(
                builder.func.insts.op(inst),
                Op::FunctionParameter | Op::FunctionPointerCallINTEL
            ) {
                let hints = [Llvm::POINTEE, Llvm::HANDLE, Llvm::ARGUMENT_POINTEE];
                builder.func.insts.retain_decorations(inst, |it| !hints.contains(&it.kind));
            }
            if self.is_retyped(&builder.func.insts, inst) {
                let new = self.retyped(
                    builder.module,
                    builder.func.insts.get(inst),
                    self.inst_node(func, inst),
                );
                builder.func.insts.replace(inst, new.op, new.ty, &new.operands);
            }
        }
        let mut casts = Casts::default();
        for mismatch in mismatches {
            if let User::Inst(_, user) = mismatch.user {
                self.cast_in_function(builder, user, mismatch, &mut casts)?;
            }
        }
        casts.place(builder.func);
        Ok(())
    }

    /// An instruction with its inferred result type, in the form that this type calls for.
    #[inline]
    fn retyped(&mut self, module: &mut Module, mut inst: Instruction, node: Node) -> Instruction {
        inst.ty = inst.ty.map(|ty| self.resolve(module, ty, node, 0));
        let is_typed = inst.ty.is_some_and(|ty| module.pointee(module.scalar_of(ty)).is_some());
        let start = usize::from(inst.op == Op::SpecConstantOp);
        let (op, index) = match held_operation(inst.op, &inst.operands).0 {
            Op::UntypedVariableKHR => (Op::Variable, 1),
            Op::UntypedPtrAccessChainKHR => (Op::PtrAccessChain, start),
            Op::UntypedInBoundsPtrAccessChainKHR => (Op::InBoundsPtrAccessChain, start),
            _ => return inst,
        };
        if is_typed {
            inst.operands.remove(index);
            match inst.op {
                Op::SpecConstantOp => inst.operands[0] = op.0.into(),
                _ => inst.op = op,
            }
        } else if let Operand::Type(data) = inst.operands[index] {
            let inner = self.solver.inner(node);
            inst.operands[index] = self.resolve(module, data, inner, 0).into();
        }
        inst
    }

    /// `ty` with its pointers like `node`.
    fn resolve(&mut self, module: &mut Module, ty: Type, node: Node, depth: u32) -> Type {
        if !self.holds_pointer[ty] {
            return ty;
        }
        let resolved = self.rebuild(module, ty, node, depth);
        self.holds_pointer[resolved] = true;
        resolved
    }

    fn rebuild(&mut self, module: &mut Module, ty: Type, node: Node, depth: u32) -> Type {
        let (class, term) = match module.kind(ty) {
            TypeKind::Pointer { class, .. } if depth < MAX_DEPTH => {
                (class, self.solver.find(node).1)
            }
            TypeKind::Array { element, len } => {
                let element = self.resolve(module, element, node, depth);
                return module.intern_type(Op::TypeArray, &operands![element, len]);
            }
            TypeKind::Vector { element, len } => {
                let element = self.resolve(module, element, node, depth);
                return module.vector_type(element, len);
            }
            _ => return ty,
        };
        let pointee = match term {
            Term::Handle(handle) => return handle,
            Term::Pinned(pointee) => pointee,
            Term::Function(func) => self.signature(module, func, depth + MAX_DEPTH / 2),
            Term::Called(call) => self.call_signature(module, call, depth + MAX_DEPTH / 2),
            Term::Pointee(pointee, inner) if self.typed => {
                self.resolve(module, pointee, inner, depth + 1)
            }
            _ if self.typed => module.int_type(8),
            _ => return module.untyped_pointer_type(class),
        };
        match self.latest_pointer[pointee] {
            Some((known, pointer)) if known == class => pointer,
            _ => {
                self.latest_pointer[pointee].insert((class, module.pointer_type(class, pointee))).1
            }
        }
    }

    fn signature(&mut self, module: &mut Module, func: Func, depth: u32) -> Type {
        let Some(old) = module.signature(func) else {
            return module.void_type();
        };
        let mut operands = module.globals.get(old.0).operands;
        for (index, operand) in operands.iter_mut().enumerate() {
            let param = |at| self.added_params.get(&(func, at)).copied().unwrap_or(Inst::new(at));
            let param = index.checked_sub(1).map(|at| self.inst_node(func, param(at)));
            if let Operand::Type(ty) = operand {
                *ty = self.resolve(module, *ty, param.unwrap_or(Self::global_node(func.0)), depth);
            }
        }
        module.intern_type(Op::TypeFunction, &operands)
    }

    fn call_signature(&mut self, module: &mut Module, call: u32, depth: u32) -> Type {
        let parts = self.calls[call as usize].clone().into_iter();
        let types: Vec<Operand> =
            parts.map(|(ty, node)| self.resolve(module, ty, node, depth).into()).collect();
        module.intern_type(Op::TypeFunction, &types)
    }

    /// The type that a use wants of an operand that has the type `found`, if that is another.
    fn wanted_type(
        &mut self,
        module: &mut Module,
        found: Type,
        wanted: Node,
    ) -> Result<Option<Type>> {
        let ty = self.resolve(module, found, wanted, 0);
        let is_handle = |ty| matches!(module.kind(ty), TypeKind::Other(_));
        if is_handle(found) && self.solver.find(wanted).1 != Term::Handle(found) {
            let name = module.type_op(found).describe();
            return Err(Error::unsupported(format!(
                "a pointer is used both as {name} and as something else"
            )));
        }
        Ok((ty != found).then_some(ty))
    }

    fn cast_in_global(
        &mut self,
        module: &mut Module,
        user: Global,
        mismatch: &Mismatch,
    ) -> Result<()> {
        let operands = module.globals.operands(user);
        let index = operand_index(held_operation(module.globals.op(user), operands).0, mismatch);
        if let Some(constant) = operands.value(index)?.global()
            && let Some(found) = module.globals.ty(constant)
            && let Some(ty) = self.wanted_type(module, found, mismatch.wanted)?
        {
            module.globals.operands_mut(user)[index] = cast_constant(module, constant, ty).into();
        }
        Ok(())
    }

    /// Gives one use the cast that it needs.
    fn cast_in_function(
        &mut self,
        builder: &mut Builder<'_>,
        user: Inst,
        mismatch: &Mismatch,
        casts: &mut Casts,
    ) -> Result<()> {
        builder.site = builder.func.sites[user];
        let op = builder.func.insts.op(user);
        let index = operand_index(op, mismatch);
        let value = builder.func.insts.operands(user).value(index)?;
        let found = builder.type_of(value)?;
        let Some(ty) = self.wanted_type(builder.module, found, mismatch.wanted)? else {
            return Ok(());
        };
        let is_initialiser = op.is_variable();
        let is_constant = |global| {
            let op = builder.module.globals.op(global);
            op == Op::ConstantComposite || op.is_blank()
        };
        let cast = match value.global().filter(|&global| is_initialiser || is_constant(global)) {
            Some(constant) => cast_constant(builder.module, constant, ty),
            None if op == Op::Phi => {
                let parent = builder.func.insts.operands(user).block(index + 1)?;
                casts.at_end(builder, parent, value, ty)?
            }
            None => casts.before(builder, user, value, ty)?,
        };
        builder.func.insts.operands_mut(user)[index] = cast.into();
        Ok(())
    }
}

/// Where a use is now: the typed forms have lost the type operand that stood before it.
fn operand_index(op: Op, mismatch: &Mismatch) -> usize {
    let lost = matches!(op, Op::Variable | Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    mismatch.operand as usize - usize::from(lost)
}

fn cast_constant(module: &mut Module, constant: Global, ty: Type) -> Value {
    let Instruction { op, ty: found, mut operands } = module.globals.get(constant);
    match (op, module.member_type(ty, 0)) {
        _ if found == Some(ty) => constant.into(),
        _ if op.is_blank() => module.intern(op, Some(ty), &[]).into(),
        (Op::ConstantComposite, Some(element)) => {
            for operand in &mut operands {
                *operand = operand
                    .global()
                    .map_or(*operand, |part| cast_constant(module, part, element).into());
            }
            module.intern(op, Some(ty), &operands).into()
        }
        _ => {
            module.intern(Op::SpecConstantOp, Some(ty), &operands![Op::Bitcast.0, constant]).into()
        }
    }
}
