//! Builtin variables on the way back to LLVM, where each load of one becomes a call.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Builder, BuiltIn, BuiltinFormat, Decoration, Function, Global, Inst, Layouts, LinkageType,
    Module, Op, OpExt, Operand, Result, ReverseOptions, Rewrite, StorageClass, TargetEnv, Type,
    Value, operands,
};
use rustc_hash::FxHashMap;

use super::variable_copies;
use super::work_items::{opencl_function, standard_name};
use crate::raise::Param::Unsigned;
use crate::raise::{Callee, Declarations, Form, Part, callee};

/// An address inside a builtin variable.
#[derive(Clone, Copy)]
struct Address {
    variable: Global,
    builtin: BuiltIn,
    /// The type of the whole variable.
    ty: Type,
    offset: u64,
    /// A lane that is only known at run time. The offset is then 0.
    lane: Option<Value>,
}

struct Reader<'a> {
    addresses: FxHashMap<Value, Address>,
    /// The constants among those.
    named: EntitySet<Global>,
    /// The instructions among those, and the loads of whole vectors. It spares most lookups.
    followed: EntitySet<Inst>,
    /// The loads of a whole vector that is only ever taken apart, so that only those lanes are read.
    taken_apart: FxHashMap<Inst, Address>,
    layouts: Layouts,
    env: TargetEnv,
    declarations: &'a mut Declarations,
}

/// Readdresses the builtin variables of a kernel module by calls, or gives them their standard names.
pub fn raise(
    module: &mut Module,
    options: &ReverseOptions,
    declarations: &mut Declarations,
) -> Result<()> {
    let variables: Vec<Address> =
        module.roots.iter().filter_map(|&global| whole_variable(module, global)).collect();
    if variables.is_empty() || module.target.is_hlsl() {
        return Ok(());
    }
    if (options.target_env, options.builtin_format) == (TargetEnv::SpvIr, BuiltinFormat::Global) {
        variables.into_iter().for_each(|inside| rename(module, inside));
        return Ok(());
    }
    let addresses = variables.into_iter().map(|inside| (inside.variable.into(), inside)).collect();
    let mut reader = Reader {
        addresses,
        named: EntitySet::new(),
        followed: EntitySet::new(),
        taken_apart: FxHashMap::default(),
        layouts: Layouts::default(),
        env: options.target_env,
        declarations,
    };
    reader.trace_constants(module);
    let constants = reader.addresses.clone();
    let mut has_copies = false;
    reader.named.extend(constants.keys().filter_map(|constant| constant.global()));
    for func in module.definitions() {
        let body = &module.functions[&func];
        match reader.trace(module, body) {
            Uses::None => continue,
            Uses::OnlyLoads => module.rewrite(func, |b, inst| {
                match reader.concerns(b.func.insts.operands(inst)) {
                    true => reader.replace_load(b, inst),
                    false => Ok(Rewrite::Keep),
                }
            })?,
            Uses::Other => {
                has_copies = true;
                module.edit(func, |b| reader.replace_by_copies(b))?;
            }
        }
        reader.addresses.clone_from(&constants);
    }
    if has_copies {
        variable_copies::make_inputs_private(module);
    }
    module.roots.retain(|&global| !constants.contains_key(&global.into()));
    for entry_point in &mut module.entry_points {
        entry_point.interface.retain(|&global| !constants.contains_key(&global.into()));
    }
    Ok(())
}

fn whole_variable(module: &Module, variable: Global) -> Option<Address> {
    let builtin = BuiltIn(module.globals.decoration_word(variable, Decoration::BuiltIn)?);
    let ty = module.variable(variable)?.contents?;
    builtin.info().map(|_| Address { variable, builtin, ty, offset: 0, lane: None })
}

fn rename(module: &mut Module, Address { variable, builtin, .. }: Address) {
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
                && let Some(inside) = self.derive(module, &Function::default(), Op(*op), operands)
            {
                self.addresses.insert(global.into(), inside);
            }
        }
    }

    #[inline]
    fn concerns(&self, operands: &[Operand]) -> bool {
        operands.iter().filter_map(|operand| operand.value()).any(|value| match value {
            Value::Global(global) => self.named.contains(global),
            Value::Inst(inst) => self.followed.contains(inst),
        })
    }

    /// Finds the address that each of the function's pointers into a builtin points to.
    fn trace(&mut self, module: &Module, body: &Function) -> Uses {
        let mut uses = Uses::None;
        self.taken_apart.clear();
        self.followed.clear();
        // A phi may come before the pointer that it takes, so phis are looked at last.
        let others = body.body().filter(|&inst| body.insts.op(inst) != Op::Phi);
        let phis = body.layout.iter().flat_map(|&block| body.phis(block)).copied();
        for inst in others.chain(phis) {
            let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
            if !self.concerns(operands) {
                continue;
            }
            if !op.is_debug_record()
                && !matches!(op, Op::CompositeExtract | Op::VectorExtractDynamic)
            {
                let used = operands.iter().filter_map(|it| it.inst());
                used.for_each(|it| _ = self.taken_apart.remove(&it));
            }
            let mut pointers = operands.iter().filter_map(|it| it.value());
            let Some(&inside) = pointers.find_map(|pointer| self.addresses.get(&pointer)) else {
                continue;
            };
            if let Some(derived) = self.derive(module, body, op, operands) {
                self.addresses.insert(inst.into(), derived);
                self.followed.insert(inst);
            } else if !(op.is_debug_record()
                || op == Op::Load && self.can_read(module, inside, body.insts.ty(inst)))
            {
                return Uses::Other;
            } else if body.insts.ty(inst) == Some(inside.ty) && dimensions(module, inside).is_some()
            {
                self.taken_apart.insert(inst, inside);
                self.followed.insert(inst);
            }
            uses = Uses::OnlyLoads;
        }
        uses
    }

    /// Where a cast or an access chain points, if its base is a known address.
    fn derive(
        &mut self,
        module: &Module,
        body: &Function,
        op: Op,
        operands: &[Operand],
    ) -> Option<Address> {
        let mut values = operands.iter().filter_map(|operand| operand.value());
        let base = values.next()?;
        let mut inside = *self.addresses.get(&base)?;
        if op.casts_pointer() || op == Op::CopyObject {
            return Some(inside);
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
                _ if inside.lane.is_some() => return None,
                Some(count) => {
                    inside.offset = count
                        .checked_mul(self.layouts.size(module, ty)?)?
                        .checked_add(inside.offset)?
                }
                None if inside.offset == 0 && ty == module.scalar_of(inside.ty) => {
                    inside.lane = Some(index)
                }
                None => return None,
            }
        }
        Some(inside)
    }

    /// Whether a `ty` at `inside` is one lane of the variable, or all of it.
    fn can_read(&mut self, module: &Module, inside: Address, ty: Option<Type>) -> bool {
        let bits = |ty| {
            Some(
                u64::from(module.scalar_width(ty)?) * u64::from(module.vector_len(ty).unwrap_or(1)),
            )
        };
        let (Some(read), Some(whole)) = (ty.and_then(bits), bits(inside.ty)) else {
            return false;
        };
        let start = inside.offset.saturating_mul(8);
        let is_lane = Some(read) == bits(module.scalar_of(inside.ty))
            && start.is_multiple_of(read)
            && start < whole;
        is_lane || read == whole && start == 0 && inside.lane.is_none()
    }

    fn replace_load(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let op = b.func.insts.op(inst);
        if let [Operand::Value(Value::Inst(vector)), lane] = *b.func.insts.operands(inst)
            && let Some(&inside) = self.taken_apart.get(&vector)
        {
            let index =
                lane.value().unwrap_or_else(|| b.module.const_u32(lane.word().unwrap_or(0)));
            return self.read_lane(b, inside, index).map(Rewrite::Replace);
        }
        let operands = b.func.insts.operands(inst).iter();
        let Some(&inside) = operands
            .filter_map(|operand| operand.value())
            .find_map(|value| self.addresses.get(&value))
        else {
            return Ok(Rewrite::Keep);
        };
        if op != Op::Load || self.taken_apart.contains_key(&inst) {
            return Ok(Rewrite::Remove);
        }
        let (ty, lane) = (b.type_of(inst.into())?, b.module.scalar_of(inside.ty));
        let value = match self.layouts.size(b.module, lane) {
            Some(size) if lane != inside.ty && Some(size) == self.layouts.size(b.module, ty) => {
                let index = inside
                    .lane
                    .unwrap_or_else(|| b.module.const_u32((inside.offset / size) as u32));
                self.read_lane(b, inside, index)?
            }
            _ => self.read_whole(b, inside)?,
        };
        b.convert(Op::Bitcast, ty, value).map(Rewrite::Replace)
    }

    /// Gives the function its own copy of each builtin that it uses, so that any use works.
    fn replace_by_copies(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let operands = b.func.body().flat_map(|inst| b.func.insts.operands(inst));
        let mut used: Vec<Value> =
            operands.filter_map(|operand| Some(operand.global()?.into())).collect();
        used.retain(|value| self.addresses.contains_key(value));
        used.sort();
        used.dedup();
        let mut copies = FxHashMap::default();
        b.rewrite(|b, inst| {
            if !b.func.insts.op(inst).is_variable() {
                for pointer in used.drain(..) {
                    copies.insert(pointer, self.copy(b, pointer)?);
                }
            }
            Ok(Rewrite::Keep)
        })?;
        b.func.substitute(|value| copies.get(&value).copied().unwrap_or(value));
        variable_copies::make_private(b, copies.into_values().collect())
    }

    /// What stands for the constant `pointer`: the same address in a new local variable.
    fn copy(&mut self, b: &mut Builder<'_>, pointer: Value) -> Result<Value> {
        let inside = self.addresses[&pointer];
        let (value, variable) = (self.read_whole(b, inside)?, b.variable(inside.ty));
        b.effect(Op::Store, &operands![variable, value]);
        let (byte, local) =
            (b.module.int_type(8), b.module.untyped_pointer_type(StorageClass::Function));
        let offset = b.module.const_u32(inside.offset as u32);
        let address =
            b.emit(Op::UntypedPtrAccessChainKHR, local, &operands![byte, variable, offset]);
        let ty = b.type_of(pointer)?;
        let is_generic = b.module.storage_class(ty) == Some(StorageClass::Generic);
        let cast = if is_generic { Op::PtrCastToGeneric } else { Op::Bitcast };
        Ok(b.emit(cast, ty, &operands![address]))
    }

    fn read_whole(&mut self, b: &mut Builder<'_>, inside: Address) -> Result<Value> {
        let Some(lanes) = dimensions(b.module, inside) else {
            return self.call(b, inside.builtin, inside.ty, None);
        };
        let mut vector = b.module.poison(inside.ty);
        for index in 0..lanes {
            let dimension = b.module.const_u32(index);
            let lane = self.read_lane(b, inside, dimension)?;
            vector = b.emit(Op::CompositeInsert, inside.ty, &operands![lane, vector, index]);
        }
        Ok(vector)
    }

    fn read_lane(&mut self, b: &mut Builder<'_>, inside: Address, index: Value) -> Result<Value> {
        let (lane, int) = (b.module.scalar_of(inside.ty), b.module.int_type(32));
        if dimensions(b.module, inside).is_some() {
            let dimension = b.convert(Op::UConvert, int, index)?;
            return self.call(b, inside.builtin, lane, Some(dimension));
        }
        let vector = self.call(b, inside.builtin, inside.ty, None)?;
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
            Some((name, _)) => callee![name].spelled(&[Unsigned]),
            None => Callee::new(&standard_name(builtin).map(Part::Text)).form(Form::Spirv),
        };
        Ok(self.declarations.call(b, callee, (Op::Load, ty), None, dimension.as_slice())?.into())
    }
}

/// How many lanes a builtin has that is read one dimension at a time.
fn dimensions(module: &Module, inside: Address) -> Option<u32> {
    module.vector_len(inside.ty).filter(|_| {
        opencl_function(inside.builtin).is_none_or(|(_, has_dimensions)| has_dimensions)
    })
}
