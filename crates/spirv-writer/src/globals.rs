//! Writes each global on its first use, after those that it is made of.

use crate::sections::Section;
use crate::writer::Writer;
use rspv_ir::entity::EntityRef;
use rspv_ir::{
    Class, Decoration, Error, Func, Global, Module, Op, OpExt, Operand, Ops, Result, StorageClass,
    Type,
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Unseen,
    /// What it is made of is being written.
    Open,
    /// A pointer type that has its `OpTypeForwardPointer`.
    Announced,
    Written,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub id: u32,
    progress: Progress,
    section: Section,
    /// Whether it is, or is made of, a variable or a function.
    pub reaches_variable: bool,
    /// Whether it is a specialisation constant, which makes one of any composite that holds it.
    is_specialised: bool,
}

/// A global that is open, and how many of its parts have been looked at.
struct Frame(Global, usize);

pub struct Globals {
    states: Vec<State>,
    stack: Vec<Frame>,
    /// Announced pointer types that are still to be written.
    announced: Vec<Global>,
    /// Written globals whose decorations are still to be written.
    undecorated: Vec<Global>,
    decorating: bool,
    /// Each use so far of a global that reaches a variable.
    pub uses: Vec<Global>,
}

impl Globals {
    pub fn new(module: &Module) -> Self {
        Globals {
            states: vec![State::default(); module.globals.len()],
            stack: Vec::new(),
            announced: Vec::new(),
            undecorated: Vec::new(),
            decorating: false,
            uses: Vec::new(),
        }
    }

    #[inline]
    pub fn state(&mut self, global: Global) -> &mut State {
        &mut self.states[global.index()]
    }
}

impl Writer<'_> {
    /// The id of `global`, which is written if it has not been.
    #[inline(always)]
    pub fn global(&mut self, global: Global) -> Result<u32> {
        if self.globals.state(global).progress == Progress::Unseen {
            self.write_with_parts(global)?;
            self.decorate_new_globals()?;
        }
        let state = *self.globals.state(global);
        if state.reaches_variable {
            self.globals.uses.push(global);
        }
        Ok(state.id)
    }

    /// Whether what is being written is an array that initialises a variable.
    pub fn is_in_array_initialiser(&self) -> bool {
        let globals = &self.module.globals;
        let Some(&Frame(owner, _)) = self.globals.stack.last() else {
            return false;
        };
        let initialiser = globals.operands(owner).last().and_then(|last| last.global());
        globals.op(owner).is_variable()
            && initialiser
                .and_then(|initialiser| globals.ty(initialiser))
                .is_some_and(|ty| self.module.type_op(ty) == Op::TypeArray)
    }

    /// A depth-first walk with a stack of its own, for initialisers may chain without limit.
    #[inline(never)]
    fn write_with_parts(&mut self, root: Global) -> Result<()> {
        self.open(root)?;
        while let Some(Frame(global, seen)) = self.globals.stack.last_mut() {
            let (global, index) = (*global, *seen);
            *seen += 1;
            let Some(part) = part(self.module, global, index) else {
                self.globals.stack.pop();
                self.close(global)?;
                self.resume_announced();
                continue;
            };
            match part.map(|part| (part, self.globals.state(part).progress)) {
                Some((part, Progress::Unseen)) => self.open(part)?,
                Some((part, Progress::Open)) => self.break_cycle(part)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn open(&mut self, global: Global) -> Result<()> {
        self.globals.state(global).progress = Progress::Open;
        self.globals.stack.push(Frame(global, 0));
        if self.module.globals.op(global) == Op::TypeStruct {
            self.identify(global)?;
        } else if self.module.is_device_address(Type(global))
            && let Some(block) = self.module.pointee(Type(global))
            && self.module.type_op(block) == Op::TypeStruct
        {
            // As in glslang's output. Otherwise spirv-val takes a cast of it for arithmetic on any
            // narrow numbers in the struct.
            self.announce(global, StorageClass::PhysicalStorageBuffer)?;
        }
        Ok(())
    }

    fn announce(&mut self, pointer: Global, class: StorageClass) -> Result<()> {
        if self.globals.state(pointer).id != 0 {
            return Ok(());
        }
        let id = self.identify(pointer)?;
        self.needs.op(Op::TypeForwardPointer)?;
        self.sections.put(Section::ForwardPointers, Op::TypeForwardPointer, &[id, class.0], None)
    }

    /// Announces the latest pointer type in the cycle that leads back to `target`, and leaves what
    /// it points to for later.
    fn break_cycle(&mut self, target: Global) -> Result<()> {
        while let Some(Frame(global, _)) = self.globals.stack.pop() {
            if let Some(class) = self.module.storage_class(Type(global)) {
                self.globals.state(global).progress = Progress::Announced;
                self.globals.announced.push(global);
                return self.announce(global, class);
            }
            if global == target {
                break;
            }
            self.globals.state(global).progress = Progress::Unseen;
        }
        let error = Error::unsupported(
            "SPIR-V has no form for an initialiser that leads back to its own variable",
        );
        Err(error.at(|| self.position_of(target)))
    }

    /// Goes on with an announced pointer type, once no type is open.
    fn resume_announced(&mut self) {
        let is_type = |frame: &Frame| self.module.globals.ty(frame.0).is_none();
        if !self.globals.stack.last().is_some_and(is_type) {
            self.globals
                .stack
                .extend(self.globals.announced.drain(..).map(|pointer| Frame(pointer, 0)));
        }
    }

    /// Gives `global` its id and name, unless it has them. A function's parameters get the next ids.
    fn identify(&mut self, global: Global) -> Result<u32> {
        if self.globals.state(global).id == 0 {
            let body = self
                .module
                .as_func(global.into())
                .and_then(|func| self.module.functions.get(&func));
            let id = self.new_ids(1 + body.map_or(0, |body| body.params.len()));
            self.globals.state(global).id = id;
            self.name(id, self.module.globals.name(global))?;
            if let Some(body) = body {
                (id + 1..)
                    .zip(&body.params)
                    .try_for_each(|(id, &param)| self.name(id, body.insts.name(param)))?;
            }
        }
        Ok(self.globals.state(global).id)
    }

    fn close(&mut self, global: Global) -> Result<()> {
        let module = self.module;
        let (mut op, ty) = (module.globals.op(global), module.globals.ty(global));
        let id = self.identify(global)?;
        let mut section = home(module, op, ty);
        let mut reaches_variable =
            matches!(op, Op::Function | Op::Variable | Op::UntypedVariableKHR);
        for part in (0..).map_while(|index| part(module, global, index)).flatten() {
            let state = self.globals.state(part);
            section = section.max(state.section);
            reaches_variable |= state.reaches_variable;
            if state.is_specialised && op == Op::ConstantComposite {
                op = Op::SpecConstantComposite;
            }
        }
        if op == Op::Function {
            if !module.functions.contains_key(&Func(global)) {
                return Err(Error::invalid("a function that was removed is used")
                    .at(|| self.position_of(global)));
            }
        } else {
            let operands = module.globals.operands(global);
            self.needs.global(global)?;
            let info = self.needs.op(op)?;
            let operands = self.needs.operands(info.operands(), operands)?;
            let mut out = std::mem::take(&mut self.sections[section]);
            self.instruction(&mut out, info, ty, &operands, |_| id)?;
            self.sections[section] = out;
        }
        *self.globals.state(global) = State {
            id,
            progress: Progress::Written,
            section,
            reaches_variable,
            is_specialised: is_specialised(op),
        };
        self.globals.undecorated.push(global);
        Ok(())
    }

    /// Decorations may name more globals, which then join the queue.
    fn decorate_new_globals(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.globals.decorating, true) {
            let mut done = 0;
            while let Some(&global) = self.globals.undecorated.get(done) {
                self.decorate_global(global)
                    .map_err(|error| error.at(|| self.position_of(global)))?;
                done += 1;
            }
            self.globals.undecorated.clear();
            self.globals.decorating = false;
        }
        Ok(())
    }
}

/// Whether `op` makes a specialisation constant.
pub fn is_specialised(op: Op) -> bool {
    Ops::SPEC_CONSTANTS.has(op)
}

/// The type of `global` at index 0, then its operands, each if it is a global; none past the end.
/// A shader's type also needs the constants that decorate it to come first.
fn part(module: &Module, global: Global, index: usize) -> Option<Option<Global>> {
    match index.checked_sub(1) {
        None => Some(module.globals.ty(global).map(Global::from)),
        Some(index) => {
            let own = module.globals.operands(global);
            let is_id =
                |kind| matches!(kind, Decoration::ArrayStrideIdEXT | Decoration::OffsetIdEXT);
            let ids = module.globals.decorations(global).filter(|decor| is_id(decor.kind));
            let mut ids = ids.flat_map(|decor| decor.operands);
            own.get(index).or_else(|| ids.nth(index - own.len())).copied().map(Operand::global)
        }
    }
}

/// The earliest section for a global. It moves to a later one if a part of it is there.
fn home(module: &Module, op: Op, ty: Option<Type>) -> Section {
    match (op, op.info().map(|info| info.class)) {
        (Op::String, _) => Section::Strings,
        (Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL, _) => {
            Section::AliasScopes
        }
        (Op::TypeInt, _) => Section::IntTypes,
        (_, Some(Class::ConstantCreation))
            if ty.is_some_and(|ty| module.type_op(ty) == Op::TypeInt) =>
        {
            Section::IntConstants
        }
        (
            rspv_ir::AuxData::FunctionAttribute
            | rspv_ir::AuxData::FunctionMetadata
            | rspv_ir::AuxData::Linkage,
            _,
        ) => Section::AfterFunctions,
        (_, Some(Class::Extended)) => Section::Extended,
        (Op::AsmTargetINTEL, _) => Section::Values,
        _ if ty.is_none() => Section::Types,
        _ => Section::Values,
    }
}
