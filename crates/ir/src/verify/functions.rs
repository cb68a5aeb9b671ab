//! The shape of functions: signatures, blocks, phis and the dominance of definitions.

use super::Subject;
use crate::{
    Block, Cfg, Dominators, Error, Func, Function, Inst, Module, Op, OpExt, Operand, Operands,
    Result, Site, Stage, StorageClass, Type, TypeKind, Value,
};
use cranelift_entity::EntityRef;

/// Where an instruction stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Nowhere,
    Parameter,
    /// In this block, at this index.
    At(Block, u32),
}

/// Side tables that one function after another reuses.
#[derive(Default)]
pub struct Verifier {
    places: Vec<Standing>,
    in_layout: Vec<bool>,
    /// For each block, the last phi that had it as a parent.
    parent_of: Vec<Option<Inst>>,
    cfg: Cfg,
    dominators: Dominators,
}

impl Verifier {
    pub fn verify(
        &mut self,
        module: &Module,
        stage: Stage,
        func: Func,
        body: &Function,
    ) -> Result<()> {
        let at_function = |error: Error| error.at(|| module.position(func, Site::default()));
        let result = signature(module, stage, func, body).map_err(at_function)?;
        if body.is_declaration() {
            return Ok(());
        }
        self.place_all(body).map_err(at_function)?;
        self.cfg = Cfg::new(body);
        self.dominators = Dominators::new(&self.cfg);
        for &block in &body.layout {
            let mut previous = None;
            for (index, &inst) in body.blocks[block].insts.iter().enumerate() {
                let (op, ty, operands) =
                    (body.insts.op(inst), body.insts.ty(inst), body.insts.operands(inst));
                if op.is_debug_record() {
                    continue;
                }
                let Some(subject) =
                    (Subject { module, stage, body, op, ty, operands }).without_shader_forms()
                else {
                    continue;
                };
                let mut check = || {
                    subject.verify()?;
                    subject.require(
                        stage != Stage::ReadyForLlvm || crate::has_llvm_form(op),
                        "LLVM has no form for it",
                    )?;
                    position(&subject, block, index, previous, result)?;
                    if op == Op::Phi {
                        self.phi(&subject, inst, block)
                    } else {
                        self.uses(&subject, block, index as u32)
                    }
                };
                check().map_err(|error| error.at(|| module.position(func, body.sites[inst])))?;
                previous = Some(op);
            }
        }
        Ok(())
    }

    fn place_all(&mut self, body: &Function) -> Result<()> {
        reset(&mut self.places, body.insts.len(), Standing::Nowhere);
        reset(&mut self.in_layout, body.blocks.len(), false);
        reset(&mut self.parent_of, body.blocks.len(), None);
        body.params.iter().for_each(|param| self.places[param.index()] = Standing::Parameter);
        for &block in &body.layout {
            if std::mem::replace(&mut self.in_layout[block.index()], true) {
                return Err(Error::invalid("a block stands twice in its function"));
            }
            if body.terminator(block).is_none() {
                return Err(Error::invalid("a block does not end with a terminator"));
            }
            for (index, inst) in (0..).zip(&body.blocks[block].insts) {
                if std::mem::replace(&mut self.places[inst.index()], Standing::At(block, index))
                    != Standing::Nowhere
                {
                    return Err(Error::invalid("an instruction stands twice in its function"));
                }
            }
        }
        Ok(())
    }

    /// Whether `value` is defined on every path to instruction `index` of `block`.
    #[inline]
    fn reaches(&self, value: Inst, block: Block, index: u32) -> bool {
        match self.places.get(value.index()) {
            None | Some(Standing::Nowhere) => false,
            Some(Standing::Parameter) => true,
            Some(&Standing::At(home, at)) if home == block => at < index,
            Some(&Standing::At(home, _)) => {
                self.dominators.dominates(home, block) || !self.cfg.is_reachable(block)
            }
        }
    }

    #[inline]
    fn uses(&self, subject: &Subject<'_>, block: Block, index: u32) -> Result<()> {
        for &operand in subject.operands {
            match operand {
                // A loop's hints may name an access in the loop.
                Operand::Value(Value::Inst(used)) if subject.op.controls_loop() => {
                    subject.require(
                        self.places[used.index()] != Standing::Nowhere,
                        "it names a value that was removed",
                    )?;
                }
                Operand::Value(Value::Inst(used)) => {
                    subject.require(
                        self.reaches(used, block, index)
                            || subject.has_llvm_forms() && !self.cfg.is_reachable(block),
                        "it uses a value that is not defined on every path to it",
                    )?;
                }
                Operand::Block(target) => {
                    let is_target =
                        self.in_layout[target.index()] && Some(target) != subject.body.entry();
                    subject.require(
                        is_target,
                        "it names the entry block, or one that is not in the function",
                    )?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn phi(&mut self, subject: &Subject<'_>, phi: Inst, block: Block) -> Result<()> {
        let mut reachable_parents = 0;
        for pair in subject.operands.chunks(2) {
            let parent = pair.block(1)?;
            subject.require(self.in_layout[parent.index()], "a parent is not in the function")?;
            let is_defined =
                pair[0].inst().is_none_or(|value| self.reaches(value, parent, u32::MAX));
            subject.require(is_defined, "a value is not defined on every path to its parent")?;
            let is_repeat = self.parent_of[parent.index()].replace(phi) == Some(phi);
            subject.require(!is_repeat || subject.stage != Stage::Legal, "a parent is repeated")?;
            reachable_parents += usize::from(!is_repeat && self.cfg.is_reachable(parent));
        }
        let predecessors = self.cfg.predecessors(block);
        let has_all = predecessors.iter().all(|parent| self.parent_of[parent.index()] == Some(phi));
        subject.require(
            has_all && reachable_parents == predecessors.len(),
            "its parents are not its block's predecessors",
        )
    }
}

fn reset<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}

/// Checks a function's header and parameters against its type, and gives its return type.
fn signature(module: &Module, stage: Stage, func: Func, body: &Function) -> Result<Type> {
    let Some(TypeKind::Function { result, params }) =
        module.signature(func).map(|ty| module.kind(ty))
    else {
        return Err(Error::invalid("a function's type is not a function type"));
    };
    let header = Subject {
        module,
        stage,
        body,
        op: Op::Function,
        ty: module.globals.ty(func.0),
        operands: &[],
    };
    header.require(header.fits(header.result()?, result), "its result is not that of its type")?;
    let agrees = |(&param, wanted): (&Inst, &Operand)| {
        body.insts
            .ty(param)
            .zip(wanted.ty())
            .is_some_and(|(found, wanted)| header.fits(found, wanted))
    };
    let all_agree = body.params.len() == params.len() && body.params.iter().zip(params).all(agrees);
    header.require(all_agree, "its parameters are not those of its type")?;
    Ok(result)
}

/// Checks that an instruction may be number `index` of `block`, after `previous`, in a function
/// that returns `result`.
#[inline]
fn position(
    subject: &Subject<'_>,
    block: Block,
    index: usize,
    previous: Option<Op>,
    result: Type,
) -> Result<()> {
    let (module, body) = (subject.module, subject.body);
    let to_end = body.blocks[block].insts.len() - index;
    subject.require(
        to_end == 1 || !subject.op.is_terminator(),
        "it stands before the end of its block",
    )?;
    match subject.op {
        Op::Phi => subject.require(
            previous.is_none_or(|op| op == Op::Phi),
            "it follows an instruction that is no phi",
        ),
        Op::Variable | Op::UntypedVariableKHR => {
            subject.require(
                subject.operands.word(0)? == StorageClass::Function.0,
                "its storage class is not Function",
            )?;
            let follows_variables = previous.is_none_or(|op| op.is_variable());
            let is_first = follows_variables && body.entry() == Some(block);
            subject.require(
                is_first || subject.stage != Stage::Legal,
                "it is not at the start of its function",
            )
        }
        Op::Return => {
            subject.require(module.type_op(result) == Op::TypeVoid, "the function returns a value")
        }
        Op::ReturnValue => subject.expect(0, result),
        _ => subject.labels(),
    }
}
