//! Local variables, loads, stores, copies and addresses.

use rspv_ir::{self as ir, Access, Decoration, Op, OpExt, Operand, StorageClass, Variable};
use rspv_llvm::{AttributePlace, NewAttribute, TypeId, ValueId};

use super::Operation;
use crate::fault::ILL_TYPED;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(super) fn local_variable(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let variable = Variable::of(self.ir, it.op, it.ty, it.operands);
        let variable =
            variable.filter(|it| it.class == StorageClass::Function && it.initialiser.is_none());
        let (ty, space) = (
            self.variable_type(&variable.ok_or(ILL_TYPED)?)?,
            self.address_space(StorageClass::Function)?,
        );
        Ok(self.llvm.alloca(ty, None, space)?)
    }

    #[inline]
    pub(super) fn load(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (ty, from, access) =
            (self.result_type(it)?, self.operand(it, 0)?, Access::of(it.rest(1)));
        let load = self.llvm.load(ty, from, access.is_volatile())?;
        self.describe_access(load, access)
    }

    #[inline]
    pub(super) fn store(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let ((to, value), access) = (self.pair(it)?, Access::of(it.rest(2)));
        let store = self.llvm.store(value, to, access.is_volatile())?;
        self.describe_access(store, access)
    }

    #[inline]
    fn describe_access(&mut self, instruction: ValueId, access: Access) -> Result<ValueId> {
        if let Some(bytes) = access.alignment {
            self.llvm.set_alignment(instruction, bytes.into())?;
        }
        if access.flags.contains(ir::MemoryAccess::Nontemporal)
            && self.llvm.view(instruction).callee().is_none()
        {
            self.attach_operands(instruction, "nontemporal", &[Operand::Word(1)])?;
        }
        if let Some(list) = access.alias_scopes {
            self.attach_alias_scopes(instruction, Decoration::AliasScopeINTEL, list)?;
        }
        if let Some(list) = access.no_alias {
            self.attach_alias_scopes(instruction, Decoration::NoAliasINTEL, list)?;
        }
        Ok(instruction)
    }

    pub(super) fn copy_memory(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let ((to, from), size) = (self.pair(it)?, self.operand(it, 2)?);
        let [target, source] = Access::of_copy(it.rest(3));
        let is_volatile =
            self.llvm.int(1, (target.is_volatile() || source.is_volatile()).into())?;
        let call = self.call_effect("llvm.memcpy", &[to, from, size, is_volatile])?;
        self.align_argument(call, 0, target.alignment);
        self.align_argument(call, 1, source.alignment);
        self.describe_access(call, target)
    }

    pub(crate) fn align_argument(&mut self, call: ValueId, index: u32, bytes: Option<u32>) {
        if let Some(bytes) = bytes {
            self.llvm.add_attribute(
                call,
                AttributePlace::Parameter(index),
                NewAttribute::Int("align", bytes.into()),
            );
        }
    }

    pub(super) fn access_chain(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (source, operands) = match it.operands.first() {
            Some(&Operand::Type(ty)) => (ty, it.rest(1)),
            _ => (
                self.ir.pointee(self.ir.scalar_of(self.operand_type(it, 0)?)).ok_or(ILL_TYPED)?,
                it.operands,
            ),
        };
        let mut operands = self.values(operands)?;
        if !it.op.steps_over_base() && !operands.is_empty() {
            operands.insert(1, self.llvm.int(32, 0)?);
        }
        let member =
            self.settle_member_indices(source, operands.get_mut(2..).unwrap_or_default())?;
        let source = self.element_type(source)?;
        let pointer = self.llvm.gep(source, &operands, it.op.stays_in_bounds())?;
        match member {
            Some((structure, index)) if pointer.is_local() && self.annotations.has_members => {
                let all = self.ir.globals.decorations(structure.0);
                self.annotate(pointer, all.filter(|decor| decor.member == Some(index)))
            }
            _ => Ok(pointer),
        }
    }

    /// The type that a pointer steps over, which is a byte for what has no size.
    fn element_type(&mut self, pointee: ir::Type) -> Result<TypeId> {
        match self.ir.type_op(pointee) {
            Op::TypeVoid | Op::TypeOpaque => Ok(self.llvm.int_type(8)?),
            _ => self.ty(pointee),
        }
    }

    /// Makes each index of a member 32 bits wide, as LLVM asks. Returns the member that ends the
    /// path, if one does.
    fn settle_member_indices(
        &mut self,
        mut ty: ir::Type,
        path: &mut [ValueId],
    ) -> Result<Option<(ir::Type, u32)>> {
        let mut member = None;
        for index in path {
            member = None;
            if self.ir.type_op(ty) == Op::TypeStruct {
                let view = self.llvm.view(*index);
                let number =
                    view.int_element(0).and_then(|it| u32::try_from(it).ok()).ok_or(ILL_TYPED)?;
                if view.ty().int_width() != 32 {
                    *index = self.llvm.int(32, number.into())?;
                }
                member = Some((ty, number));
            }
            ty = self
                .ir
                .member_type(ty, member.map_or(0, |(_, number)| number.into()))
                .ok_or(ILL_TYPED)?;
        }
        Ok(member)
    }
}
