//! The module: its globals, functions, entry points and header.

use crate::debug::DebugInfo;
use crate::{
    AddressingModel, Arena, Builder, Capability, DataLayout, Decoration, ExecutionMode,
    ExecutionModel, Extension, ExtensionSet, ForwardOptions, Func, Function, Global, Layout,
    LinkageType, MemoryModel, Op, Operand, OperandList, Result, SourceLanguage, StorageClass,
    Symbol, Target, Type, Value, Version, operands,
};
use cranelift_entity::EntityRef;
use indexmap::map::RawEntryApiV1;
use indexmap::map::raw_entry_v1::RawEntryMut;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A whole program or library.
#[derive(Clone, Debug)]
pub struct Module {
    /// Types, constants, variables, strings and function headers. Only what `roots`, functions,
    /// modes and debug info reach is written.
    pub globals: Arena<Global>,
    /// The globals that are written even if nothing uses them, in order: every module-level
    /// variable, and such strings, specialisation constants and other instructions as must stay.
    pub roots: Vec<Global>,
    /// The body of each function, in order. A declaration has parameters and no block.
    pub functions: IndexMap<Func, Function, FxBuildHasher>,
    /// The kernels or shader stages.
    pub entry_points: Vec<EntryPoint>,
    /// The execution modes of all entry points.
    pub modes: Vec<Mode>,
    /// How pointers work, and how wide they are.
    pub addressing: AddressingModel,
    /// `OpenCL` for kernels, as a rule.
    pub memory_model: MemoryModel,
    /// What follows from those two, as they were read.
    pub target: Target,
    /// The rules that give sizes and offsets to types without explicit ones.
    pub layout: Layout,
    /// What a kernel's LLVM module states instead, until legalising has made its types say that.
    pub data_layout: Option<DataLayout>,
    /// The version that SPIR-V input declared, or that the LLVM triple asks for.
    pub version: Option<Version>,
    /// The generator word of SPIR-V input.
    pub generator: u32,
    /// Capabilities that SPIR-V input declared, or that the output needs though no instruction
    /// shows it. The writer works out the rest.
    pub capabilities: Vec<Capability>,
    /// Likewise, extensions.
    pub extensions: ExtensionSet,
    /// See [`Module::states_needs`].
    pub needs_are_stated: bool,
    /// What the module says of its source.
    pub source: Source,
    /// Debug info, in no dialect.
    pub debug: DebugInfo,
    /// What the module was read from.
    pub origin: Origin,
    interned: IndexMap<Global, (), FxBuildHasher>,
    symbols: IndexSet<Box<str>, FxBuildHasher>,
}

/// What a module was read from, which says what [`Site::origin`](crate::Site::origin) counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// LLVM IR: a function's instructions, from 1.
    Llvm,
    /// SPIR-V: the module's words.
    Spirv,
}

/// An `OpEntryPoint`.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Kernel, or the shader stage.
    pub model: ExecutionModel,
    /// The function that runs.
    pub func: Func,
    /// The name that the host calls it by.
    pub name: Symbol,
    /// Variables to list even if unused. The writer adds those that the call tree uses.
    pub interface: Vec<Global>,
}

/// An `OpExecutionMode` or `OpExecutionModeId`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    /// The entry point's function.
    pub func: Func,
    /// Which mode.
    pub kind: ExecutionMode,
    /// Its parameters.
    pub operands: OperandList,
}

/// `OpSource` and its companions.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The language and its version.
    pub language: Option<(SourceLanguage, u32)>,
    /// The name of the main file.
    pub file: Option<Symbol>,
    /// Its text, with continuations joined.
    pub text: Option<Symbol>,
    /// `OpSourceExtension`s.
    pub extensions: Vec<Symbol>,
    /// `OpModuleProcessed`s.
    pub processes: Vec<Symbol>,
}

impl Source {
    /// Whether OpenCL C's functions are built into the language, or it is not stated. SYCL
    /// compilers state OpenCL C++ 1.0, whose own functions are in a namespace.
    pub fn has_opencl_names(&self) -> bool {
        match self.language {
            Some((SourceLanguage::OpenCL_CPP, version)) => version > 100_000,
            Some((language, _)) => matches!(
                language,
                SourceLanguage::Unknown | SourceLanguage::OpenCL_C | SourceLanguage::CPP_for_OpenCL
            ),
            None => true,
        }
    }
}

impl Module {
    /// The high half of the generator word of llvm-spirv, and of rspv.
    pub const TRANSLATOR: u32 = 6;

    /// An empty module.
    pub fn new(origin: Origin, addressing: AddressingModel, memory_model: MemoryModel) -> Module {
        Module {
            globals: Arena::default(),
            roots: Vec::new(),
            functions: IndexMap::default(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            addressing,
            memory_model,
            target: Target::of(addressing, memory_model),
            layout: Layout::default(),
            data_layout: None,
            version: None,
            generator: 0,
            capabilities: Vec::new(),
            needs_are_stated: false,
            extensions: ExtensionSet::default(),
            source: Source::default(),
            debug: DebugInfo::default(),
            origin,
            interned: IndexMap::default(),
            symbols: IndexSet::default(),
        }
    }

    /// Whether llvm-spirv or rspv wrote the module, so that it follows their conventions.
    pub fn is_from_translator(&self) -> bool {
        self.generator >> 16 == Self::TRANSLATOR
    }

    /// The functions of the entry points.
    pub fn entry_functions(&self) -> rustc_hash::FxHashSet<Func> {
        self.entry_points.iter().map(|entry| entry.func).collect()
    }

    /// Whether this is a Vulkan shader module rather than an OpenCL one. That picks whole steps, such
    /// as the list of passes. Within a step, ask [`Module::target`] for the fact that matters.
    pub fn is_shader(&self) -> bool {
        self.target.capability == Capability::Shader
    }

    /// Whether a translation may choose a form that needs `extension`, where it has another.
    #[inline]
    pub fn may_choose(&self, extension: Extension, options: &ForwardOptions) -> bool {
        self.target.lists_extensions && options.allows(extension)
    }

    /// Whether the pointers that are read from LLVM IR will say what they point to by inference.
    pub fn has_typed_pointers(&self, options: &ForwardOptions) -> bool {
        !self.target.has_logical_pointers && !options.allows(Extension::SPV_KHR_untyped_pointers)
    }

    /// LLVM's `ptr`. Where pointers are typed it points to bytes, until inference knows better.
    pub fn opaque_pointer(&mut self, class: StorageClass, options: &ForwardOptions) -> Type {
        if self.has_typed_pointers(options) {
            let byte = self.int_type(8);
            self.pointer_type(class, byte)
        } else {
            self.untyped_pointer_type(class)
        }
    }

    /// The newest version that a translation from LLVM IR may have: the triple's, or the options'.
    pub fn max_version(&self, options: &ForwardOptions) -> Version {
        self.version.map_or(options.max_version, |asked| asked.min(options.max_version))
    }

    /// Whether LLVM's address space 0 has been read as the generic one, as its allocas have another.
    pub fn is_generic_by_default(&self) -> bool {
        self.data_layout.as_ref().is_some_and(|layout| layout.stack_space != 0)
    }

    /// The width of a pointer, and of `size_t`.
    pub fn pointer_bits(&self) -> u32 {
        if self.addressing == AddressingModel::Physical32 { 32 } else { 64 }
    }

    /// Interns a string.
    pub fn symbol(&mut self, text: &str) -> Symbol {
        let known = self.symbols.get_index_of(text);
        Symbol::new(known.unwrap_or_else(|| self.symbols.insert_full(text.into()).0))
    }

    /// The string behind a symbol.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol.index()]
    }

    /// The one global with this opcode, type and operands. A global that needs decorations or a
    /// name of its own (a struct, a strided array, a variable) comes from `globals.push` instead.
    pub fn intern(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Global {
        let hash = FxBuildHasher.hash_one((op, ty, operands));
        let globals = &mut self.globals;
        let same = |&known: &Global| {
            globals.op(known) == op
                && globals.ty(known) == ty
                && globals.operands(known) == operands
        };
        match self.interned.raw_entry_mut_v1().from_hash(hash, same) {
            RawEntryMut::Occupied(entry) => *entry.key(),
            RawEntryMut::Vacant(entry) => {
                *entry.insert_hashed_nocheck(hash, globals.push(op, ty, operands), ()).0
            }
        }
    }

    /// What [`intern`](Self::intern) would give, if that is there already.
    pub fn interned(&self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Option<Global> {
        let hash = FxBuildHasher.hash_one((op, ty, operands));
        let same = |&known: &Global| {
            self.globals.get(known) == crate::Instruction { op, ty, operands: operands.into() }
        };
        Some(*self.interned.raw_entry_v1().from_hash(hash, same)?.0)
    }

    /// Names a global.
    pub fn set_name(&mut self, global: impl Into<Global>, name: &str) {
        let name = self.symbol(name);
        self.globals.set_name(global.into(), name);
    }

    /// The name that a global links by, or else its `OpName`.
    pub fn name_of(&self, global: impl Into<Global>) -> Option<&str> {
        let global = global.into();
        let linked = self.linkage(global).map(|(name, _)| name);
        Some(self.text(linked.or(self.globals.name(global))?))
    }

    /// The `LinkageAttributes` of a function or variable. One without is internal.
    pub fn linkage(&self, global: impl Into<Global>) -> Option<(Symbol, LinkageType)> {
        match *self.globals.decoration(global.into(), Decoration::LinkageAttributes)? {
            [Operand::Text(name), Operand::Word(kind)] => Some((name, LinkageType(kind))),
            _ => None,
        }
    }

    /// Gives a function or variable its `LinkageAttributes`.
    pub fn set_linkage(&mut self, global: impl Into<Global>, name: &str, kind: LinkageType) {
        let operands = operands![self.symbol(name), kind.0];
        self.globals.decorate(global.into(), Decoration::LinkageAttributes, &operands);
    }

    /// Makes a function or variable internal.
    pub fn remove_linkage(&mut self, global: impl Into<Global>) {
        self.globals
            .retain_decorations(global.into(), |it| it.kind != Decoration::LinkageAttributes);
    }

    /// Adds a function with parameters and no block. It has no name or linkage yet.
    pub fn add_function(&mut self, result: Type, params: &[Type]) -> Func {
        let signature = self.function_type(result, params);
        let func = Func(self.globals.push(Op::Function, Some(result), &operands![0, signature]));
        self.functions.insert(func, Function::with_params(params));
        func
    }

    /// Adds a function with the header, the parameters and the decorations of `model`, and no block.
    pub fn add_function_like(&mut self, model: Func) -> Func {
        let header = self.globals.get(model.0);
        let func = Func(self.globals.push(header.op, header.ty, &header.operands));
        self.globals.copy_decorations(model.0, func.0);
        let (source, mut body) = (&self.functions[&model], Function::default());
        for &param in &source.params {
            let copy = body.insts.push(Op::FunctionParameter, source.insts.ty(param), &[]);
            body.insts.set_name(copy, source.insts.name(param));
            source.insts.decorations(param).for_each(|it| body.insts.add_decoration(copy, it));
            body.params.push(copy);
        }
        self.functions.insert(func, body);
        func
    }

    /// The function that `value` names, if it names one.
    #[inline]
    pub fn as_func(&self, value: Value) -> Option<Func> {
        value.global().filter(|&global| self.globals.op(global) == Op::Function).map(Func)
    }

    /// A function's `OpTypeFunction`.
    pub fn signature(&self, func: Func) -> Option<Type> {
        self.globals.operands(func.0).get(1)?.ty()
    }

    /// Makes a function's `OpTypeFunction` that of its result and its parameters as they are now.
    pub fn update_signature(&mut self, func: Func) {
        let body = &self.functions[&func];
        let params: Vec<Type> = body.params.iter().filter_map(|&it| body.insts.ty(it)).collect();
        let result = self.globals.ty(func.0).unwrap_or_else(|| self.void_type());
        let signature = self.function_type(result, &params);
        self.globals.operands_mut(func.0)[1] = signature.into();
    }

    /// The functions with a body, as a list that does not borrow the module.
    pub fn definitions(&self) -> Vec<Func> {
        let defined = self.functions.iter().filter(|(_, body)| !body.is_declaration());
        defined.map(|(&func, _)| func).collect()
    }

    /// The functions whose body may hold one of these opcodes.
    pub fn definitions_with(&self, ops: &[Op]) -> Vec<Func> {
        let holds = |body: &Function| !body.is_declaration() && body.insts.may_hold(ops);
        self.functions.iter().filter(|(_, body)| holds(body)).map(|(&func, _)| func).collect()
    }

    /// Lends a function's body to `edit` through a builder, which starts in no block. Meanwhile
    /// `functions[func]` is empty. An error without a position gets that of the builder's site.
    pub fn edit<T>(
        &mut self,
        func: Func,
        edit: impl FnOnce(&mut Builder<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut body = std::mem::take(self.functions.entry(func).or_default());
        let mut builder = Builder::new(self, &mut body);
        let result = edit(&mut builder);
        let site = builder.site;
        drop(builder);
        self.functions.insert(func, body);
        result.map_err(|error| error.at(|| self.position(func, site)))
    }
}
