//! Images, samplers and the other opaque types: as target extension types, and by the names that
//! mangling gives them where older compilers pass them as pointers.

use crate::Reader;
use rspv_builtins::{leading_handles, mangled_handle, spirv_type};
use rspv_ir::{Func, Llvm, Operand, OperandList, Result, Type, operands};
use rspv_llvm as llvm;

impl<'a> Reader<'a> {
    /// Notes which pointer parameters of `func` are opaque types, though no mangled name says so.
    pub(crate) fn note_handle_parameters(&mut self, source: llvm::Value<'a>, func: Func) {
        let names: Vec<Option<String>> = if source.is_declaration() {
            leading_handles(source.name()).iter().map(|&name| Some(name.into())).collect()
        } else {
            self.argument_handles(source)
        };
        for (index, name) in names.into_iter().enumerate() {
            let body = &self.module.functions[&func];
            // One that has a pointee is a struct passed by value, whatever its name.
            if let Some((name, &param)) = name.zip(body.params.get(index))
                && body.insts.decoration(param, Llvm::POINTEE).is_none()
                && body.insts.ty(param).is_some_and(|ty| self.module.storage_class(ty).is_some())
                && let Some(handle) = mangled_handle(&mut self.module, &name)
            {
                self.module.functions[&func].insts.decorate(
                    param,
                    Llvm::HANDLE,
                    &operands![handle],
                );
            }
        }
    }

    /// The opaque types among a kernel's arguments, by its metadata.
    fn argument_handles(&self, kernel: llvm::Value<'a>) -> Vec<Option<String>> {
        let [types, accesses, qualifiers] = ["base_type", "access_qual", "type_qual"]
            .map(|kind| self.texts(kernel, &format!("kernel_arg_{kind}")));
        let all = types.iter().zip(&accesses).zip(&qualifiers);
        all.map(|((ty, access), qualifiers)| argument_handle(ty, access, qualifiers)).collect()
    }

    /// `target("spirv.X", types…, numbers…)` is `OpTypeX` with those operands.
    pub(crate) fn target_type(&mut self, source: llvm::Type<'a>) -> Result<Type> {
        let name = source.name().unwrap_or_default();
        let (types, numbers) = (self.types(source.subtypes())?, source.int_parameters());
        let known = name
            .strip_prefix("spirv.")
            // The handles of a shader's descriptors wait for logical addressing.
            .filter(|name| {
                const HANDLES: [&str; 4] =
                    ["Image", "Sample", "AccelerationStructure", "TensorARM"];
                !self.module.target.is_hlsl()
                    || !HANDLES.iter().any(|handle| name.starts_with(handle))
            });
        if let Some(ty) = known.and_then(|name| spirv_type(&mut self.module, name, &types, numbers))
        {
            return Ok(ty);
        }
        let mut operands = OperandList::from_slice(&operands![self.module.symbol(name)]);
        operands.extend(types.into_iter().map(Operand::Type));
        operands.extend(numbers.iter().copied().map(Operand::Word));
        Ok(self.module.intern_type(Llvm::TypeTarget, &operands))
    }
}

fn argument_handle(ty: &str, access: &str, qualifiers: &str) -> Option<String> {
    let access = match access {
        "write_only" => "wo",
        "read_write" => "rw",
        _ => "ro",
    };
    Some(match ty.strip_suffix("_t") {
        _ if qualifiers.contains("pipe") => format!("ocl_pipe_{access}"),
        Some(name @ ("sampler" | "queue")) => format!("ocl_{name}"),
        Some(image) if image.starts_with("image") => format!("ocl_{image}_{access}"),
        _ => return None,
    })
}
