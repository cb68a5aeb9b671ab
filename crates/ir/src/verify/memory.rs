//! Variables, loads, stores, access chains and bit casts.

use super::Subject;
use super::signatures::Want;
use crate::{Op, Operands, Result, Stage, StorageClass, Type, TypeKind};

impl Subject<'_> {
    /// Whether `pointer` is a pointer through which a `value` may be accessed.
    #[inline]
    pub(super) fn points_to(&self, pointer: Type, value: Type) -> bool {
        match self.module.pointee(pointer) {
            Some(pointee) => {
                self.fits(value, pointee)
                    || !self.has_true_pointees()
                        && (self.has_llvm_forms() || !self.module.target.has_logical_pointers)
            }
            None => self.module.storage_class(pointer).is_some(),
        }
    }

    pub(super) fn load_or_store(&self) -> Result<()> {
        let value = if self.op == Op::Load { self.result()? } else { self.operand_type(1)? };
        self.require(self.is_data(value), "its value is no data")?;
        self.require(
            self.points_to(self.operand_type(0)?, value),
            "its pointer does not point to its value's type",
        )
    }

    /// Whether a value or a variable can have the type `ty`.
    pub(super) fn is_data(&self, ty: Type) -> bool {
        !matches!(self.module.type_op(ty), Op::TypeVoid | Op::TypeFunction)
    }

    pub(super) fn variable(&self) -> Result<()> {
        let (module, pointer) = (self.module, self.result()?);
        let class = module.storage_class(pointer).map(|class| class.0);
        self.require(
            class == Some(self.operands.word(0)?),
            "its type is no pointer of its storage class",
        )?;
        self.require(self.is_input() || class != Some(StorageClass::Generic.0), "it is generic")?;
        let (held, initialiser) = match (self.op, self.operands.len()) {
            (Op::Variable, _) => {
                (module.pointee(pointer).ok_or_else(|| self.fault("its pointer is untyped"))?, 1)
            }
            (_, 1) => return Ok(()),
            _ => (self.operands.ty(1)?, 2),
        };
        self.require(self.is_data(held), "it holds no data")?;
        if initialiser < self.operands.len() {
            self.expect(initialiser, held)?;
        }
        Ok(())
    }

    pub(super) fn access_chain(&self, has_element: bool) -> Result<()> {
        let (module, base) = (self.module, self.operand_type(0)?);
        let pointee = module
            .pointee(module.scalar_of(base))
            .ok_or_else(|| self.fault("its base is no typed pointer"))?;
        let reached = self.index_into(pointee, 1, has_element)?;
        self.same_class(base)?;
        let result = module.scalar_of(self.result()?);
        self.require(
            self.points_to(result, reached),
            "its result does not point to the type that it reaches",
        )
    }

    pub(super) fn untyped_access_chain(&self, has_element: bool) -> Result<()> {
        self.index_into(self.operands.ty(0)?, 2, has_element)?;
        self.same_class(self.operand_type(1)?)
    }

    fn same_class(&self, base: Type) -> Result<()> {
        let class = |ty| self.module.storage_class(self.module.scalar_of(ty));
        let is_same = class(base).is_some() && class(base) == class(self.result()?);
        self.require(is_same, "its base and its result are not pointers of one storage class")
    }

    /// The type that the indices from operand `first` on reach within `ty`.
    fn index_into(&self, mut ty: Type, first: usize, has_element: bool) -> Result<Type> {
        let module = self.module;
        for index in first..self.operands.len() {
            self.require(
                self.is_int(self.lane(self.operand_type(index)?)),
                "an index is not an integer",
            )?;
            if has_element && index == first {
                continue;
            }
            let position = match module.type_op(ty) {
                Op::TypeStruct => module.int_value(self.operands.value(index)?),
                _ => Some(0),
            };
            ty = position
                .and_then(|position| self.part(ty, position))
                .ok_or_else(|| self.fault("an index selects nothing"))?;
        }
        Ok(ty)
    }

    /// DPC++ takes the address of images too.
    pub(super) fn address(&self) -> Result<()> {
        let is_opaque = matches!(self.module.kind(self.operand_type(0)?), TypeKind::Other(_));
        self.signature(if is_opaque {
            &[Want::Int]
        } else {
            &[Want::Int, Want::Lanes(&Want::Pointer)]
        })
    }

    pub(super) fn bitcast(&self) -> Result<()> {
        let (module, from, to) = (self.module, self.operand_type(0)?, self.result()?);
        let is_pointer = |ty| module.storage_class(self.lane(ty)).is_some();
        let is_number = |ty| matches!(module.type_op(self.lane(ty)), Op::TypeInt | Op::TypeFloat);
        let bits = |ty| {
            Some(
                u64::from(module.scalar_width(ty)?) * u64::from(module.vector_len(ty).unwrap_or(1)),
            )
        };
        let is_valid = match (is_pointer(from), is_pointer(to)) {
            (true, true) => true,
            (true, false) => module.is_int(to),
            (false, true) => module.is_int(from),
            // llvm-spirv casts between opaque types, and between booleans and integers.
            (false, false) if self.stage != Stage::Legal => bits(from) == bits(to),
            (false, false) => is_number(from) && is_number(to) && bits(from) == bits(to),
        };
        self.require(
            is_valid,
            "it casts between types that are not numbers of one size, or pointers",
        )
    }
}
