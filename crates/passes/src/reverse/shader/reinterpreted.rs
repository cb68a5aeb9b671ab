//! A shader that uses memory as another type may reach any byte of a buffer from any pointer into
//! it. Clang's forms promise more than that, so they are taken back.

use rspv_ir::{Module, Op, Operands, Result, Rewrite, Shader, Type, operands};

use super::advance;

pub fn open_buffers(module: &mut Module) -> Result<()> {
    fill_padding(module);
    address_from_start(module)
}

/// Padding holds no value, so each gap becomes integers.
fn fill_padding(module: &mut Module) {
    for ty in module.globals.keys() {
        if let Some(bytes) = module.padding(Type(ty)) {
            let piece = 1 << bytes.trailing_zeros().min(2);
            let (element, count) = (module.int_type(piece * 8), module.const_u32(bytes / piece));
            module.globals.replace(ty, Op::TypeArray, None, &operands![element, count]);
        }
    }
}

/// A pointer that a handle gives for one part stays in that part, so each starts from the whole.
fn address_from_start(module: &mut Module) -> Result<()> {
    module.rewrite_all(&[Shader::Pointer], |b, inst| {
        let old = b.func.insts.get(inst);
        let handle = old.operands.value(0)?;
        let (Some(("spirv.VulkanBuffer", parameters)), Ok(index)) =
            (b.module.target_type(b.type_of(handle)?), old.operands.value(1))
        else {
            return Ok(Rewrite::Keep);
        };
        let (contents, zero) = (parameters.ty(0)?, b.module.const_u32(0));
        let start = b.emit(Shader::Pointer, b.type_of(inst.into())?, &operands![handle]);
        advance(b, contents, start, &[zero, index]).map(Rewrite::Replace)
    })
}
