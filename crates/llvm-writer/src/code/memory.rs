//! Local variables, loads, stores, copies and pointer arithmetic.

use rspv_ir::{self as ir, Decoration, MemoryAccess, Op, OpExt, Operand, Operands, StorageClass};
use rspv_llvm::{AttributePlace, IllTyped, NewAttribute, Opcode, Predicate, Type, TypeKind, Value};

use super::Operation;
use super::conversions::Conversion;
use crate::variables::Variable;
use crate::{Result, Writer};

/// One set of memory operands.
#[derive(Clone, Copy, Default)]
struct Access {
    volatile: bool,
    nontemporal: bool,
    alignment: Option<u32>,
    alias_scopes: Option<ir::Value>,
    no_alias: Option<ir::Value>,
}

impl Access {
    /// Takes one set from the front of `operands`.
    fn take(operands: &mut &[Operand]) -> Result<Access> {
        let Some(mask) = operands.split_off_first() else {
            return Ok(Access::default());
        };
        let mask = MemoryAccess(mask.word().ok_or(IllTyped)?);
        let mut parameter =
            |bit| mask.contains(bit).then(|| operands.split_off_first().copied()).flatten();
        let alignment = parameter(MemoryAccess::Aligned).and_then(Operand::word);
        parameter(MemoryAccess::MakePointerAvailable);
        parameter(MemoryAccess::MakePointerVisible);
        Ok(Access {
            volatile: mask.contains(MemoryAccess::Volatile),
            nontemporal: mask.contains(MemoryAccess::Nontemporal),
            alignment: alignment.filter(|&bytes| bytes != 0),
            alias_scopes: parameter(MemoryAccess::AliasScopeINTELMask).and_then(Operand::value),
            no_alias: parameter(MemoryAccess::NoAliasINTELMask).and_then(Operand::value),
        })
    }
}

impl<'a> Writer<'a> {
    pub(super) fn local_variable(&mut self, inst: ir::Inst) -> Result<Value<'a>> {
        let variable = Variable::of(self.ir, Operation::of(&self.body.ir.insts, inst));
        let variable = variable.filter(|it| it.class == StorageClass::Function).ok_or(IllTyped)?;
        let ty = self.variable_type(&variable)?;
        let slot = self.llvm.alloca(ty, None, self.address_space(variable.class)?, false)?;
        let pointer = self.describe(inst, slot)?;
        if let Some(initialiser) = variable.initialiser {
            let initialiser = self.value(initialiser)?;
            let store = self.llvm.store(initialiser, slot, false)?;
            if slot.alignment() < store.alignment() {
                self.llvm.set_alignment(store, slot.alignment().unwrap_or(1))?;
            }
        }
        Ok(pointer)
    }

    /// An access that states no alignment has that of its type, unless it is inside a packed struct.
    fn access_through(&self, pointer: ir::Value, mut operands: &[Operand]) -> Result<Access> {
        let access = Access::take(&mut operands)?;
        let alignment = access.alignment.or_else(|| self.is_packed_member(pointer).then_some(1));
        Ok(Access { alignment, ..access })
    }

    fn is_packed_member(&self, pointer: ir::Value) -> bool {
        let chain = |value| {
            Some(self.body.ir.definition(self.ir, value)).filter(|it| it.0.is_access_chain())
        };
        let base =
            |&(_, operands): &(Op, &[Operand])| chain(operands.iter().find_map(|it| it.value())?);
        std::iter::successors(chain(pointer), base)
            .take(ir::limits::NESTING.most as usize)
            .flat_map(|(op, operands)| self.body.ir.chain_steps(self.ir, op, operands))
            .any(|(ty, _)| self.ir.globals.decoration(ty.0, Decoration::CPacked).is_some())
    }

    pub(super) fn load(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let pointer = it.operands.value(0)?;
        if let Some(sampler) = self.stored_sampler(pointer) {
            return self.value(sampler);
        }
        let (ty, from) = (self.result_type(it)?, self.value(pointer)?);
        let access = self.access_through(pointer, it.rest(1))?;
        self.describe_access(self.llvm.load(ty, from, access.volatile)?, access)
    }

    pub(super) fn store(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (to, value) = self.pair(it)?;
        let access = self.access_through(it.operands.value(0)?, it.rest(2))?;
        self.describe_access(self.llvm.store(value, to, access.volatile)?, access)
    }

    fn describe_access(&mut self, instruction: Value<'a>, access: Access) -> Result<Value<'a>> {
        if let Some(bytes) = access.alignment {
            self.llvm.set_alignment(instruction, bytes.into())?;
        }
        if access.nontemporal {
            self.attach(instruction, "nontemporal", self.words_node(&[1])?);
        }
        if let Some(list) = access.alias_scopes {
            self.attach_alias_scopes(instruction, Decoration::AliasScopeINTEL, list)?;
        }
        if let Some(list) = access.no_alias {
            self.attach_alias_scopes(instruction, Decoration::NoAliasINTEL, list)?;
        }
        Ok(instruction)
    }

    /// What the pointer that is operand `index` points to, if it is typed.
    pub(crate) fn pointee(&mut self, it: Operation<'_>, index: usize) -> Result<Option<Type<'a>>> {
        // llvm-spirv accepts the pointer's type for the pointer of `OpSizeOf`.
        let pointer = it.operands.ty(index).or_else(|_| self.operand_type(it, index))?;
        let pointer = self.ir.scalar_of(pointer);
        self.ir.pointee(pointer).map(|ty| self.ty(ty)).transpose()
    }

    pub(super) fn copy_memory(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (to, from) = self.pair(it)?;
        let (size, mut rest) = if it.op == Op::CopyMemorySized {
            (self.operand(it, 2)?, it.rest(3))
        } else {
            let ty = self.pointee(it, 0)?.or(self.pointee(it, 1)?).ok_or(IllTyped)?;
            (self.llvm.number(self.size_type()?, &[self.size_of(ty)?])?, it.rest(2))
        };
        let target = Access::take(&mut rest)?;
        let source = if rest.is_empty() { target } else { Access::take(&mut rest)? };
        let volatile = self.llvm.int(1, (target.volatile || source.volatile).into())?;
        let call =
            self.llvm.call_intrinsic("llvm.memcpy", self.void()?, &[to, from, size, volatile])?;
        for (index, alignment) in [(0, target.alignment), (1, source.alignment)] {
            if let Some(bytes) = alignment {
                self.llvm.add_attribute(
                    call,
                    AttributePlace::Parameter(index),
                    NewAttribute::Int("align", bytes.into()),
                );
            }
        }
        self.describe_access(call, Access { alignment: None, nontemporal: false, ..target })
    }

    pub(super) fn access_chain(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let in_bounds = matches!(
            it.op,
            Op::InBoundsAccessChain
                | Op::InBoundsPtrAccessChain
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
        );
        let (source, operands) = match it.operands.first() {
            Some(&Operand::Type(ty)) => (ty, it.rest(1)),
            _ => (
                self.ir.pointee(self.ir.scalar_of(self.operand_type(it, 0)?)).ok_or(IllTyped)?,
                it.operands,
            ),
        };
        let mut path = self.values(operands)?;
        let base = *path.first().ok_or(IllTyped)?;
        if it.op.steps_over_base() {
            path.remove(0);
        } else {
            path[0] = self.llvm.int(32, 0)?;
        }
        let member = self.settle_member_indices(source, &mut path)?;
        let source = self.element_type(source)?;
        let pointer = self.llvm.gep(source, base, &path, in_bounds)?;
        match member {
            Some((structure, index)) if self.llvm.current_block().is_some() => {
                let all = self.ir.globals.decorations(structure.0);
                self.annotate(pointer, all.filter(|decor| decor.member == Some(index)))
            }
            _ => Ok(pointer),
        }
    }

    /// The type that a pointer steps over, which is a byte for what has no size.
    fn element_type(&mut self, pointee: ir::Type) -> Result<Type<'a>> {
        match self.ir.type_op(pointee) {
            Op::TypeVoid | Op::TypeOpaque => Ok(self.llvm.int_type(8)?),
            _ => self.ty(pointee),
        }
    }

    /// Makes each index of a member 32 bits wide, as LLVM asks. Returns the member that ends the
    /// path, if one does.
    fn settle_member_indices(
        &self,
        mut ty: ir::Type,
        path: &mut [Value<'a>],
    ) -> Result<Option<(ir::Type, u32)>> {
        let mut member = None;
        for index in path.iter_mut().skip(1) {
            member = None;
            if self.ir.type_op(ty) == Op::TypeStruct {
                let number = index.element(0).unwrap_or(*index).as_u64();
                let number = number.and_then(|it| u32::try_from(it).ok()).ok_or(IllTyped)?;
                if index.ty().int_width() != 32 {
                    *index = self.llvm.int(32, number.into())?;
                }
                member = Some((ty, number));
            }
            ty = self
                .ir
                .member_type(ty, member.map_or(0, |(_, number)| number.into()))
                .ok_or(IllTyped)?;
        }
        Ok(member)
    }

    fn addresses(&mut self, it: Operation<'_>) -> Result<(Value<'a>, Value<'a>)> {
        let (a, b) = self.pair(it)?;
        let ty = self.shaped_like(a.ty(), self.llvm.int_type(64)?)?;
        Ok((self.llvm.cast(Opcode::PtrToInt, a, ty)?, self.llvm.cast(Opcode::PtrToInt, b, ty)?))
    }

    pub(super) fn compare_pointers(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (a, b) = self.addresses(it)?;
        Ok(self.llvm.compare(
            if it.op == Op::PtrEqual { Predicate::Eq } else { Predicate::Ne },
            a,
            b,
        )?)
    }

    pub(super) fn pointer_difference(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let ((a, b), ty) = (self.addresses(it)?, self.result_type(it)?);
        let element = self.pointee(it, 0)?.filter(|it| it.kind() != TypeKind::Void);
        let llvm = &self.llvm;
        let mut difference = llvm.binary(Opcode::Sub, a, b)?;
        if let Some(element) = element {
            difference =
                llvm.binary(Opcode::SDiv, difference, self.stride_expression(element, a.ty())?)?;
            llvm.set_exact(difference);
        }
        self.convert(Conversion::Signed, difference, ty)
    }

    /// The size of `element` as LLVM's `sizeof` idiom, which follows a later change of data layout.
    fn stride_expression(&self, element: Type<'a>, ty: Type<'a>) -> Result<Value<'a>> {
        let llvm = &self.llvm;
        let null = llvm.null(self.shaped_like(ty, llvm.pointer_type(0)?)?)?;
        let one = llvm.int(32, 1)?;
        self.without_block(|| {
            Ok(llvm.cast(Opcode::PtrToInt, llvm.gep(element, null, &[one], false)?, ty)?)
        })
    }

    pub(super) fn size_of_pointee(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (pointee, ty) = (self.pointee(it, 0)?.ok_or(IllTyped)?, self.result_type(it)?);
        Ok(self.llvm.number(ty, &[self.size_of(pointee)?])?)
    }
}
