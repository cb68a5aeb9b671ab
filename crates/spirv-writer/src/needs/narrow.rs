//! Numbers of 8 and 16 bits in shaders. Storing them and computing with them are separate features
//! of a device, so a shader that asks only for the first gets the second only where it must.

use super::Needs;
use rspv_ir::{
    Capability, Function, Global, Inst, Module, Op, Result, StorageClass, Type, TypeKind,
};

/// A set of kinds of number.
pub type Numbers = u8;

const INT_8: Numbers = 1;
const INT_16: Numbers = 2;
const HALF: Numbers = 4;
/// Floats with an encoding of their own.
const ENCODED_8: Numbers = 8;
const ENCODED_16: Numbers = 16;
pub const BITS_8: Numbers = INT_8 | ENCODED_8;
pub const BITS_16: Numbers = INT_16 | HALF | ENCODED_16;

/// The numbers that `module` has a capability to store.
pub fn only_stored(module: &Module) -> Numbers {
    use Capability as C;
    let stored = |capability: &Capability| match *capability {
        C::StorageBuffer8BitAccess
        | C::UniformAndStorageBuffer8BitAccess
        | C::StoragePushConstant8 => INT_8,
        C::StorageBuffer16BitAccess
        | C::UniformAndStorageBuffer16BitAccess
        | C::StoragePushConstant16
        | C::StorageInputOutput16 => INT_16 | HALF,
        _ => 0,
    };
    module.capabilities.iter().map(stored).fold(0, |all, some| all | some)
}

impl Needs<'_> {
    /// The narrow numbers within `ty`.
    pub(super) fn narrow_numbers(&mut self, ty: Type) -> Numbers {
        if let Some(known) = self.narrow_numbers[ty] {
            return known;
        }
        let module = self.module;
        let numbers = match module.kind(ty) {
            TypeKind::Int { width: 8, .. } => INT_8,
            TypeKind::Int { width: 16, .. } => INT_16,
            TypeKind::Float { width: 16, encoding: None } => HALF,
            TypeKind::Float { width: 16, .. } => ENCODED_16,
            TypeKind::Float { width: 8, .. } => ENCODED_8,
            TypeKind::Pointer { .. } | TypeKind::Other(_) => 0,
            _ => {
                let parts = module.globals.operands(ty.0).iter().filter_map(|part| part.ty());
                parts.fold(0, |numbers, part| numbers | self.narrow_numbers(part))
            }
        };
        self.narrow_numbers[ty] = Some(numbers);
        numbers
    }

    /// The numbers that a validator lets the shader store without a capability for that, since it
    /// may compute with them. One that states its needs does not gain the capability.
    pub(super) fn stored_in_silence(&self) -> Numbers {
        let kinds = [
            (Capability::Int8, INT_8),
            (Capability::Float8EXT, ENCODED_8),
            (Capability::Int16, INT_16),
            (Capability::Float16, HALF | ENCODED_16),
        ];
        let computed =
            kinds.into_iter().filter(|kind| self.is_stated && self.module.declares(kind.0));
        computed.fold(0, |all, kind| all | kind.1)
    }

    pub(super) fn is_only_stored(&mut self, ty: Type) -> bool {
        self.only_stored != 0 && self.only_stored & self.narrow_numbers(ty) != 0
    }

    /// Notes that the numbers within `types` are more than stored.
    fn compute_with(&mut self, types: impl IntoIterator<Item = Type>) -> Result<()> {
        let numbers = types.into_iter().fold(0, |numbers, ty| numbers | self.narrow_numbers(ty))
            & self.only_stored;
        self.only_stored &= !numbers;
        self.capabilities_if(&[
            (numbers & INT_8 != 0, Capability::Int8),
            (numbers & INT_16 != 0, Capability::Int16),
            (numbers & HALF != 0, Capability::Float16),
        ])
    }

    pub(super) fn narrow_global(&mut self, global: Global) -> Result<()> {
        use StorageClass as S;
        if self.only_stored == 0 {
            return Ok(());
        }
        let module = self.module;
        match module.kind(Type(global)) {
            TypeKind::Pointer {
                class:
                    S::StorageBuffer
                    | S::PhysicalStorageBuffer
                    | S::Uniform
                    | S::PushConstant
                    | S::Input
                    | S::Output,
                ..
            }
            | TypeKind::Vector { .. }
            | TypeKind::Matrix { .. }
            | TypeKind::Array { .. }
            | TypeKind::RuntimeArray { .. }
            | TypeKind::Struct { .. } => Ok(()),
            _ => {
                let named = module.globals.operands(global).iter().filter_map(|part| part.ty());
                self.compute_with(named.chain(module.globals.ty(global)))
            }
        }
    }

    pub(super) fn narrow_instruction(&mut self, body: &Function, inst: Inst) -> Result<()> {
        if self.only_stored == 0 {
            return Ok(());
        }
        let module = self.module;
        let only_moves = matches!(
            body.insts.op(inst),
            Op::Load | Op::Store | Op::FConvert | Op::SConvert | Op::UConvert
        );
        let inputs = body.insts.operands(inst).iter();
        let types = inputs
            .filter_map(|input| body.type_of(module, input.value()?))
            .chain(body.insts.ty(inst));
        self.compute_with(types.filter(|&ty| {
            !only_moves || matches!(module.type_op(ty), Op::TypeStruct | Op::TypeArray)
        }))
    }
}
