//! What each stage needs and forbids: execution modes, flat inputs, derivatives and discards.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    BuiltIn, Decoration, Error, ExecutionMode, ExecutionModel, ForwardOptions, Func, Global, Mode,
    Module, Op, Operand, Operands, Ops, Result, Scope, Site, StorageClass, Type, TypeKind,
};

/// Where an instruction is.
type CodeSite = (Func, Site);

/// What the functions that an entry point reaches do.
#[derive(Default)]
struct Uses {
    variables: Vec<Global>,
    derivative: Option<CodeSite>,
    discard: Option<CodeSite>,
    /// A barrier for the whole group, or its shared memory.
    group: Option<CodeSite>,
    import: Option<(Global, CodeSite)>,
}

impl Uses {
    fn of(module: &Module, entry: Func) -> Uses {
        let (mut uses, mut seen, mut pending) =
            (Uses::default(), EntitySet::<Global>::new(), vec![entry]);
        while let Some((func, body)) =
            pending.pop().and_then(|func| Some((func, module.functions.get(&func)?)))
        {
            for inst in body.body() {
                let (here, operands) = ((func, body.sites[inst]), body.insts.operands(inst));
                uses.note_instruction(module, body.insts.op(inst), operands, here);
                let globals = operands.iter().filter_map(|operand| operand.global());
                for global in globals.filter(|&global| seen.insert(global)) {
                    pending.extend(uses.note_global(module, global, here));
                }
            }
        }
        uses
    }

    fn note_instruction(&mut self, module: &Module, op: Op, operands: &[Operand], here: CodeSite) {
        let noted = match op {
            Op::DemoteToHelperInvocation | Op::Kill | Op::TerminateInvocation => &mut self.discard,
            Op::ControlBarrier | Op::MemoryBarrier if is_group_wide(module, operands) => {
                &mut self.group
            }
            Op::ImageSampleImplicitLod | Op::ImageSampleDrefImplicitLod | Op::ImageQueryLod => {
                &mut self.derivative
            }
            _ if Ops::DERIVATIVES.has(op) => &mut self.derivative,
            _ => return,
        };
        *noted = Some(here);
    }

    /// Gives the function to look into next, if `global` is one with a body.
    fn note_global(&mut self, module: &Module, global: Global, here: CodeSite) -> Option<Func> {
        match (module.functions.get(&Func(global)), module.globals.op(global)) {
            (Some(callee), _) if callee.is_declaration() => self.import = Some((global, here)),
            (Some(_), _) => return Some(Func(global)),
            (_, Op::Variable) if class_of(module, global) == Some(StorageClass::Workgroup) => {
                self.group = Some(here);
            }
            (_, Op::Variable) => self.variables.push(global),
            _ => {}
        }
        None
    }
}

/// The variables, other than shared ones, that `func` and its callees use.
pub fn variables_of(module: &Module, func: Func) -> Vec<Global> {
    Uses::of(module, func).variables
}

fn is_group_wide(module: &Module, barrier: &[Operand]) -> bool {
    barrier.value(0).is_ok_and(|scope| module.int_value(scope) == Some(Scope::Workgroup.0.into()))
}

fn class_of(module: &Module, variable: Global) -> Option<StorageClass> {
    module.storage_class(module.globals.ty(variable)?)
}

fn refuse(module: &Module, found: Option<CodeSite>, message: &str) -> Result<()> {
    found.map_or(Ok(()), |(func, site)| {
        Err(Error::unsupported(message).at(|| module.position(func, site)))
    })
}

/// The execution modes of one entry point, as indices into those of the module.
struct Modes {
    func: Func,
    indices: Vec<usize>,
}

impl Modes {
    fn find<'m>(&self, module: &'m Module, kind: ExecutionMode) -> Option<&'m Mode> {
        let mut own = self.indices.iter().map(|&index| &module.modes[index]);
        own.find(|mode| mode.kind == kind)
    }

    fn add(&mut self, module: &mut Module, kind: ExecutionMode) {
        if self.find(module, kind).is_none() {
            self.indices.push(module.modes.len());
            module.modes.push(Mode { func: self.func, kind, operands: Default::default() });
        }
    }
}

pub fn complete(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    let has_exports = super::prepare::has_exports(module);
    let mut stated = rspv_ir::entity::SecondaryMap::<Func, Vec<usize>>::new();
    for (index, mode) in module.modes.iter().enumerate() {
        stated[mode.func].push(index);
    }
    for index in 0..module.entry_points.len() {
        let (func, model) = (module.entry_points[index].func, module.entry_points[index].model);
        let uses = Uses::of(module, func);
        if let Some((callee, place)) = uses.import.filter(|_| !has_exports) {
            let name = module.name_of(callee).unwrap_or_default();
            let message = format!("A shader cannot call {name}, which has no definition.");
            refuse(module, Some(place), &message)?;
        }
        if model != ExecutionModel::Fragment {
            refuse(module, uses.discard, "Only a pixel shader can discard.")?;
        }
        if matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment) {
            super::varyings::check_locations(module, &uses.variables)?;
            refuse(
                module,
                uses.group,
                "Vertex and pixel shaders have no group to wait for or share memory with.",
            )?;
        }
        let indices = std::mem::take(&mut stated[func]);
        let modes = &mut Modes { func, indices };
        match model {
            ExecutionModel::Fragment => complete_fragment(module, modes, &uses),
            _ if uses.derivative.is_some() => group_for_derivatives(module, modes, &uses)?,
            _ => {}
        }
    }
    if module.entry_points.len() == 1 {
        // The next stage may read an output that this one never writes.
        let outputs = module
            .roots
            .iter()
            .copied()
            .filter(|&root| class_of(module, root) == Some(StorageClass::Output));
        let outputs: Vec<_> = outputs.collect();
        module.entry_points[0].interface.extend(outputs);
    }
    Ok(())
}

fn complete_fragment(module: &mut Module, modes: &mut Modes, uses: &Uses) {
    modes.add(module, ExecutionMode::OriginUpperLeft);
    for &variable in &uses.variables {
        let globals = &module.globals;
        if globals.decoration_word(variable, Decoration::BuiltIn) == Some(BuiltIn::FragDepth.0) {
            modes.add(module, ExecutionMode::DepthReplacing);
        } else if class_of(module, variable) == Some(StorageClass::Input)
            && globals.decoration(variable, Decoration::Flat).is_none()
            && globals
                .ty(variable)
                .and_then(|ty| module.pointee(ty))
                .is_some_and(|ty| is_discrete(module, ty))
        {
            module.globals.decorate(variable, Decoration::Flat, &[]);
        }
    }
}

/// Whether `ty` cannot be interpolated. The members of a struct say so for themselves.
fn is_discrete(module: &Module, mut ty: Type) -> bool {
    while let TypeKind::Array { element, .. } = module.kind(ty) {
        ty = element;
    }
    module.is_int(ty) || module.scalar_width(ty) == Some(64)
}

/// HLSL takes derivatives over four neighbours in a row, or over squares if the group has rows.
fn group_for_derivatives(module: &mut Module, modes: &mut Modes, uses: &Uses) -> Result<()> {
    const MODES: [ExecutionMode; 2] =
        [ExecutionMode::DerivativeGroupLinearKHR, ExecutionMode::DerivativeGroupQuadsKHR];
    if MODES.iter().any(|&kind| modes.find(module, kind).is_some()) {
        return Ok(());
    }
    let size = modes.find(module, ExecutionMode::LocalSize);
    match size.map(|mode| [0, 1, 2].map(|axis| mode.operands.word(axis).unwrap_or(1))) {
        Some([x, 1, 1]) if x % 4 == 0 => modes.add(module, MODES[0]),
        Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => modes.add(module, MODES[1]),
        _ => refuse(
            module,
            uses.derivative,
            "Derivatives, and sampling without a level, need a pixel shader or a group that is made of quads.",
        )?,
    }
    Ok(())
}
