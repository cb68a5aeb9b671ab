//! Writes the IR of rspv as an LLVM module.
//!
//! The IR must be at [`Stage::ReadyForLlvm`](rspv_ir::Stage), so that each operation is one that LLVM
//! has an instruction or an intrinsic for. Names and metadata are those that drivers expect of
//! llvm-spirv.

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
mod target;
mod types;
mod variables;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::entity::packed_option::PackedOption;
use rspv_ir::{self as ir, Func, Global, ReverseOptions};
use rspv_llvm::{Builder, MetadataId, Module, TypeId, ValueId};
use rustc_hash::FxHashMap;

use crate::annotations::Annotations;
use crate::code::Body;
use crate::fault::{Fault, Result};

/// Translates `module` for the release of LLVM that `options` name. Input that breaks a rule of
/// LLVM's that SPIR-V does not have gives a module that [`rspv_llvm::verify`] refuses.
pub fn write(module: &ir::Module, options: &ReverseOptions) -> ir::Result<Module> {
    let (triple, layout) = target::describe(module, options)?;
    let no_function = ir::Function::default();
    let llvm = Builder::new(&triple, &layout, options.llvm_version);
    let written = llvm
        .map_err(Fault::from)
        .and_then(|llvm| Writer::new(module, options, llvm, &no_function).write_module());
    written.map_err(|fault| fault.about("the module"))
}

/// The state of one translation. Each file of this crate adds the methods for its part.
struct Writer<'a> {
    ir: &'a ir::Module,
    options: &'a ReverseOptions,
    llvm: Builder,
    types: SecondaryMap<ir::Type, PackedOption<TypeId>>,
    globals: SecondaryMap<Global, PackedOption<ValueId>>,
    /// How many types and constants are being written, one inside another.
    depth: u32,
    /// The name of each function that is a kernel.
    kernels: FxHashMap<Func, &'a str>,
    annotations: Annotations,
    alias_scopes: FxHashMap<Global, MetadataId>,
    debug: debug::Made,
    body: Body<'a>,
}

impl<'a> Writer<'a> {
    fn new(
        ir: &'a ir::Module,
        options: &'a ReverseOptions,
        llvm: Builder,
        no_function: &'a ir::Function,
    ) -> Self {
        let kernels = ir.entry_points.iter().filter(|_| !ir.target.is_hlsl());
        Writer {
            ir,
            options,
            llvm,
            types: SecondaryMap::with_capacity(ir.globals.len()),
            globals: SecondaryMap::with_capacity(ir.globals.len()),
            depth: 0,
            kernels: kernels.map(|entry| (entry.func, ir.text(entry.name))).collect(),
            annotations: Annotations::new(ir),
            alias_scopes: FxHashMap::default(),
            debug: debug::Made::default(),
            body: Body::new(no_function),
        }
    }

    fn write_module(mut self) -> Result<Module> {
        self.llvm.reserve(self.ir.functions.values().map(|body| body.insts.len()).sum());
        self.declare_functions()?;
        self.declare_variables()?;
        self.name_internal_symbols();
        self.define_variables()?;
        self.write_debug_info()?;
        for (&func, body) in self.ir.functions.iter().filter(|(_, body)| !body.is_declaration()) {
            self.write_body(func, body)?;
        }
        self.attach_function_metadata()?;
        self.write_entry_points()?;
        self.write_auxdata()?;
        self.write_global_annotations()?;
        self.write_module_metadata()?;
        Ok(self.llvm.finish())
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
