//! Reads an LLVM module into the IR.
//!
//! The module is only read, in one walk, and each instruction maps to one operation. What SPIR-V
//! forbids is left for the passes, and builtins stay calls. Pointers come out as opaque as LLVM's.
//!
//! This crate sees LLVM only through the views of `rspv-llvm`.

mod body;
mod constants;
mod debug;
mod decorations;
mod extensions;
mod functions;
mod handles;
mod header;
mod kernels;
mod operations;
mod pipe_storage;
mod shader;
mod structors;
mod target;
mod types;
mod unwinding;
mod variables;

use rspv_ir::entity::{EntitySet, SecondaryMap, packed_option::PackedOption};
use rspv_ir::{
    Error, ErrorKind, ForwardOptions, Global, Module, Position, Result, Type, Value, Version,
};
use rspv_llvm::{self as llvm, MetadataKind};
use std::collections::VecDeque;

/// Translates `source`, which must have passed [`llvm::verify`].
pub fn read(source: &llvm::Module, options: &ForwardOptions) -> Result<Module> {
    let mut reader = Reader {
        llvm: source,
        options,
        module: target::new_module(source, options)?,
        kinds: Kinds::new(source, options),
        types: SecondaryMap::new(),
        constants: vec![None; source.global_count()],
        callees: SecondaryMap::new(),
        called: EntitySet::new(),
        uninitialised: VecDeque::new(),
        aliasing: extensions::Aliasing::new(source, options),
        debug: debug::Seen::default(),
        depth: 0,
        stack_space: target::stack_space(source),
        unwinding: unwinding::Unwinding::new(source),
    };
    reader.read_header()?;
    reader.read_variables()?;
    reader.start_debug_info();
    reader.read_functions()?;
    reader.initialise_variables()?;
    reader.finish_debug_info();
    if reader.module.is_shader() {
        reader.read_shader()?;
    } else {
        reader.read_kernels()?;
        reader.read_extensions()?;
    }
    Ok(reader.module)
}

/// The module being built, and what each piece of LLVM's has become in it.
struct Reader<'a> {
    llvm: &'a llvm::Module,
    options: &'a ForwardOptions,
    module: Module,
    kinds: Kinds,
    types: SecondaryMap<llvm::TypeId, PackedOption<Type>>,
    /// Constants and the addresses of globals, by their positions.
    constants: Vec<Option<Value>>,
    callees: SecondaryMap<llvm::ValueId, Option<functions::Callee>>,
    called: EntitySet<rspv_ir::Func>,
    /// Variables whose initialisers are yet to be read.
    uninitialised: VecDeque<(llvm::Value<'a>, Global)>,
    aliasing: Option<extensions::Aliasing<'a>>,
    debug: debug::Seen<'a>,
    /// How many types and constants are being read inside one another.
    depth: u32,
    /// The address space of allocas.
    stack_space: u32,
    unwinding: unwinding::Unwinding<'a>,
}

/// The kinds of metadata that every function or instruction is asked for.
struct Kinds {
    decorations: Option<MetadataKind>,
    parameter_decorations: Option<MetadataKind>,
    loop_hints: Option<MetadataKind>,
    branch_hint: Option<MetadataKind>,
    nontemporal: Option<MetadataKind>,
    cache_controls: Option<MetadataKind>,
    index_group: Option<MetadataKind>,
    /// The kinds that limit an operation's error, if the extension for that is allowed.
    max_error: Option<[Option<MetadataKind>; 2]>,
}

impl Kinds {
    fn new(source: &llvm::Module, options: &ForwardOptions) -> Kinds {
        let limits_errors = options.allows(rspv_ir::Extension::SPV_INTEL_fp_max_error);
        Kinds {
            decorations: source.metadata_kind("spirv.Decorations"),
            parameter_decorations: source.metadata_kind("spirv.ParameterDecorations"),
            loop_hints: source.metadata_kind("llvm.loop"),
            branch_hint: source.metadata_kind("hlsl.controlflow.hint"),
            nontemporal: source.metadata_kind("nontemporal"),
            cache_controls: source.metadata_kind("spirv.DecorationCacheControlINTEL"),
            index_group: source.metadata_kind(rspv_ir::fpga::INDEX_GROUP),
            max_error: limits_errors
                .then(|| ["fpmath", rspv_ir::MAX_ERROR].map(|name| source.metadata_kind(name))),
        }
    }
}

impl Reader<'_> {
    /// The newest version that the output may have.
    fn max_version(&self) -> Version {
        self.module.max_version(self.options)
    }

    /// Runs `read` one level deeper, within the limit on nesting.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        rspv_ir::limits::NESTING.check(self.depth)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

/// The error for an instruction or global that has no translation.
#[cold]
fn untranslatable(reason: impl std::fmt::Display) -> Error {
    ErrorKind::InvalidInstruction(reason.to_string()).into()
}

/// Places errors at a variable or function.
fn inside(global: llvm::Value<'_>) -> impl Fn(Error) -> Error {
    move |error| error.at(|| Position::Global(global.name().to_owned()))
}
