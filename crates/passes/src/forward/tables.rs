//! An instruction has at most 65,535 words. Without `SPV_INTEL_long_composites`, a variable with a
//! longer initialiser gets a type of the same layout that holds it in pieces.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::stream::MAX_WORDS;
use rspv_ir::{
    Decoration, Extension, ForwardOptions, Global, Instruction, Module, Op, Operand, OperandList,
    Result, Type, TypeKind, Value,
};

/// The most elements that one constant can list.
const MOST_ELEMENTS: u64 = MAX_WORDS as u64 - 3;
/// The most members that every driver must take in a struct, and so the length of a piece.
const PIECE: usize = 16_383;

/// Splits the long initialisers. Uses keep the old type, so the inference of pointees casts for them.
pub fn split_long_tables(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    if options.allows(Extension::SPV_INTEL_long_composites) {
        return Ok(());
    }
    let mut splitter =
        Splitter { module, types: SecondaryMap::new(), constants: SecondaryMap::new() };
    for index in 0..splitter.module.roots.len() {
        let root = splitter.module.roots[index];
        let globals = &splitter.module.globals;
        if let (
            Op::UntypedVariableKHR,
            &[class, Operand::Type(old), Operand::Value(Value::Global(initialiser))],
        ) = (globals.op(root), globals.operands(root))
            && globals.op(initialiser) == Op::ConstantComposite
            && let new = splitter.ty(old)
            && new != old
        {
            let operands = [class, new.into(), splitter.constant(initialiser).into()];
            splitter.module.globals.set_operands(root, &operands);
        }
    }
    Ok(())
}

struct Splitter<'m> {
    module: &'m mut Module,
    types: SecondaryMap<Type, Option<Type>>,
    constants: SecondaryMap<Global, Option<Global>>,
}

impl Splitter<'_> {
    fn ty(&mut self, old: Type) -> Type {
        if let Some(known) = self.types[old] {
            return known;
        }
        let new = match self.module.kind(old) {
            TypeKind::Array { element, .. } => self.array(old, element),
            TypeKind::Struct { members } => {
                let members: Vec<Type> = members.iter().filter_map(|it| it.ty()).collect();
                self.structure(old, &members)
            }
            _ => old,
        };
        *self.types[old].insert(new)
    }

    /// A long array becomes a struct of shorter ones, which have no padding between them.
    fn array(&mut self, old: Type, element: Type) -> Type {
        let (new, len) = (self.ty(element), self.module.member_count(old).unwrap_or(0));
        if !self.is_long(old) {
            return if new == element { old } else { self.module.array_type(new, len) };
        }
        let piece = |start: u64| self.module.array_type(new, (len - start).min(PIECE as u64));
        let pieces: Vec<Type> = (0..len).step_by(PIECE).map(piece).collect();
        self.module.tuple_type(&pieces)
    }

    fn structure(&mut self, old: Type, members: &[Type]) -> Type {
        let mut new: Vec<Type> = members.iter().map(|&member| self.ty(member)).collect();
        if self.is_long(old) {
            new = new.chunks(PIECE).map(|piece| self.struct_like(old, piece)).collect();
        }
        if new == members { old } else { self.struct_like(old, &new) }
    }

    fn struct_like(&mut self, model: Type, members: &[Type]) -> Type {
        let ty = self.module.new_struct_type(members);
        if self.is_packed(model) {
            self.module.globals.decorate(ty.0, Decoration::CPacked, &[]);
        }
        ty
    }

    fn is_packed(&self, ty: Type) -> bool {
        self.module.globals.decoration(ty.0, Decoration::CPacked).is_some()
    }

    /// Whether `ty` itself is split. Only a packed struct keeps its layout then, and an array too
    /// long to be in the input has no list of elements.
    fn is_long(&self, ty: Type) -> bool {
        let len = self.module.member_count(ty).unwrap_or(0);
        match self.module.type_op(ty) {
            Op::TypeArray => len > MOST_ELEMENTS && len <= (PIECE * PIECE) as u64,
            _ => len > PIECE as u64 && self.is_packed(ty),
        }
    }

    fn constant(&mut self, old: Global) -> Global {
        let Some(old_type) = self.module.globals.ty(old) else { return old };
        let ty = self.ty(old_type);
        if let Some(known) = self.constants[old].or((ty == old_type).then_some(old)) {
            return known;
        }
        let Instruction { op, operands, .. } = self.module.globals.get(old);
        let parts = operands.iter().filter_map(|part| part.global());
        let mut parts: OperandList = parts.map(|part| self.constant(part).into()).collect();
        if self.is_long(old_type) {
            let piece = |(parts, index)| {
                let ty = self.module.member_type(ty, index);
                Operand::from(self.module.globals.push(op, ty, parts))
            };
            parts = parts.chunks(PIECE).zip(0..).map(piece).collect();
        }
        let new = match parts.is_empty() {
            true => self.module.intern(op, Some(ty), &[]),
            false => self.module.globals.push(op, Some(ty), &parts),
        };
        *self.constants[old].insert(new)
    }
}
