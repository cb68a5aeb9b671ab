//! Module-level variables, and the blocks of builtins that become several.

use rspv_ir::{
    BuiltIn, Decor, Decoration, Error, FunctionParameterAttribute, Global, LinkageType, Llvm,
    Module, Op, OpExt, Operand, OperandList, Result, Shader, StorageClass, Type, TypeKind, Value,
    operands,
};
use rustc_hash::FxHashMap;

use super::Raiser;
use super::descriptors::Descriptor;
use super::layout::{Fit, Packing};
use super::places::{At, SpirvPlace};
use super::types::{innermost, is_elastic, members, needs_specialising};

#[derive(Default)]
pub struct Variables {
    pub places: FxHashMap<Global, SpirvPlace>,
    /// Initialisers that are no LLVM constants.
    pub late_initialisers: Vec<(SpirvPlace, Value)>,
    pub descriptors: FxHashMap<Global, Descriptor>,
    builtins: FxHashMap<(Global, u32), SpirvPlace>,
    /// The one variable that all blocks of shared memory overlap in.
    pub shared_blocks: Option<Global>,
    /// How many symbols have asked for each name.
    names: FxHashMap<String, u32>,
}

/// The type and initialiser of a typed or untyped variable.
pub fn contents(
    module: &Module,
    ty: Option<Type>,
    operands: &[Operand],
) -> Result<(Type, Option<Value>)> {
    let declared = ty.and_then(|ty| module.pointee(ty)).or(operands.get(1).and_then(|ty| ty.ty()));
    Ok((
        declared.ok_or_else(|| Error::invalid("a variable has no type"))?,
        operands.last().and_then(|last| last.value()),
    ))
}

/// A variable of the LLVM type `ty`. Without an initialiser it is defined outside the module,
/// unless it is private.
pub fn add_variable(
    module: &mut Module,
    class: StorageClass,
    ty: Type,
    initialiser: Option<Value>,
) -> Global {
    let mut operands = OperandList::from_slice(&operands![class.0, ty]);
    operands.extend(initialiser.map(Operand::Value));
    let pointer = module.untyped_pointer_type(class);
    let variable = module.globals.push(Op::UntypedVariableKHR, Some(pointer), &operands);
    module.roots.push(variable);
    variable
}

impl Variables {
    /// Keeps the name of an exported or imported function from going to a variable.
    pub fn reserve(&mut self, name: &str) {
        self.names.insert(name.to_owned(), 1);
    }

    /// Gives a variable that has its name and decorations its linkage, and says how it is reached.
    fn settle(
        &mut self,
        module: &mut Module,
        variable: Global,
        class: StorageClass,
        place: SpirvPlace,
    ) -> At {
        let is_builtin = has(module, variable, Decoration::BuiltIn);
        if matches!(class, StorageClass::Input | StorageClass::Output)
            && !place.packing.explicit
            && (!is_builtin || module.type_op(place.ty) == Op::TypeMatrix)
        {
            note_interface_type(module, variable, innermost(module, place.ty));
        }
        if matches!(class, StorageClass::Input | StorageClass::PushConstant) && !place.volatile {
            module.globals.decorate(variable, Decoration::Constant, &[]);
        }
        if module.linkage(variable).is_none()
            && (class != StorageClass::Private || is_elastic(module, place.ty))
        {
            self.expose(module, variable);
        }
        let stored = module.globals.operands(variable).get(1).and_then(|ty| ty.ty());
        match stored.filter(|&ty| {
            is_builtin
                && class == StorageClass::Input
                && module.is_int(ty)
                && module.vector_len(ty).is_some()
        }) {
            Some(vector) if !place.volatile => {
                At::Whole { pointer: variable.into(), ty: vector, lane: None }
            }
            _ => At::Address(variable.into()),
        }
    }

    /// Tells LLVM that others reach `variable`, and for a declaration that its size is not known.
    pub fn expose(&mut self, module: &mut Module, variable: Global) {
        let is_usable = |name: &&str| !name.is_empty() && !name.starts_with("llvm.");
        let mut name = module.name_of(variable).filter(is_usable).unwrap_or("variable").to_owned();
        while let earlier @ 1.. =
            *self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) - 1
        {
            name = format!("{name}.{earlier}");
        }
        let is_defined = module.globals.operands(variable).len() > 2;
        module.set_linkage(
            variable,
            &name,
            if is_defined { LinkageType::Export } else { LinkageType::Import },
        );
    }
}

/// A C string.
pub fn add_string(module: &mut Module, text: &str) -> Global {
    let byte = module.int_type(8);
    let bytes: Vec<_> =
        text.bytes().chain([0]).map(|letter| module.const_int(byte, letter.into())).collect();
    let ty = module.array_type(byte, bytes.len() as u64);
    let text = module.const_composite(ty, &bytes);
    let string = add_variable(module, StorageClass::Function, ty, Some(text));
    module.set_name(string, ".str");
    module.globals.decorate(string, Decoration::Constant, &[]);
    module.globals.decorate(string, Llvm::PRIVATE, &[]);
    string
}

pub fn has(module: &Module, global: impl Into<Global>, kind: Decoration) -> bool {
    module.globals.decorations(global.into()).any(|decor| decor.kind == kind)
}

impl Raiser {
    pub fn declare_variables(&mut self, module: &mut Module) -> Result<()> {
        for (name, _) in module.functions.keys().filter_map(|&func| module.linkage(func)) {
            self.variables.reserve(module.text(name));
        }
        let roots = std::mem::take(&mut module.roots);
        self.declare_shared_blocks(module, &roots)?;
        for old in roots {
            if module.globals.op(old).is_variable() {
                let declared = self.declare(module, old);
                let position = || module.position_of(old);
                self.variables.places.insert(old, declared.map_err(|error| error.at(position))?);
            } else if let Some(id) = module.globals.decoration_word(old, Decoration::SpecId)
                && let Some(default) = self.default_of(module, old)?
            {
                let operands = operands![module.const_u32(id), default];
                let root = module.globals.push(Shader::SpecId, None, &operands);
                module.roots.push(root);
            }
        }
        Ok(())
    }

    /// Makes each entry point list the variables that its inputs and outputs have become. Of a block
    /// of builtins, those are the members that some code uses.
    pub fn list_interfaces(&self, module: &mut Module) {
        let mut made: FxHashMap<Global, Vec<Global>> = FxHashMap::default();
        let members = self.variables.builtins.iter().map(|((block, _), place)| (block, place));
        for (&old, place) in self.variables.places.iter().chain(members) {
            if let At::Address(Value::Global(new)) | At::Whole { pointer: Value::Global(new), .. } =
                place.at
                && let Some(StorageClass::Input | StorageClass::Output) =
                    module.globals.ty(new).and_then(|ty| module.storage_class(ty))
            {
                made.entry(old).or_default().push(new);
            }
        }
        for entry in &mut module.entry_points {
            entry.interface =
                entry.interface.iter().filter_map(|old| made.get(old)).flatten().copied().collect();
            entry.interface.sort_unstable();
            entry.interface.dedup();
        }
    }

    fn declare(&mut self, module: &mut Module, old: Global) -> Result<SpirvPlace> {
        let definition = module.globals.get(old);
        let (ty, initialiser) = contents(module, definition.ty, &definition.operands)?;
        let pointer = definition.ty.ok_or_else(|| Error::invalid("a variable has no type"))?;
        let (class, inner) =
            (module.storage_class(pointer).unwrap_or(StorageClass::Private), innermost(module, ty));
        let mut place = SpirvPlace {
            ty,
            // One volatile member makes the descriptor so.
            volatile: [old, inner.0]
                .into_iter()
                .any(|global| has(module, global, Decoration::Volatile)),
            coherent: has(module, old, Decoration::Coherent),
            ..SpirvPlace::behind(module, old.into(), pointer)
        };
        place.at = match class {
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer => {
                let descriptor = self.describe(module, old, class, ty)?;
                self.variables.descriptors.insert(old, descriptor);
                At::Descriptor(old, None)
            }
            StorageClass::Workgroup if has(module, inner, Decoration::Block) => {
                place.packing = Packing::EXPLICIT;
                At::Address(
                    self.variables
                        .shared_blocks
                        .ok_or_else(|| Error::invalid("a block of shared memory has no size"))?
                        .into(),
                )
            }
            _ if has(module, inner, Decoration::BuiltIn) => At::Builtins(old, None),
            _ => {
                if has(module, inner, Decoration::PerTaskNV)
                    && !has(module, old, Decoration::PerTaskNV)
                {
                    module.globals.decorate(old, Decoration::PerTaskNV, &[]);
                }
                // A task and its meshes agree on this block by its offsets.
                place.packing.explicit |= has(module, old, Decoration::PerTaskNV)
                    && has(module, inner, Decoration::Offset);
                let variable = self.plain_variable(module, class, place, initialiser)?;
                module.globals.set_name(variable, module.globals.name(old));
                module.globals.copy_decorations(old, variable);
                self.variables.settle(module, variable, class, place)
            }
        };
        if let Some(initialiser) = initialiser.filter(|_| class != StorageClass::Workgroup).filter(|_| !matches!(place.at, At::Address(Value::Global(new)) if module.globals.operands(new).len() > 2)) {
            self.variables.late_initialisers.push((place, initialiser));
        }
        Ok(place)
    }

    fn plain_variable(
        &mut self,
        module: &mut Module,
        class: StorageClass,
        place: SpirvPlace,
        initialiser: Option<Value>,
    ) -> Result<Global> {
        let stored = self.types.memory(module, place.ty, place.packing, Fit::Open)?.ty;
        let constant = match initialiser.and_then(Value::global) {
            // Shared memory can only start as zeros, which no one invocation may write.
            Some(_) if class == StorageClass::Workgroup && is_elastic(module, place.ty) => {
                return Err(needs_specialising(
                    "zeroed shared memory whose size a specialisation constant decides",
                ));
            }
            Some(_) if class == StorageClass::Workgroup => Some(module.const_zero(stored)),
            Some(value) if class == StorageClass::Private && !is_elastic(module, place.ty) => {
                let constant = self.constant(module, value)?;
                constant.map(|constant| as_stored(module, constant, stored)).transpose()?
            }
            _ => None,
        };
        let is_defined = class == StorageClass::Private && !is_elastic(module, place.ty);
        let initialiser = constant
            .or_else(|| (is_defined && initialiser.is_none()).then(|| module.undef(stored)));
        Ok(add_variable(module, class, stored, initialiser))
    }

    /// The variable of its own that a member of a block of builtins gets, on first use.
    pub fn builtin_member(
        &mut self,
        module: &mut Module,
        old: Global,
        member: u32,
    ) -> Result<SpirvPlace> {
        if let Some(&known) = self.variables.builtins.get(&(old, member)) {
            return Ok(known);
        }
        let mut place = self.variables.places[&old];
        let (outer, block) = (place.ty, innermost(module, place.ty));
        place.ty = module.member_type(block, member.into()).unwrap_or(block);
        if let TypeKind::Array { len, .. } = module.kind(outer) {
            place.ty = module.intern_type(Op::TypeArray, &operands![place.ty, len]);
        }
        let class = module
            .globals
            .ty(old)
            .and_then(|ty| module.storage_class(ty))
            .unwrap_or(StorageClass::Output);
        let variable = self.plain_variable(module, class, place, None)?;
        module.globals.copy_decorations(old, variable);
        inherit(module, block, variable, |decor| (decor.member == Some(member)).then_some(None));
        if let Some(name) = module
            .globals
            .decoration_word(variable, Decoration::BuiltIn)
            .and_then(|builtin| BuiltIn(builtin).name())
        {
            module.set_name(variable, name);
        }
        place.at = self.variables.settle(module, variable, class, place);
        self.variables.builtins.insert((old, member), place);
        Ok(place)
    }
}

/// `constant` with the type that its memory has, in which bytes are wrapped and vectors of booleans
/// are arrays. Recursion follows the nesting of that type.
fn as_stored(module: &mut Module, constant: Value, stored: Type) -> Result<Value> {
    let Some(old) = constant.global().map(|global| module.globals.get(global)) else {
        return Ok(constant);
    };
    let parts = match old.op {
        _ if old.ty == Some(stored) => return Ok(constant),
        Op::ConstantNull => return Ok(module.const_zero(stored)),
        Op::ConstantComposite | Op::ConstantCompositeReplicateEXT => old.operands,
        _ => return Ok(module.const_splat(stored, constant)),
    };
    let convert = |(index, part): (u64, &Operand)| match part
        .value()
        .zip(module.member_type(stored, index))
    {
        Some((part, ty)) => as_stored(module, part, ty).map(Operand::from),
        None => Ok(*part),
    };
    let parts = (0..).zip(&parts).map(convert).collect::<Result<OperandList>>()?;
    Ok(module.intern(old.op, Some(stored), &parts).into())
}

/// Gives `variable` the decorations of the type `ty` for which `target` names a member, or none.
fn inherit(
    module: &mut Module,
    ty: Type,
    variable: Global,
    target: impl Fn(&Decor<'_>) -> Option<Option<u32>>,
) {
    let chosen = module.globals.decorations(ty.0).filter_map(|decor| {
        Some((decor.kind, target(&decor)?, OperandList::from_slice(decor.operands)))
    });
    for (kind, member, operands) in chosen.collect::<Vec<_>>() {
        module.globals.add_decoration(variable, Decor { kind, member, operands: &operands });
    }
}

/// The neighbouring stage sees more of a type than LLVM keeps, so the variable says the rest.
fn note_interface_type(module: &mut Module, variable: Global, ty: Type) {
    let parts = if module.type_op(ty) == Op::TypeStruct { members(module, ty) } else { Vec::new() };
    for (member, ty) in (0..).map(Some).zip(parts).chain([(None, ty)]) {
        let (kind, operands) = match module.kind(module.scalar_of(innermost(module, ty))) {
            TypeKind::Matrix { .. } => (Decoration::ColMajor, &[][..]),
            TypeKind::Int { signed: true, .. } => (
                Decoration::FuncParamAttr,
                &[Operand::Word(FunctionParameterAttribute::Sext.0)][..],
            ),
            _ => continue,
        };
        module.globals.add_decoration(variable, Decor { kind, member, operands });
    }
    let is_layout = |kind| {
        matches!(kind, Decoration::ColMajor | Decoration::RowMajor | Decoration::MatrixStride)
    };
    inherit(module, ty, variable, |decor| (!is_layout(decor.kind)).then_some(decor.member));
}
