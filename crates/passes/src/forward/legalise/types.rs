//! Replaces the integers, vectors and empty arrays that the target lacks, and the types that it
//! would lay out otherwise.
//!
//! Each of three stages first rewrites the instructions that look inside such a type, keeping the
//! old types, and then swaps the types everywhere at once.

mod arguments;
mod floats;
mod foreign;
mod integers;
mod limbs;
mod parts;
mod retype;
mod storage;
mod vectors;

use super::Consumer;
use foreign::Foreign;
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{Func, Function, Inst, Layouts, Module, Op, Result, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// In a kernel's memory, each such type becomes a valid one of the same size.
    Storage,
    /// A vector value becomes an array of its lanes.
    Vectors,
    /// An integer value becomes an array of limbs, lowest first, with its unused bits clear.
    Integers,
}

/// What stands in for a type. It is no array if it has one part, unless it stands for an array.
#[derive(Clone, Copy)]
enum Form {
    /// Its bits, in integers.
    Words { width: u32, count: u32 },
    /// This many of its elements.
    Elements(u32),
    /// Its elements, each with this many bytes after it.
    Spaced(u64),
}

/// Leaves only types that the target has.
pub fn replace(module: &mut Module, consumer: &Consumer<'_>) -> Result<()> {
    for stage in [Stage::Storage, Stage::Vectors, Stage::Integers] {
        let bools = (stage == Stage::Storage && !module.target.has_logical_pointers)
            .then(|| stored_bool(module))
            .flatten();
        let scheme = Scheme::new(module, consumer, stage, bools);
        if stage == Stage::Storage && !module.target.has_logical_pointers {
            scheme.foreign.refuse_misfits(module)?;
            let is_packed = |ty| !scheme.foreign.types.is_empty() && scheme.holders.contains(ty);
            foreign::state_alignments(module, is_packed);
            arguments::receive(module, &scheme)?;
        }
        if scheme.is_idle(module) {
            module.data_layout = None;
            continue;
        }
        for func in scheme.functions(module) {
            match stage {
                Stage::Storage => storage::split_accesses(module, func, &scheme)?,
                Stage::Vectors => parts::split(module, func, &scheme, vectors::visit)?,
                Stage::Integers => parts::split(module, func, &scheme, integers::visit)?,
            }
        }
        // Rewriting makes types too.
        retype::apply(module, &Scheme::new(module, consumer, stage, bools))?;
        module.data_layout = None;
    }
    Ok(())
}

/// What one stage does to the types of a module.
struct Scheme<'a> {
    stage: Stage,
    consumer: &'a Consumer<'a>,
    forms: SecondaryMap<Type, Option<Form>>,
    foreign: Foreign,
    /// The types with a form or a foreign layout, and the composites that hold one.
    holders: EntitySet<Type>,
    /// Those, and the types that mention one in any other way.
    affected: EntitySet<Type>,
}

impl<'a> Scheme<'a> {
    fn new(module: &Module, consumer: &'a Consumer<'a>, stage: Stage, bools: Option<Type>) -> Self {
        let (mut forms, mut layouts) = (SecondaryMap::new(), Layouts::default());
        let foreign = Foreign::find(module);
        let mut replaced = foreign.types.clone();
        replaced.extend(bools);
        for &ty in &replaced {
            if module.scalar_width(ty).is_some() || module.vector_len(ty).is_some() {
                forms[ty] = storage::form(module, ty, &mut layouts);
            } else if module.type_op(ty) == Op::TypeArray {
                let spare = module.member_type(ty, 0).map(|element| foreign.spare_bytes(element));
                forms[ty] = spare.filter(|&bytes| bytes > 0).map(Form::Spaced);
            }
        }
        for ty in module.globals.keys().map(Type) {
            if let Op::TypeInt | Op::TypeVector | Op::TypeArray = module.type_op(ty)
                && let Some(form) = form(module, consumer, stage, ty, &mut layouts)
            {
                forms[ty] = Some(form);
                replaced.push(ty);
            }
        }
        let holders = with_users(module, &replaced, |ty| module.member_type(ty, 0).is_some());
        replaced.extend(foreign.roomy.keys());
        let affected = with_users(module, &replaced, |ty| module.globals.ty(ty.0).is_none());
        Scheme { stage, consumer, forms, foreign, holders, affected }
    }

    /// Whether nothing changes. With typed pointers, a type that none points to is not in memory.
    fn is_idle(&self, module: &Module) -> bool {
        let sees_pointees =
            self.stage == Stage::Storage && module.has_typed_pointers(self.consumer.options);
        self.affected.iter().all(|ty| sees_pointees && self.holders.contains(ty))
    }

    fn replaces(&self, ty: Type) -> bool {
        self.forms[ty].is_some()
    }

    /// Whether the result or an operand of `inst` has a type for which `wanted` holds.
    fn involves(
        module: &Module,
        body: &Function,
        inst: Inst,
        wanted: impl Fn(Type) -> bool,
    ) -> bool {
        let operands = body.insts.operands(inst).iter();
        let types = operands
            .filter_map(|operand| operand.ty().or_else(|| body.type_of(module, operand.value()?)));
        types.chain(body.insts.ty(inst)).any(wanted)
    }

    /// The functions with code that this stage may have to change.
    fn functions(&self, module: &Module) -> Vec<Func> {
        let is_affected = |ty| self.affected.contains(ty);
        let changes = |body: &Function| {
            body.body().any(|inst| Self::involves(module, body, inst, is_affected))
        };
        module.functions.iter().filter(|(_, body)| changes(body)).map(|(&func, _)| func).collect()
    }
}

/// The boolean type, if one lies in memory that has a layout or in an argument. It has no size there.
fn stored_bool(module: &Module) -> Option<Type> {
    let boolean = Type(module.interned(Op::TypeBool, None, &[])?);
    let holders = with_users(module, &[boolean], |ty| module.member_type(ty, 0).is_some());
    let is_laid_out =
        |ty| module.pointee(ty).is_some_and(|it| it != boolean && holders.contains(it));
    let kernels = module.entry_points.iter().map(|entry| &module.functions[&entry.func]);
    let mut arguments =
        kernels.flat_map(|it| it.params.iter().filter_map(|&param| it.insts.ty(param)));
    let is_stored = arguments
        .any(|ty| ty != boolean && holders.contains(module.pointee(ty).unwrap_or(ty)))
        || module.globals.keys().map(Type).any(is_laid_out);
    is_stored.then_some(boolean)
}

fn form(
    module: &Module,
    consumer: &Consumer<'_>,
    stage: Stage,
    ty: Type,
    layouts: &mut Layouts,
) -> Option<Form> {
    let (lacks_int, lacks_vector) =
        (consumer.lacks_int(module, ty), consumer.lacks_vector(module, ty));
    match (stage, module.kind(ty)) {
        (Stage::Storage, _) if module.target.has_logical_pointers => None,
        (Stage::Storage | Stage::Vectors, TypeKind::Array { .. }) => {
            (module.member_count(ty) == Some(0)).then_some(Form::Elements(1))
        }
        (Stage::Storage, _) if lacks_int || lacks_vector || module.is_bool(ty) => {
            storage::form(module, ty, layouts)
        }
        (Stage::Vectors, TypeKind::Vector { len, .. }) if lacks_vector => Some(Form::Elements(len)),
        (Stage::Integers, TypeKind::Int { width: all, .. }) if lacks_int => {
            let widest = if consumer.computes_with(64) { 64 } else { 32 };
            let width = all
                .next_power_of_two()
                .clamp(if !module.target.has_all_integers { 32 } else { 8 }, widest);
            Some(Form::Words { width, count: all.div_ceil(width) })
        }
        _ => None,
    }
}

/// `types`, and each global that `follows` and is made from one of those, at any depth.
fn with_users(module: &Module, types: &[Type], follows: impl Fn(Type) -> bool) -> EntitySet<Type> {
    let mut found = EntitySet::new();
    if types.is_empty() {
        return found;
    }
    let mut users = SecondaryMap::<Type, Vec<Type>>::new();
    for user in module.globals.keys().map(Type).filter(|&ty| follows(ty)) {
        for used in module.globals.operands(user.0).iter().filter_map(|operand| operand.ty()) {
            users[used].push(user);
        }
    }
    let mut pending = types.to_vec();
    while let Some(ty) = pending.pop() {
        if found.insert(ty) {
            pending.append(&mut users[ty]);
        }
    }
    found
}
