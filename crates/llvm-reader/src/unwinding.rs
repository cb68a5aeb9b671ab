//! Exceptions and panics. A device cannot unwind: code that handles exceptions is left out, and a
//! call of a language's runtime that would end the program ends the work-item.

use crate::Reader;
use crate::functions::{Callee, resolve_alias};
use rspv_ir::entity::EntitySet;
use rspv_ir::{Llvm, Op};
use rspv_llvm::{self as llvm, AttributePlace, Opcode};
use rustc_hash::FxHashMap;

/// The functions of C's and C++'s runtimes that end the program.
const FATAL: [&str; 4] = ["abort", "__assert_fail", "__stack_chk_fail", "__cxa_pure_virtual"];
/// How C++ mangles the names in `std`, whose functions that never return either throw or abort.
const STD: [&str; 2] = ["_ZSt", "_ZNSt"];
/// What clang defines for a `noexcept` function to call when an exception reaches it.
const TERMINATE: &str = "__clang_call_terminate";
/// How Rust mangles the names of its own crates, and of its panic handler.
const RUST: [&str; 4] = ["4core", "5alloc", "3std", "rust_begin_unwind"];

pub(crate) struct Unwinding<'a> {
    /// Whether any function handles exceptions. An import may then serve only that.
    pub has_handlers: bool,
    /// Whether Rust's panic machinery is declared.
    pub has_panics: bool,
    /// For each function that may throw, the import that is to blame. The first `invoke` finds them.
    throwers: Option<FxHashMap<llvm::ValueId, llvm::Value<'a>>>,
}

impl Unwinding<'_> {
    pub fn new(source: &llvm::Module) -> Self {
        Unwinding {
            has_handlers: source.functions().any(|it| it.personality().is_some()),
            has_panics: source.functions().any(is_panic),
            throwers: None,
        }
    }
}

fn has(function_or_call: llvm::Value<'_>, attribute: &str) -> bool {
    function_or_call.attributes(AttributePlace::Function).has(attribute)
}

/// With link-time optimisation, Rust's own crates are defined in the module. Their panics then lead
/// to the program's handler, and stay calls.
fn is_panic(function: llvm::Value<'_>) -> bool {
    let name = function.name();
    function.is_declaration()
        && (rspv_builtins::is_rust_name(name) || name.starts_with("rust_"))
        && RUST.iter().any(|part| name.contains(part))
        && has(function, "noreturn")
}

/// The blocks of a function that no path reaches but through a landing pad.
pub(crate) fn handlers(function: llvm::Value<'_>) -> EntitySet<llvm::BlockId> {
    let mut handlers = EntitySet::new();
    if function.personality().is_none() {
        return handlers;
    }
    let (mut reached, mut pending) = (EntitySet::new(), Vec::from_iter(function.blocks().next()));
    while let Some(block) = pending.pop() {
        if reached.insert(block.id()) {
            let unwinds = block.terminator().and_then(llvm::Value::opcode) == Some(Opcode::Invoke);
            pending.extend(block.successors().take(if unwinds { 1 } else { usize::MAX }));
        }
    }
    handlers.extend(function.blocks().map(|it| it.id()).filter(|&it| !reached.contains(it)));
    handlers
}

impl<'a> Reader<'a> {
    /// The trap that stands for a call of `function`, if that would end the program.
    pub(crate) fn trap_for(&self, function: llvm::Value<'a>) -> Option<Op> {
        let name = function.name();
        if !function.is_declaration() {
            return (name == TERMINATE).then_some(Llvm::Trap);
        }
        if self.unwinding.has_panics && is_panic(function) {
            return Some(if self.module.is_shader() { Llvm::Trap } else { Llvm::Panic });
        }
        // SYCL's runtime links a library that has these.
        let is_fatal = (FATAL.contains(&name) || STD.iter().any(|it| name.starts_with(it)))
            && self.module.source.has_opencl_names();
        (is_fatal && has(function, "noreturn") && !has(function, "nobuiltin")).then_some(Llvm::Trap)
    }

    /// An import whose exception could reach the `invoke`.
    pub(crate) fn thrower_behind(&mut self, invoke: llvm::Value<'a>) -> Option<llvm::Value<'a>> {
        if self.unwinding.throwers.is_none() {
            self.unwinding.throwers = Some(self.find_throwers());
        }
        let throwers = self.unwinding.throwers.as_ref().filter(|_| !has(invoke, "nounwind"))?;
        throwers.get(&resolve_alias(invoke.callee()?).id()).copied()
    }

    fn find_throwers(&mut self) -> FxHashMap<llvm::ValueId, llvm::Value<'a>> {
        // Only a panic unwinds Rust's code, and that is a trap.
        if self.llvm.symbol("rust_eh_personality").is_some() {
            return FxHashMap::default();
        }
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        for function in self.llvm.functions().filter(|&it| !has(it, "nounwind")) {
            let calls = function.instructions().filter(|it| it.opcode() == Some(Opcode::Call));
            for callee in calls.filter(|&it| !has(it, "nounwind")).filter_map(llvm::Value::callee) {
                callers.entry(resolve_alias(callee).id()).or_default().push(function);
            }
        }
        let imports = self.llvm.functions().filter(|it| it.is_declaration());
        let mut pending: Vec<_> =
            imports.filter(|&it| self.may_throw(it)).map(|it| (it, it)).collect();
        let mut throwers = FxHashMap::default();
        while let Some((function, import)) = pending.pop() {
            throwers.entry(function.id()).or_insert(import);
            pending.extend(
                callers.remove(&function.id()).into_iter().flatten().map(|it| (it, import)),
            );
        }
        throwers
    }

    fn may_throw(&mut self, import: llvm::Value<'a>) -> bool {
        !(has(import, "nounwind") || self.is_builtin(import))
    }

    /// A program may declare a builtin itself, and say nothing of exceptions.
    fn is_builtin(&mut self, import: llvm::Value<'a>) -> bool {
        rspv_builtins::is_builtin(import.name())
            && !import.name().starts_with("__cxa_")
            && !import.name().ends_with("_personality_v0")
            && matches!(self.callee(import), Ok(Callee::Function(func))
                if rspv_builtins::lowers(&self.module, func, self.options))
    }
}
