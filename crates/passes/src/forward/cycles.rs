//! In SPIR-V an initialiser can name only what stands before it, so variables cannot point at each
//! other. The addresses that would close such a cycle are written when the first kernel starts.
//!
//! Each such place starts with all bits set, and is filled by a compare-exchange. So work-items may
//! race to fill it, and none undoes what the program has written there since.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Decoration, ForwardOptions, Func, Global, Instruction, Layouts, Llvm, MemorySemantics, Module,
    Op, Operand, Result, Scope, StorageClass, Value, limits, operands,
};

use super::opaque::Opaque;

/// A place in a variable that is filled at run time.
struct Patch {
    variable: Global,
    offset: u64,
    value: Global,
    /// What it holds until then.
    blank: Global,
}

/// Leaves no initialiser that leads back to its own variable, where the module has a kernel to fill
/// it and its memory can be written.
pub fn close_at_run_time(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let Some(cycles) = Cycles::find(module).filter(|_| !module.entry_points.is_empty()) else {
        return Ok(());
    };
    let (mut patches, mut layouts) = (Vec::new(), Layouts::default());
    for variable in module.roots.clone().into_iter().filter(|&it| cycles.leads_to_one.contains(it))
    {
        // Another module could read it before any kernel of this one has run.
        module.remove_linkage(variable);
        let Some(found) = module.variable(variable) else { continue };
        if let (
            StorageClass::Function | StorageClass::CrossWorkgroup,
            Some(Value::Global(initialiser)),
        ) = (found.class, found.initialiser)
        {
            let mut cutter = Cutter {
                module,
                cycles: &cycles,
                layouts: &mut layouts,
                patches: &mut patches,
                variable,
            };
            let cut = cutter.cut(initialiser, 0, false)?;
            if cut != initialiser {
                module.globals.operands_mut(variable)[2] = cut.into();
                module.globals.retain_decorations(variable, |it| it.kind != Decoration::Constant);
            }
        }
    }
    let (kernels, callers) = (module.entry_functions(), module.definitions());
    let filler = define_filler(module, &patches, options)?;
    for func in callers {
        if kernels.contains(&func) || module.linkage(func).is_some() {
            let (result, body) = (module.globals.ty(filler.0), &mut module.functions[&func]);
            let call = body.insts.push(Op::FunctionCall, result, &operands![filler]);
            body.insert_after_variables([call]);
        }
    }
    Ok(())
}

struct Cycles {
    /// Variables and constants, of which every cycle has at least one.
    closing: EntitySet<Global>,
    /// All that is in a cycle, or names something that leads to one.
    leads_to_one: EntitySet<Global>,
}

impl Cycles {
    /// A depth-first walk over all initialisers, with a stack of its own.
    fn find(module: &Module) -> Option<Cycles> {
        let globals = &module.globals;
        let is_address = |global| globals.op(global) == Op::UntypedVariableKHR;
        let holds_one = |&root: &Global| {
            globals.operands(root).last().and_then(|it| it.global()).is_some_and(is_address)
        };
        if !globals.may_hold(&[Op::SpecConstantOp]) && !module.roots.iter().any(holds_one) {
            return None;
        }
        let mut cycles = Cycles { closing: EntitySet::new(), leads_to_one: EntitySet::new() };
        let mut is_open = SecondaryMap::<Global, Option<bool>>::new();
        let mut stack: Vec<(Global, usize)> = Vec::new();
        for &root in module.roots.iter().filter(|&&root| is_address(root)) {
            stack.extend(is_open[root].is_none().then_some((root, 0)));
            while let Some((user, next)) = stack.pop() {
                let operand = globals.operands(user).get(next);
                is_open[user] = Some(operand.is_some());
                let Some(operand) = operand else { continue };
                match operand.value().and_then(Value::global).map(|part| (part, is_open[part])) {
                    Some((part, None)) => stack.extend([(user, next), (part, 0)]),
                    found => {
                        cycles.note(user, found);
                        stack.push((user, next + 1));
                    }
                }
            }
        }
        cycles.add_derived(module);
        (!cycles.closing.is_empty()).then_some(cycles)
    }

    fn note(&mut self, user: Global, part: Option<(Global, Option<bool>)>) {
        let Some((part, is_open)) = part else { return };
        if is_open == Some(true) {
            self.closing.insert(part);
        }
        if is_open == Some(true) || self.leads_to_one.contains(part) {
            self.leads_to_one.insert(user);
        }
    }

    /// Adds to `closing` the addresses and numbers that are computed from what it holds. A constant
    /// comes after its parts.
    fn add_derived(&mut self, module: &Module) {
        for global in self.leads_to_one.iter() {
            let mut parts = module.globals.operands(global).iter().filter_map(|it| it.global());
            if module.globals.op(global) == Op::SpecConstantOp
                && parts.any(|it| self.closing.contains(it))
            {
                self.closing.insert(global);
            }
        }
    }
}

/// Takes out of one variable's initialiser what closes a cycle.
struct Cutter<'a> {
    module: &'a mut Module,
    cycles: &'a Cycles,
    layouts: &'a mut Layouts,
    patches: &'a mut Vec<Patch>,
    variable: Global,
}

impl Cutter<'_> {
    /// What stands for `constant` at `offset`. `is_closing` says that a composite around it closes a cycle.
    fn cut(&mut self, constant: Global, offset: u64, is_closing: bool) -> Result<Global> {
        let ty = self.module.globals.ty(constant);
        let Some(ty) = ty.filter(|_| self.cycles.leads_to_one.contains(constant)) else {
            return Ok(constant);
        };
        if self.module.globals.op(constant) == Op::ConstantComposite {
            let Instruction { op, mut operands, .. } = self.module.globals.get(constant);
            let (is_closing, before) =
                (is_closing || self.cycles.closing.contains(constant), self.patches.len());
            for (operand, index) in operands.iter_mut().zip(0..) {
                if let Some((part, at)) =
                    operand.global().zip(self.layouts.offset(self.module, ty, index))
                {
                    *operand = self.cut(part, offset + at, is_closing)?.into();
                }
            }
            limits::EXPANSION.check(self.module.globals.len())?;
            let is_same = self.patches.len() == before;
            return Ok(if is_same {
                constant
            } else {
                self.module.globals.push(op, Some(ty), &operands)
            });
        }
        if !is_closing && !self.cycles.closing.contains(constant) {
            return Ok(constant);
        }
        let is_number = self.module.is_int(ty);
        let number = if is_number { ty } else { self.module.size_type() };
        let mut blank = self.module.const_signed(number, -1).global().unwrap_or(constant);
        if !is_number {
            let operands = operands![Op::ConvertUToPtr.0, blank];
            blank = self.module.globals.push(Op::SpecConstantOp, Some(ty), &operands);
        }
        self.patches.push(Patch { variable: self.variable, offset, value: constant, blank });
        Ok(blank)
    }
}

/// The function that fills the places, unless a flag says that this has been done.
fn define_filler(module: &mut Module, patches: &[Patch], options: &ForwardOptions) -> Result<Func> {
    let (void, int, boolean) = (module.void_type(), module.int_type(32), module.bool_type());
    let (class, zero, one) =
        (StorageClass::CrossWorkgroup, module.const_u32(0), module.const_u32(1));
    let pointer = module.opaque_pointer(class, options);
    let flag =
        module.globals.push(Op::UntypedVariableKHR, Some(pointer), &operands![class.0, int, zero]);
    module.roots.push(flag);
    module.set_name(flag, "rspv.cycles_are_closed");
    let scope = module.const_u32(Scope::Device.0);
    let orders =
        [MemorySemantics::Acquire, MemorySemantics::Release, MemorySemantics::AcquireRelease];
    let [acquire, release, both] =
        orders.map(|it| module.const_u32((it | MemorySemantics::CrossWorkgroupMemory).0));
    let filler = module.add_function(void, &[]);
    module.set_name(filler, "rspv.close_cycles");
    module.edit(filler, |b| {
        let is_closed = b.emit(Op::AtomicLoad, int, &operands![flag, scope, acquire]);
        let is_closed = b.compare(Op::INotEqual, is_closed, zero)?;
        let (fill, done) = (b.new_block(), b.new_block());
        b.branch_if(is_closed, done, fill);
        b.start_block(fill);
        for &Patch { variable, offset, value, blank } in patches {
            let place = Opaque { b, options }.offset(variable.into(), offset)?;
            let result = b.module.tuple_type(&[b.type_of(value.into())?, boolean]);
            let operands: [Operand; 7] = operands![place, scope, both, acquire, value, blank, 0];
            b.emit(Llvm::CmpXchg, result, &operands);
        }
        b.effect(Op::AtomicStore, &operands![flag, scope, release, one]);
        b.branch(done);
        b.start_block(done);
        b.effect(Op::Return, &[]);
        Ok(filler)
    })
}
