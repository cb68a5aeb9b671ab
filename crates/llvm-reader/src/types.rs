//! Types.

use crate::Reader;
use rspv_ir::{
    AddressingModel, Decoration, Error, Extension, FPEncoding, Llvm, Op, Result, StorageClass,
    Type, VULKAN_CLASSES, limits, operands, storage_class_of,
};
use rspv_llvm::{self as llvm, TypeKind};
use smallvec::SmallVec;

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn ty(&mut self, source: llvm::Type<'a>) -> Result<Type> {
        if let Some(known) = self.types[source.id()].expand() {
            return Ok(known);
        }
        let ty = self.nested(|reader| reader.new_type(source))?;
        self.types[source.id()] = ty.into();
        Ok(ty)
    }

    pub(crate) fn types(
        &mut self,
        sources: impl Iterator<Item = llvm::Type<'a>>,
    ) -> Result<SmallVec<[Type; 8]>> {
        sources.map(|source| self.ty(source)).collect()
    }

    /// The type that a GEP, alloca or global leaves out of its opaque pointer.
    pub(crate) fn inner_type(&mut self, value: llvm::Value<'a>) -> Result<Type> {
        self.ty(value.inner_type().unwrap_or(value.ty()))
    }

    fn new_type(&mut self, source: llvm::Type<'a>) -> Result<Type> {
        Ok(match (source.kind(), source.element()) {
            (TypeKind::Void, _) => self.module.void_type(),
            (TypeKind::Half, _) => self.module.float_type(16),
            (TypeKind::Float, _) => self.module.float_type(32),
            (TypeKind::Double, _) => self.module.float_type(64),
            (TypeKind::BFloat, _) => {
                self.module.intern_type(Op::TypeFloat, &operands![16, FPEncoding::BFloat16KHR.0])
            }
            (TypeKind::Int, _) => {
                limits::INT_BITS.check(source.int_width())?;
                self.module.int_type(source.int_width())
            }
            (TypeKind::Vector, Some(element)) => {
                limits::VECTOR_LANES.check(source.length())?;
                let element = self.ty(element)?;
                self.module.vector_type(element, source.length() as u32)
            }
            (TypeKind::Array, Some(element)) => {
                let element = self.ty(element)?;
                self.module.array_type(element, source.length())
            }
            (TypeKind::Pointer, _) => {
                let class = self.storage_class(source.address_space())?;
                if class == StorageClass::PhysicalStorageBuffer {
                    self.module.addressing = AddressingModel::PhysicalStorageBuffer64;
                    return Ok(self.module.device_address_type());
                }
                self.opaque_pointer(class)
            }
            (TypeKind::Struct, _) => self.struct_type(source)?,
            (TypeKind::TargetExt, _) => self.target_type(source)?,
            (TypeKind::Token, _) if self.module.target.has_structured_flow => {
                self.module.intern_type(Llvm::TypeToken, &[])
            }
            (TypeKind::Token, _) => self.token_type()?,
            _ => {
                return Err(Error::unsupported(format!("SPIR-V has no type like {source}")));
            }
        })
    }

    fn struct_type(&mut self, source: llvm::Type<'a>) -> Result<Type> {
        let name = source.name();
        if source.is_opaque() {
            let name = self.module.symbol(name.unwrap_or_default());
            return Ok(self.module.intern_type(Op::TypeOpaque, &operands![name]));
        }
        let members = self.types(source.subtypes())?;
        if source.is_literal() && !source.is_packed() {
            return Ok(self.module.tuple_type(&members));
        }
        let ty = self.module.new_struct_type(&members);
        if let Some(name) = name {
            self.module.set_name(ty, name);
        }
        if source.is_packed() {
            self.module.globals.decorate(ty.0, Decoration::CPacked, &[]);
        }
        Ok(ty)
    }

    pub(crate) fn opaque_pointer(&mut self, class: StorageClass) -> Type {
        self.module.opaque_pointer(class, self.options)
    }

    pub(crate) fn storage_class(&self, address_space: u32) -> Result<StorageClass> {
        let has_own_stack = self.stack_space != 0 && !self.module.target.has_logical_pointers;
        match storage_class_of(address_space) {
            _ if has_own_stack && address_space == self.stack_space => Ok(StorageClass::Function),
            _ if has_own_stack && address_space == 0 => Ok(StorageClass::Generic),
            // Both are parts of global memory, so telling them apart is only a hint.
            Some(StorageClass::DeviceOnlyINTEL | StorageClass::HostOnlyINTEL)
                if !self.options.allows(Extension::SPV_INTEL_usm_storage_classes) =>
            {
                Ok(StorageClass::CrossWorkgroup)
            }
            Some(StorageClass::CodeSectionINTEL)
                if !self.options.function_pointer_address_space =>
            {
                Ok(StorageClass::Function)
            }
            Some(class) if self.module.target.is_hlsl() || !VULKAN_CLASSES.contains(&class) => {
                Ok(class)
            }
            _ => Err(Error::unsupported(format!(
                "SPIR-V has no storage class for address space {address_space}"
            ))),
        }
    }
}
