//! Entry points as kernels, with their execution modes.
//!
//! An LLVM kernel has one name and cannot be called. Where an entry point's function is called or
//! has several names, the kernel is a new function that calls it. Conversely, llvm-spirv 14 to 21
//! wrap every kernel in such a function, and that wrapper is dropped.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{self as ir, EntryPoint, ExecutionMode, Func, Global, Mode, Op, Operand, Operands};
use rspv_llvm::{CallingConvention, IllTyped, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::variables::clash;
use crate::{Fault, Result, Writer};

/// Which functions become kernels.
#[derive(Default)]
pub(crate) struct Kernels<'a> {
    /// Each entry point, with the function that holds its code.
    entries: Vec<(&'a EntryPoint, Func)>,
    /// The name of each function that is itself a kernel.
    direct: FxHashMap<Func, &'a str>,
    names: FxHashSet<&'a str>,
    dropped: FxHashSet<Func>,
}

impl<'a> Kernels<'a> {
    pub(crate) fn plan(module: &'a ir::Module) -> Self {
        let mut plan = Kernels::default();
        if module.is_shader() {
            return plan;
        }
        let uses = count_uses(module);
        for entry in &module.entry_points {
            let name = module.text(entry.name);
            let mut code = entry.func;
            if uses[code.0] == 1 {
                if let Some(inner) = wrapped_function(module, entry).filter(|it| uses[it.0] == 1) {
                    plan.dropped.insert(code);
                    code = inner;
                }
                plan.direct.insert(code, name);
            }
            plan.names.insert(name);
            plan.entries.push((entry, code));
        }
        plan
    }

    pub(crate) fn name_of(&self, func: Func) -> Option<&'a str> {
        self.direct.get(&func).copied()
    }

    pub(crate) fn is_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub(crate) fn is_dropped(&self, func: Func) -> bool {
        self.dropped.contains(&func)
    }
}

/// How many calls and entry points name each function.
fn count_uses(module: &ir::Module) -> SecondaryMap<Global, u32> {
    let mut uses = SecondaryMap::<Global, u32>::new();
    for entry in &module.entry_points {
        uses[entry.func.0] += 1;
    }
    for body in module.functions.values() {
        for call in body.body().filter(|&inst| body.insts.op(inst) == Op::FunctionCall) {
            if let Some(callee) = body.insts.operands(call).first().and_then(|it| it.global()) {
                uses[callee] += 1;
            }
        }
    }
    uses
}

/// The function with the entry point's name that its function does nothing but call.
fn wrapped_function(module: &ir::Module, entry: &EntryPoint) -> Option<Func> {
    let body = module.functions.get(&entry.func)?;
    let mut code = body.body().map(|inst| (body.insts.op(inst), body.insts.operands(inst)));
    let (Op::FunctionCall, [callee, arguments @ ..]) = code.next()? else {
        return None;
    };
    let callee = module.as_func(callee.value()?)?;
    let forwards = arguments.iter().copied().eq(body.params.iter().map(|&it| Operand::from(it)));
    let is_defined = !module.functions.get(&callee)?.is_declaration();
    let has_name = module.name_of(callee) == Some(module.text(entry.name));
    (forwards && is_defined && has_name && code.next()?.0 == Op::Return).then_some(callee)
}

impl<'a> Writer<'a> {
    pub(crate) fn write_kernels(&mut self) -> Result<()> {
        if self.ir.is_shader() {
            return self.write_shader_modes();
        }
        let mut modes = FxHashMap::<Func, Vec<&'a Mode>>::default();
        for mode in &self.ir.modes {
            modes.entry(mode.func).or_default().push(mode);
        }
        let argument_types = self.preserved_argument_types();
        let (mut constructors, mut destructors) = (Vec::new(), Vec::new());
        for (entry, code) in self.kernels.entries.clone() {
            self.at_global(entry.func.0, |writer| {
                let name = writer.ir.text(entry.name);
                let body = writer.ir.functions.get(&code).ok_or(IllTyped)?;
                let kernel = writer.kernel(name, code, body)?;
                writer.describe_arguments(kernel, name, body, &argument_types)?;
                let modes = modes.get(&entry.func).map_or(&[][..], Vec::as_slice);
                writer.add_mode_attributes(kernel, modes);
                for mode in modes {
                    match mode.kind {
                        ExecutionMode::Initializer => constructors.push(writer.structor(kernel)?),
                        ExecutionMode::Finalizer => destructors.push(writer.structor(kernel)?),
                        _ => writer.write_mode(kernel, mode)?,
                    }
                }
                Ok(())
            })?;
        }
        self.appending_list("llvm.global_ctors", &constructors)?;
        self.appending_list("llvm.global_dtors", &destructors)?;
        Ok(())
    }

    /// The kernel called `name`, which runs `code`.
    fn kernel(&mut self, name: &str, code: Func, body: &'a ir::Function) -> Result<Value<'a>> {
        let callee = self.written(code).ok_or(IllTyped)?;
        if self.kernels.name_of(code) == Some(name) {
            return Ok(callee);
        }
        if self.llvm.module().symbol(name).is_some() {
            return Err(clash(name).into());
        }
        let ty = self.function_type(code, false)?;
        let kernel = self.llvm.function(ty, name, CallingConvention::SPIR_KERNEL, 0)?;
        self.describe_function(code, body, kernel)?;
        self.llvm.move_to(Some(self.llvm.block(kernel, "entry")?));
        self.llvm.set_location(None);
        self.llvm.call(callee, &kernel.parameters().collect::<Vec<_>>())?;
        self.llvm.ret(None)?;
        self.llvm.move_to(None);
        Ok(kernel)
    }

    /// An entry of the list of constructors or of destructors.
    fn structor(&self, kernel: Value<'a>) -> Result<Value<'a>> {
        const LOWEST_PRIORITY: u64 = 65535;
        let no_data = self.llvm.null(self.llvm.pointer_type(0)?)?;
        self.tuple(&[self.llvm.int(32, LOWEST_PRIORITY)?, kernel, no_data])
    }

    fn write_mode(&mut self, kernel: Value<'a>, mode: &Mode) -> Result<()> {
        let name = match mode.kind {
            ExecutionMode::LocalSize | ExecutionMode::LocalSizeId => "reqd_work_group_size",
            ExecutionMode::LocalSizeHint | ExecutionMode::LocalSizeHintId => "work_group_size_hint",
            ExecutionMode::SubgroupSize => "intel_reqd_sub_group_size",
            ExecutionMode::VecTypeHint => {
                return self.write_type_hint(kernel, mode.operands.word(0)?);
            }
            _ if self.attach_vendor_mode(kernel, mode)? => return Ok(()),
            _ => return self.list_mode(kernel, mode),
        };
        let node = self.operands_node(&[], &mode.operands)?;
        self.attach(kernel, name, node);
        Ok(())
    }

    /// Adds a mode to `!spirv.ExecutionMode`.
    pub(crate) fn list_mode(&mut self, kernel: Value<'a>, mode: &Mode) -> Result<()> {
        let head = [self.llvm.metadata_value(kernel)?, self.metadata_word(mode.kind.0)?];
        let node = match self.register_limit(mode)? {
            Some(limit) => self.llvm.node(&[head[0], head[1], limit]),
            None => self.operands_node(&head, &mode.operands)?,
        };
        self.llvm.add_named_metadata("spirv.ExecutionMode", &[node]);
        Ok(())
    }

    /// The hint has the element in its low half and the length in its high half.
    fn write_type_hint(&self, kernel: Value<'a>, hint: u32) -> Result<()> {
        let element = match hint & 0xffff {
            code @ 0..=3 => self.llvm.int_type(8 << code)?,
            4 => self.llvm.plain_type(TypeKind::Half)?,
            5 => self.llvm.plain_type(TypeKind::Float)?,
            6 => self.llvm.plain_type(TypeKind::Double)?,
            _ => return Err(Fault::unsupported("VecTypeHint names an unknown type")),
        };
        let ty = match hint >> 16 {
            0 | 1 => element,
            length => self.llvm.vector_type(element, length)?,
        };
        let (example, signed) =
            (self.llvm.metadata_value(self.llvm.poison(ty)?)?, self.metadata_word(1)?);
        self.attach(kernel, "vec_type_hint", self.llvm.node(&[example, signed]));
        Ok(())
    }
}
