//! Writes the IR of rspv as an LLVM module.
//!
//! The IR must have passed `specialise` and `builtins::raise`, so that each operation left is one
//! that LLVM has instructions for. Names and metadata are those that drivers expect of llvm-spirv.

mod annotations;
mod attributes;
mod code;
mod constants;
mod debug;
mod decorations;
mod extensions;
mod fault;
mod functions;
mod kernel_arguments;
mod kernels;
mod module_metadata;
mod shader;
mod types;
mod variables;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{self as ir, Global, ReverseOptions};
use rspv_llvm::inkwell::{context::Context, module::Module};
use rspv_llvm::{Builder, Metadata, Type};
use rustc_hash::FxHashMap;

use crate::annotations::Annotations;
use crate::code::Body;
use crate::constants::Written;
use crate::fault::{Fault, Result};
use crate::kernels::Kernels;

/// Everything in a SPIR data layout but the pointers.
const SPIR_LAYOUT: &str = "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-\
    v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-\
    v256:256:256-v512:512:512-v1024:1024:1024-G1";

/// Translates `module` into a new module of `context`. Input that breaks a rule
/// which only LLVM's verifier knows gives a module that it refuses.
pub fn write<'ctx>(
    module: &ir::Module,
    context: &'ctx Context,
    options: &ReverseOptions,
) -> ir::Result<Module<'ctx>> {
    let output = context.create_module("");
    let (triple, layout) = target(module);
    let no_function = ir::Function::default();
    let written = Builder::new(&output, &triple, &layout)
        .map_err(Fault::from)
        .and_then(|llvm| Writer::new(module, options, llvm, &no_function).write_module());
    written.map_err(|fault| fault.about("the module"))?;
    Ok(output)
}

/// The triple and the data layout.
fn target(module: &ir::Module) -> (String, String) {
    if module.is_shader() {
        return shader::target(module);
    }
    let bits = module.pointer_bits();
    let triple = if module.is_for_amd() {
        "spirv64-amd-amdhsa"
    } else if bits == 32 {
        "spir-unknown-unknown"
    } else {
        "spir64-unknown-unknown"
    };
    (triple.to_owned(), format!("e-p:{bits}:{bits}:{bits}-{SPIR_LAYOUT}"))
}

/// The state of one translation. Each file of this crate adds the methods for its part.
struct Writer<'a> {
    ir: &'a ir::Module,
    options: &'a ReverseOptions,
    llvm: Builder<'a>,
    types: SecondaryMap<ir::Type, Option<Type<'a>>>,
    globals: SecondaryMap<Global, Written<'a>>,
    /// How many types and constants are being written, one inside another.
    depth: u32,
    kernels: Kernels<'a>,
    annotations: Annotations<'a>,
    alias_scopes: FxHashMap<Global, Metadata<'a>>,
    layouts: ir::Layouts,
    debug: debug::Made<'a>,
    body: Body<'a>,
}

impl<'a> Writer<'a> {
    fn new(
        ir: &'a ir::Module,
        options: &'a ReverseOptions,
        llvm: Builder<'a>,
        no_function: &'a ir::Function,
    ) -> Self {
        Writer {
            ir,
            options,
            llvm,
            types: SecondaryMap::with_capacity(ir.globals.len()),
            globals: SecondaryMap::with_capacity(ir.globals.len()),
            depth: 0,
            kernels: Kernels::plan(ir),
            annotations: Annotations::default(),
            alias_scopes: FxHashMap::default(),
            layouts: ir::Layouts::default(),
            debug: debug::Made::default(),
            body: Body::new(no_function),
        }
    }

    fn write_module(&mut self) -> Result<()> {
        self.order_kernel_metadata();
        self.declare_functions()?;
        self.declare_variables()?;
        self.name_internal_symbols();
        self.define_variables()?;
        self.write_debug_info()?;
        for (&func, body) in &self.ir.functions {
            if !body.is_declaration() && !self.kernels.is_dropped(func) {
                self.write_body(func, body)?;
            }
        }
        self.write_kernels()?;
        self.spread_convergence();
        self.restore_auxdata()?;
        self.write_global_annotations()?;
        self.write_module_metadata()
    }

    /// Runs `write` one level deeper among types and constants.
    fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ir::limits::NESTING.check(self.depth)?;
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    /// Runs `write`, and gives its error the position of `global`.
    fn at_global<T>(
        &mut self,
        global: Global,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        write(self).map_err(|fault| {
            let name = self.ir.name_of(global).unwrap_or("<unnamed>");
            let error = fault.about_op(self.ir.globals.op(global));
            error.at(|| ir::Position::Global(name.to_owned())).into()
        })
    }
}
