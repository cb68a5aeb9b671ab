//! Types, constants, variables, entry points and decorations.

use super::Subject;
use crate::{
    Error, FPEncoding, FloatFormat, Function, Global, Module, Op, OpExt, Operand, Operands, Ops,
    Origin, Position, Result, Scope, Stage, StorageClass, Type, TypeKind,
};
use std::cell::LazyCell;

pub fn verify(module: &Module, stage: Stage) -> Result<()> {
    let (body, live) = (&Function::default(), LazyCell::new(|| live_globals(module)));
    for global in module.globals.keys() {
        let (op, ty, operands) =
            (module.globals.op(global), module.globals.ty(global), module.globals.operands(global));
        // Passes leave behind what they have replaced, which is not written.
        if let Err(error) = (Subject { module, stage, body, op, ty, operands }).global(global)
            && (module.origin == Origin::Spirv && stage == Stage::Read
                || live[global.as_u32() as usize])
        {
            let name = module.name_of(global);
            return Err(
                error.at(|| name.map_or(Position::Module, |name| Position::Global(name.into())))
            );
        }
    }
    for entry in &module.entry_points {
        if module.functions.get(&entry.func).is_none_or(Function::is_declaration) {
            return Err(Error::invalid(format!(
                "the entry point {} has no body",
                module.text(entry.name)
            )));
        }
    }
    Ok(())
}

/// Whether anything uses each global.
fn live_globals(module: &Module) -> Vec<bool> {
    let mut live = vec![false; module.globals.len()];
    let mut pending = Vec::new();
    let mut mark = |global: Global, pending: &mut Vec<Global>| {
        if !std::mem::replace(&mut live[global.as_u32() as usize], true) {
            pending.push(global);
        }
    };
    module.roots.iter().for_each(|&root| mark(root, &mut pending));
    for (func, body) in &module.functions {
        mark(func.0, &mut pending);
        for inst in body.body().filter(|&inst| !body.insts.op(inst).is_debug_record()) {
            globals_of(body.insts.ty(inst), body.insts.operands(inst))
                .for_each(|used| mark(used, &mut pending));
        }
    }
    while let Some(global) = pending.pop() {
        globals_of(module.globals.ty(global), module.globals.operands(global))
            .for_each(|part| mark(part, &mut pending));
    }
    live
}

fn globals_of(ty: Option<Type>, operands: &[Operand]) -> impl Iterator<Item = Global> {
    ty.map(Global::from).into_iter().chain(operands.iter().filter_map(|operand| operand.global()))
}

impl Subject<'_> {
    fn global(&self, global: Global) -> Result<()> {
        let is_local = |operand: &Operand| operand.inst().is_some() || operand.block().is_some();
        self.require(!self.operands.iter().any(is_local), "it uses a value of a function")?;
        if self.has_formulas(Type(global)) {
            return Ok(());
        }
        self.verify()?;
        let members = if self.op == Op::TypeStruct { self.operands.len() } else { 0 };
        let on_member = |member: u32| (member as usize) < members;
        let all_on_members =
            self.module.globals.decorations(global).all(|decor| decor.member.is_none_or(on_member));
        // A shader's variable carries the decorations of its members through LLVM IR.
        let is_carrier = self.op.is_variable() && self.has_llvm_forms();
        self.require(
            all_on_members || is_carrier,
            "a decoration is on a member that it does not have",
        )?;
        match self.op {
            Op::Constant | Op::SpecConstant => self.number(),
            Op::SpecConstantOp => self.operation(),
            Op::Variable | Op::UntypedVariableKHR => self.require(
                self.operands.word(0)? != StorageClass::Function.0 || self.has_llvm_forms(),
                "it is in no function",
            ),
            Op::Undef | Op::ConstantNull => {
                self.require(self.is_data(self.result()?), "its value is no data")
            }
            Op::ConstantFunctionPointerINTEL => self.require(
                self.module.as_func(self.operands.value(0)?).is_some(),
                "its operand is not a function",
            ),
            _ if self.op.is_type() => self.type_declaration(Type(global)),
            _ => Ok(()),
        }
    }

    fn number(&self) -> Result<()> {
        let (TypeKind::Int { width, .. } | TypeKind::Float { width, .. }) =
            self.module.kind(self.result()?)
        else {
            return Err(self.fault("its type is not an integer or a float"));
        };
        let all_words = self.operands.iter().all(|operand| operand.word().is_some());
        self.require(
            all_words && self.operands.len() == width.div_ceil(32) as usize,
            "its value is not as wide as its type",
        )
    }

    fn operation(&self) -> Result<()> {
        let op = Op(self.operands.word(0)?);
        let is_pure = op.only_computes() || op.is_access_chain() || op.casts_pointer();
        self.require(
            is_pure && (!op.is_ir_only() || self.has_llvm_forms()),
            "its operation cannot be constant",
        )?;
        Subject { op, operands: &self.operands[1..], ..*self }.verify()
    }

    fn type_declaration(&self, ty: Type) -> Result<()> {
        let module = self.module;
        let is_data = |operand: &Operand| operand.ty().is_some_and(|ty| self.is_data(ty));
        let is_valid = match module.kind(ty) {
            TypeKind::Void | TypeKind::Bool | TypeKind::Pointer { .. } => true,
            TypeKind::Int { width, .. } => width > 0,
            TypeKind::Float { width, encoding } => {
                FloatFormat::new(width, encoding.map(FPEncoding)).is_some()
            }
            TypeKind::Vector { element, len } => {
                let is_scalar =
                    matches!(module.type_op(element), Op::TypeBool | Op::TypeInt | Op::TypeFloat);
                len > 0 && (is_scalar || module.storage_class(element).is_some())
            }
            TypeKind::Matrix { column, columns } => {
                (2..=4).contains(&columns)
                    && module.vector_len(column).is_some()
                    && module.is_float(column)
            }
            TypeKind::Array { element, len } => {
                let is_integer = module.type_op(self.operand_type(1)?) == Op::TypeInt;
                self.is_data(element)
                    && is_integer
                    && (self.stage != Stage::Legal || module.int_value(len) != Some(0))
            }
            TypeKind::RuntimeArray { element } => self.is_data(element),
            TypeKind::Struct { members } => members.iter().all(is_data),
            TypeKind::Function { result, params } => {
                module.type_op(result) != Op::TypeFunction && params.iter().all(is_data)
            }
            TypeKind::Other(Op::TypeImage) => self.operands.ty(0).is_ok(),
            TypeKind::Other(Op::TypeSampledImage | Op::TypeVmeImageINTEL) => {
                module.type_op(self.operands.ty(0)?) == Op::TypeImage
            }
            TypeKind::Other(Op::TypeCooperativeMatrixKHR) => return self.cooperative_matrix(),
            // These are decoded above unless an operand is of the wrong kind.
            TypeKind::Other(op) => {
                !Ops::FIRST_TYPES.has(op) || matches!(op, Op::TypeSampler | Op::TypeOpaque)
            }
        };
        self.require(is_valid, "its operands make no type")
    }

    fn cooperative_matrix(&self) -> Result<()> {
        self.require(
            self.module.scalar_width(self.operands.ty(0)?).is_some(),
            "its component is no number",
        )?;
        let constant = |index| self.operands.value(index).map(|value| self.module.int_value(value));
        self.vendor_rule(
            constant(1)?.is_none_or(|scope| scope <= Scope::Invocation.0.into()),
            "Unsupported Scope parameter",
        )?;
        let is_use = constant(4)?.is_none_or(|matrix_use| matrix_use <= 2);
        self.vendor_rule(
            is_use,
            "Incorrect Use parameter, should be MatrixA, MatrixB or Accumulator",
        )
    }
}
