//! Making constants and reading them back.
//!
//! An `Op::Constant` holds its bits as words, lowest first, as many as its width needs, with the
//! unused bits of the last word clear (SPIR-V's sign extension of narrow signed types aside).

use crate::{
    Decoration, ForwardOptions, Global, Module, Op, OpExt, Operand, OperandList, StorageClass,
    Type, TypeKind, Value, class_cast, held_operation,
};

impl Module {
    /// The constant of the boolean, integer or float type `ty` with these bits, lowest first, cut or
    /// zero-extended to its width. For a vector type, that constant in every lane.
    pub fn const_bits(&mut self, ty: Type, bits: &[u64]) -> Value {
        let (width, signed) = match self.kind(ty) {
            TypeKind::Vector { element, .. } => {
                let lane = self.const_bits(element, bits);
                return self.const_splat(ty, lane);
            }
            TypeKind::Bool => return self.const_bool(bits.first().is_some_and(|low| low & 1 == 1)),
            TypeKind::Int { width, signed } => (width, signed),
            _ => (self.scalar_width(ty).unwrap_or(32), false),
        };
        let word = |index: u32| {
            let word =
                bits.get(index as usize / 2).map_or(0, |pair| pair >> (index % 2 * 32)) as u32;
            let unused = 32 - (width - index * 32).min(32);
            let high = word << unused;
            Operand::Word(if signed { (high as i32 >> unused) as u32 } else { high >> unused })
        };
        let words: OperandList = (0..width.div_ceil(32)).map(word).collect();
        self.intern(Op::Constant, Some(ty), &words).into()
    }

    /// [`const_bits`](Self::const_bits) for up to 64 bits.
    pub fn const_int(&mut self, ty: Type, value: u64) -> Value {
        self.const_bits(ty, &[value])
    }

    /// `value`, sign-extended to the width of `ty`.
    pub fn const_signed(&mut self, ty: Type, value: i64) -> Value {
        let len = self.scalar_width(ty).unwrap_or(64).div_ceil(64) as usize;
        let mut bits: smallvec::SmallVec<[u64; 2]> = smallvec::smallvec![value as u64];
        bits.resize(len.max(1), (value >> 63) as u64);
        self.const_bits(ty, &bits)
    }

    /// A 32-bit integer constant.
    pub fn const_u32(&mut self, value: u32) -> Value {
        let ty = self.int_type(32);
        self.const_int(ty, value.into())
    }

    /// `true` or `false`.
    pub fn const_bool(&mut self, value: bool) -> Value {
        let ty = self.bool_type();
        self.intern(if value { Op::ConstantTrue } else { Op::ConstantFalse }, Some(ty), &[]).into()
    }

    /// Zero of any type: a plain constant for scalars, and `OpConstantNull` for the rest.
    pub fn const_zero(&mut self, ty: Type) -> Value {
        match self.kind(ty) {
            TypeKind::Bool | TypeKind::Int { .. } | TypeKind::Float { .. } => self.const_int(ty, 0),
            _ => self.intern(Op::ConstantNull, Some(ty), &[]).into(),
        }
    }

    /// A composite of constants.
    pub fn const_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        let parts: OperandList = parts.iter().copied().map(Operand::Value).collect();
        self.intern(Op::ConstantComposite, Some(ty), &parts).into()
    }

    /// The constant `lane` in every lane of `ty`; `lane` itself if `ty` is no vector.
    pub fn const_splat(&mut self, ty: Type, lane: Value) -> Value {
        let Some(len) = self.vector_len(ty) else {
            return lane;
        };
        let lanes = OperandList::from_elem(lane.into(), len as usize);
        self.intern(Op::ConstantComposite, Some(ty), &lanes).into()
    }

    /// A new specialisation constant of a scalar type, with these bits as its default.
    pub fn add_spec_constant(&mut self, id: u32, ty: Type, bits: u64) -> Value {
        let plain = self.const_int(ty, bits).global().map(|plain| self.globals.get(plain));
        let (op, words) = match plain {
            Some(plain) if plain.op == Op::Constant => (Op::SpecConstant, plain.operands),
            _ if bits == 0 => (Op::SpecConstantFalse, OperandList::new()),
            _ => (Op::SpecConstantTrue, OperandList::new()),
        };
        let constant = self.globals.push(op, Some(ty), &words);
        self.globals.decorate(constant, Decoration::SpecId, &[Operand::Word(id)]);
        self.roots.push(constant);
        constant.into()
    }

    /// The text, up to its first zero, that a variable is initialised with.
    pub fn string_in(&self, variable: Global) -> Option<String> {
        let text = self.globals.operands(variable).last()?.value()?.global()?;
        let bytes =
            self.globals.operands(text).iter().map_while(|byte| self.int_value(byte.value()?));
        let bytes: Vec<_> = bytes.map(|byte| byte as u8).take_while(|&byte| byte != 0).collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Whether `global` is an `OpSpecConstantOp` that LLVM can hold as a constant: an address, or a
    /// sum or difference of addresses.
    pub fn is_address_constant(&self, global: Global) -> bool {
        let (op, operands) = held_operation(self.globals.op(global), self.globals.operands(global));
        let width = |global: Option<Global>| self.scalar_width(self.globals.ty(global?)?);
        match op {
            Op::ConvertPtrToU | Op::ConvertUToPtr | Op::IAdd | Op::ISub | Op::BitwiseXor => true,
            Op::UConvert | Op::SConvert => {
                width(Some(global)) <= width(operands.first().and_then(|it| it.global()))
            }
            _ => op.casts_pointer() || op.is_access_chain(),
        }
    }

    /// The constant `address` as a pointer of type `ty`, which has another storage class. Where no one
    /// instruction does that, it goes by way of a generic pointer, or else of an integer.
    pub fn const_class_cast(
        &mut self,
        address: Global,
        ty: Type,
        options: &ForwardOptions,
    ) -> Option<Global> {
        let (from, to) = (self.storage_class(self.globals.ty(address)?)?, self.storage_class(ty)?);
        let generic = StorageClass::Generic;
        let steps = match class_cast(from, generic).zip(class_cast(generic, to)) {
            _ if let Some(direct) = class_cast(from, to) => vec![(direct, ty)],
            _ if (from, to) == (generic, StorageClass::UniformConstant) => return None,
            Some((up, down)) => vec![(up, self.opaque_pointer(generic, options)), (down, ty)],
            None => vec![(Op::ConvertPtrToU, self.size_type()), (Op::ConvertUToPtr, ty)],
        };
        Some(steps.into_iter().fold(address, |source, (op, ty)| {
            self.globals.push(Op::SpecConstantOp, Some(ty), &crate::operands![op.0, source])
        }))
    }

    /// An undefined value.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Op::Undef, Some(ty), &[]).into()
    }

    /// LLVM's `poison`, which only the LLVM writer takes without an extension.
    pub fn poison(&mut self, ty: Type) -> Value {
        self.intern(Op::PoisonKHR, Some(ty), &[]).into()
    }

    /// The bits of a boolean, integer or float constant, zero-extended, if they fit. A
    /// specialisation constant has no value yet.
    pub fn int_value(&self, value: Value) -> Option<u64> {
        let global = value.global()?;
        let ty = self.globals.ty(global).filter(|&ty| self.vector_len(ty).is_none())?;
        let width = self.scalar_width(ty)?;
        match (self.globals.op(global), self.globals.operands(global)) {
            (Op::ConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::ConstantNull, _) => Some(0),
            (Op::Constant, &[Operand::Word(low)]) => {
                Some(u64::from(low) & ((1 << width.min(32)) - 1))
            }
            (Op::Constant, &[Operand::Word(low), Operand::Word(high), ref rest @ ..]) => {
                let fits = rest.iter().all(|&word| word == Operand::Word(0));
                fits.then_some(u64::from(high) << 32 | u64::from(low))
            }
            _ => None,
        }
    }

    /// An integer constant of at most 64 bits, sign-extended.
    pub fn signed_value(&self, value: Value) -> Option<i64> {
        let width = self.scalar_width(self.globals.ty(value.global()?)?)?;
        let unused = 64u32.checked_sub(width).filter(|&unused| unused < 64)?;
        Some((self.int_value(value)? << unused) as i64 >> unused)
    }

    /// Part `index` of a constant or undefined composite.
    pub fn const_part(&mut self, value: Value, index: u64) -> Option<Value> {
        let global = value.global()?;
        let part_type = self.member_type(self.globals.ty(global)?, index)?;
        match self.globals.op(global) {
            Op::ConstantComposite => self.globals.operands(global).get(index as usize)?.value(),
            Op::ConstantCompositeReplicateEXT => self.globals.operands(global).first()?.value(),
            Op::ConstantNull => Some(self.const_zero(part_type)),
            op if op.is_undefined() => Some(self.intern(op, Some(part_type), &[]).into()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{AddressingModel, MemoryModel, Module, Origin, operands};

    fn module() -> Module {
        Module::new(Origin::Llvm, AddressingModel::Physical64, MemoryModel::OpenCL)
    }

    #[test]
    fn constants_are_cut_to_their_width_and_interned() {
        let mut module = module();
        let ty = module.int_type(33);
        let minus_one = module.const_signed(ty, -1);
        assert_eq!(module.globals.operands(minus_one.global().unwrap()), operands![u32::MAX, 1]);
        assert_eq!(module.const_int(ty, u64::MAX), minus_one);
        assert_eq!(module.int_value(minus_one), Some((1 << 33) - 1));
        assert_eq!(module.signed_value(minus_one), Some(-1));
    }

    #[test]
    fn a_wide_negative_constant_does_not_fit_64_bits() {
        let mut module = module();
        let ty = module.int_type(128);
        let (small, negative) = (module.const_int(ty, 5), module.const_signed(ty, -5));
        assert_eq!(module.int_value(small), Some(5));
        assert_eq!(module.int_value(negative), None);
    }
}
