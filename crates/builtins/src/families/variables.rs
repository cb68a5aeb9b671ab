//! Builtin variables on the way back to LLVM, where each load of one becomes a call.

use rspv_ir::{
    Builder, BuiltIn, BuiltinFormat, Decoration, Function, Global, Inst, Layouts, LinkageType,
    Module, Op, OpExt, Operand, Result, ReverseOptions, Rewrite, StorageClass, TargetEnv, Type,
    Value, operands,
};
use rustc_hash::FxHashMap;

use super::variable_copies;
use super::work_items::{opencl_function, standard_name};
use crate::raise::{Callee, Declarations, Form, Part, callee};

/// An address inside a builtin variable.
#[derive(Clone, Copy)]
struct Place {
    variable: Global,
    builtin: BuiltIn,
    /// The type of the whole variable.
    ty: Type,
    offset: u64,
    /// A lane that is only known at run time. The offset is then 0.
    lane: Option<Value>,
}

struct Reader<'a> {
    places: FxHashMap<Value, Place>,
    layouts: Layouts,
    env: TargetEnv,
    declarations: &'a mut Declarations,
}

/// Replaces the builtin variables of a kernel module by calls, or gives them their standard names.
pub fn raise(
    module: &mut Module,
    options: &ReverseOptions,
    declarations: &mut Declarations,
) -> Result<()> {
    let variables: Vec<Place> =
        module.roots.iter().filter_map(|&global| whole_variable(module, global)).collect();
    if variables.is_empty() || module.is_shader() {
        return Ok(());
    }
    if (options.target_env, options.builtin_format) == (TargetEnv::SpvIr, BuiltinFormat::Global) {
        variables.into_iter().for_each(|place| rename(module, place));
        return Ok(());
    }
    let places = variables.into_iter().map(|place| (place.variable.into(), place)).collect();
    let mut reader =
        Reader { places, layouts: Layouts::default(), env: options.target_env, declarations };
    reader.trace_constants(module);
    let global_places = reader.places.clone();
    let mut has_copies = false;
    for func in module.definitions() {
        match reader.trace(module, &module.functions[&func]) {
            Uses::None => continue,
            Uses::OnlyLoads => module.rewrite(func, |b, inst| reader.replace_load(b, inst))?,
            Uses::Other => {
                has_copies = true;
                module.edit(func, |b| reader.replace_by_copies(b))?;
            }
        }
        reader.places.clone_from(&global_places);
    }
    if has_copies {
        variable_copies::make_inputs_private(module);
    }
    module.roots.retain(|&global| !global_places.contains_key(&global.into()));
    for entry_point in &mut module.entry_points {
        entry_point.interface.retain(|&global| !global_places.contains_key(&global.into()));
    }
    Ok(())
}

fn whole_variable(module: &Module, variable: Global) -> Option<Place> {
    let builtin = BuiltIn(module.globals.decoration_word(variable, Decoration::BuiltIn)?);
    let ty = match module.globals.op(variable) {
        Op::Variable => module.pointee(module.globals.ty(variable)?)?,
        Op::UntypedVariableKHR => module.globals.operands(variable).get(1)?.ty()?,
        _ => return None,
    };
    builtin.info().map(|_| Place { variable, builtin, ty, offset: 0, lane: None })
}

fn rename(module: &mut Module, Place { variable, builtin, .. }: Place) {
    module
        .globals
        .retain_decorations(variable, |decor| decor.kind != Decoration::LinkageAttributes);
    module.set_linkage(variable, &standard_name(builtin).concat(), LinkageType::Import);
}

/// What a function does with the addresses of builtin variables.
enum Uses {
    None,
    OnlyLoads,
    Other,
}

impl Reader<'_> {
    fn trace_constants(&mut self, module: &Module) {
        for global in
            module.globals.keys().filter(|&global| module.globals.op(global) == Op::SpecConstantOp)
        {
            if let [Operand::Word(op), operands @ ..] = module.globals.operands(global)
                && let Some(place) = self.derive(module, &Function::default(), Op(*op), operands)
            {
                self.places.insert(global.into(), place);
            }
        }
    }

    /// Finds the place that each of the function's pointers into a builtin points to.
    fn trace(&mut self, module: &Module, body: &Function) -> Uses {
        let mut uses = Uses::None;
        // A phi may come before the pointer that it takes, so phis are looked at last.
        let is_phi = |inst: &Inst| body.insts.op(*inst) == Op::Phi;
        for inst in body.body().filter(|inst| !is_phi(inst)).chain(body.body().filter(is_phi)) {
            let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
            let is_pointer = |&value: &Value| {
                body.type_of(module, value).is_some_and(|ty| module.storage_class(ty).is_some())
            };
            let mut pointers =
                operands.iter().filter_map(|operand| operand.value()).filter(is_pointer);
            let Some(&place) = pointers.find_map(|pointer| self.places.get(&pointer)) else {
                continue;
            };
            if let Some(derived) = self.derive(module, body, op, operands) {
                self.places.insert(inst.into(), derived);
            } else if !(op.is_debug_record()
                || op == Op::Load && self.can_read(module, place, body.insts.ty(inst)))
            {
                return Uses::Other;
            }
            uses = Uses::OnlyLoads;
        }
        uses
    }

    /// Where a cast or an access chain points, if its base is a known place.
    fn derive(
        &mut self,
        module: &Module,
        body: &Function,
        op: Op,
        operands: &[Operand],
    ) -> Option<Place> {
        let mut values = operands.iter().filter_map(|operand| operand.value());
        let base = values.next()?;
        let mut place = *self.places.get(&base)?;
        if matches!(op, Op::Bitcast | Op::CopyObject | Op::PtrCastToGeneric | Op::GenericCastToPtr)
        {
            return Some(place);
        } else if !op.is_access_chain() {
            return None;
        }
        let mut ty =
            operands.first()?.ty().or_else(|| module.pointee(body.type_of(module, base)?))?;
        for (position, index) in values.enumerate() {
            if position > 0 || !op.steps_over_base() {
                ty = module.member_type(ty, 0).filter(|_| module.type_op(ty) != Op::TypeStruct)?;
            }
            match module.int_value(index) {
                Some(0) => {}
                _ if place.lane.is_some() => return None,
                Some(count) => {
                    place.offset = count
                        .checked_mul(self.layouts.size(module, ty)?)?
                        .checked_add(place.offset)?
                }
                None if place.offset == 0 && ty == module.scalar_of(place.ty) => {
                    place.lane = Some(index)
                }
                None => return None,
            }
        }
        Some(place)
    }

    /// Whether a `ty` at `place` is one lane of the variable, or all of it.
    fn can_read(&mut self, module: &Module, place: Place, ty: Option<Type>) -> bool {
        let bits = |ty| {
            Some(
                u64::from(module.scalar_width(ty)?) * u64::from(module.vector_len(ty).unwrap_or(1)),
            )
        };
        let (Some(read), Some(whole)) = (ty.and_then(bits), bits(place.ty)) else {
            return false;
        };
        let start = place.offset.saturating_mul(8);
        let is_lane = Some(read) == bits(module.scalar_of(place.ty))
            && start.is_multiple_of(read)
            && start < whole;
        is_lane || read == whole && start == 0 && place.lane.is_none()
    }

    fn replace_load(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let op = b.func.insts.op(inst);
        let operands = b.func.insts.operands(inst).iter();
        let Some(&place) = operands
            .filter_map(|operand| operand.value())
            .find_map(|value| self.places.get(&value))
        else {
            return Ok(Rewrite::Keep);
        };
        if op != Op::Load {
            return Ok(Rewrite::Remove);
        }
        let (ty, lane) = (b.type_of(inst.into())?, b.module.scalar_of(place.ty));
        let value = match self.layouts.size(b.module, lane) {
            Some(size) if lane != place.ty && Some(size) == self.layouts.size(b.module, ty) => {
                let index =
                    place.lane.unwrap_or_else(|| b.module.const_u32((place.offset / size) as u32));
                self.read_lane(b, place, index)?
            }
            _ => self.read_whole(b, place)?,
        };
        b.convert(Op::Bitcast, ty, value).map(Rewrite::Replace)
    }

    /// Gives the function its own copy of each builtin that it uses, so that any use works.
    fn replace_by_copies(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let operands = b.func.body().flat_map(|inst| b.func.insts.operands(inst));
        let mut used: Vec<Value> =
            operands.filter_map(|operand| Some(operand.global()?.into())).collect();
        used.retain(|value| self.places.contains_key(value));
        used.sort();
        used.dedup();
        let mut copies = FxHashMap::default();
        b.rewrite(|b, inst| {
            if !matches!(b.func.insts.op(inst), Op::Variable | Op::UntypedVariableKHR) {
                for pointer in used.drain(..) {
                    copies.insert(pointer, self.copy(b, pointer)?);
                }
            }
            Ok(Rewrite::Keep)
        })?;
        b.func.substitute(|value| copies.get(&value).copied().unwrap_or(value));
        variable_copies::make_private(b, copies.into_values().collect())
    }

    /// What stands for the constant `pointer`: the same place in a new local variable.
    fn copy(&mut self, b: &mut Builder<'_>, pointer: Value) -> Result<Value> {
        let place = self.places[&pointer];
        let (value, variable) = (self.read_whole(b, place)?, b.variable(place.ty));
        b.effect(Op::Store, &operands![variable, value]);
        let (byte, local) =
            (b.module.int_type(8), b.module.untyped_pointer_type(StorageClass::Function));
        let offset = b.module.const_u32(place.offset as u32);
        let address =
            b.emit(Op::UntypedPtrAccessChainKHR, local, &operands![byte, variable, offset]);
        let ty = b.type_of(pointer)?;
        let is_generic = b.module.storage_class(ty) == Some(StorageClass::Generic);
        let cast = if is_generic { Op::PtrCastToGeneric } else { Op::Bitcast };
        Ok(b.emit(cast, ty, &operands![address]))
    }

    fn read_whole(&mut self, b: &mut Builder<'_>, place: Place) -> Result<Value> {
        let Some(lanes) = dimensions(b.module, place) else {
            return self.call(b, place.builtin, place.ty, None);
        };
        let mut vector = b.module.poison(place.ty);
        for index in 0..lanes {
            let dimension = b.module.const_u32(index);
            let lane = self.read_lane(b, place, dimension)?;
            vector = b.emit(Op::CompositeInsert, place.ty, &operands![lane, vector, index]);
        }
        Ok(vector)
    }

    fn read_lane(&mut self, b: &mut Builder<'_>, place: Place, index: Value) -> Result<Value> {
        let (lane, int) = (b.module.scalar_of(place.ty), b.module.int_type(32));
        if dimensions(b.module, place).is_some() {
            let dimension = b.convert(Op::UConvert, int, index)?;
            return self.call(b, place.builtin, lane, Some(dimension));
        }
        let vector = self.call(b, place.builtin, place.ty, None)?;
        Ok(b.emit(Op::VectorExtractDynamic, lane, &operands![vector, index]))
    }

    fn call(
        &mut self,
        b: &mut Builder<'_>,
        builtin: BuiltIn,
        ty: Type,
        dimension: Option<Value>,
    ) -> Result<Value> {
        let callee = match opencl_function(builtin).filter(|_| self.env != TargetEnv::SpvIr) {
            Some((name, _)) => callee![name].spelled("u"),
            None => Callee::new(&standard_name(builtin).map(Part::Text)).form(Form::Spirv),
        };
        Ok(self.declarations.call(b, callee, (Op::Load, ty), None, dimension.as_slice())?.into())
    }
}

/// How many lanes a builtin has that is read one dimension at a time.
fn dimensions(module: &Module, place: Place) -> Option<u32> {
    module
        .vector_len(place.ty)
        .filter(|_| opencl_function(place.builtin).is_none_or(|(_, has_dimensions)| has_dimensions))
}
