//! Lists a module's code in a form that does not depend on ids, names or accidents of translation.
//!
//! Instructions with an effect, or that read memory, are listed in their order. A variable,
//! or one that only computes, is listed once, where its value is first needed. Pointee types are inferred anew on
//! each trip, so casts between them are passed over.

use std::collections::HashMap;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Block, Function, Inst, Module, Op, OpExt, Operand, StorageClass, Value};

use super::names::{Names, function_order};

/// The lines of each function that has code. `module` should be in normal form.
pub fn of(module: &Module) -> Vec<String> {
    let names = Names::new(module);
    let mut lines = Vec::new();
    for func in function_order(module) {
        lines.push(format!("{} = {}", names.of(func.0), names.describe(func.0)));
        Lister::new(module, &names, &module.functions[&func], &mut lines).list();
    }
    lines
}

struct Lister<'a> {
    module: &'a Module,
    names: &'a Names<'a>,
    body: &'a Function,
    lines: &'a mut Vec<String>,
    labels: SecondaryMap<Block, usize>,
    /// What each instruction is called, once it has been reached.
    values: SecondaryMap<Inst, Option<String>>,
    /// The name of each computation listed so far.
    computed: HashMap<String, String>,
}

impl<'a> Lister<'a> {
    fn new(
        module: &'a Module,
        names: &'a Names<'a>,
        body: &'a Function,
        lines: &'a mut Vec<String>,
    ) -> Self {
        let mut labels = SecondaryMap::new();
        for (number, &block) in body.layout.iter().enumerate() {
            labels[block] = number;
        }
        Self {
            module,
            names,
            body,
            lines,
            labels,
            values: SecondaryMap::new(),
            computed: HashMap::new(),
        }
    }

    fn list(mut self) {
        let body = self.body;
        let is_ordered =
            |&inst: &Inst| !self.can_move(inst) && !body.insts.op(inst).is_debug_record();
        let ordered: Vec<_> =
            body.params.iter().copied().chain(body.body().filter(is_ordered)).collect();
        for (number, &inst) in
            ordered.iter().filter(|&&inst| body.insts.ty(inst).is_some()).enumerate()
        {
            self.values[inst] = Some(format!("%{number}"));
        }
        for inst in ordered {
            self.list_inputs(inst);
            let result = self.values[inst].as_ref().map(|name| format!("{name} = "));
            self.lines.push(format!(" {}{}", result.unwrap_or_default(), self.describe(inst)));
        }
    }

    fn can_move(&self, inst: Inst) -> bool {
        let op = self.body.insts.op(inst);
        let is_constant_input = || self.class_of_operand(inst) == Some(StorageClass::Input);
        op.is_access_chain()
            || matches!(op, Op::Variable | Op::PtrDiff)
            || op == Op::Load && is_constant_input()
            || op.only_computes()
    }

    /// The type of the first operand of `inst`.
    fn operand_type(&self, inst: Inst) -> Option<rspv_ir::Type> {
        self.body.type_of(self.module, self.body.insts.operands(inst).first()?.value()?)
    }

    fn class_of_operand(&self, inst: Inst) -> Option<StorageClass> {
        self.module.storage_class(self.operand_type(inst)?)
    }

    /// Lists what `user` needs and nothing has needed before, each after its own inputs.
    fn list_inputs(&mut self, user: Inst) {
        let inputs =
            |inst| self.body.insts.operands(inst).iter().rev().filter_map(|operand| operand.inst());
        let mut pending: Vec<_> = inputs(user).map(|input| (input, false)).collect();
        while let Some((inst, has_inputs)) = pending.pop() {
            if has_inputs {
                let name = self.passed_through(inst).map(|same| self.name(same.into()));
                let name = name.unwrap_or_else(|| {
                    let (mut text, fresh) =
                        (self.describe(inst), format!("%e{}", self.computed.len()));
                    if self.body.insts.op(inst) == Op::Variable {
                        text += &format!(", distinct as {fresh}");
                    }
                    let entry = self.computed.entry(text).or_insert_with_key(|text| {
                        self.lines.push(format!(" {fresh} = {text}"));
                        fresh
                    });
                    entry.clone()
                });
                self.values[inst] = Some(name);
            } else if self.values[inst].is_none() {
                self.values[inst] = Some(String::new());
                pending.push((inst, true));
                pending.extend(inputs(inst).map(|input| (input, false)));
            }
        }
    }

    /// The value that `inst` merely hands on.
    fn passed_through(&self, inst: Inst) -> Option<Value> {
        let insts = &self.body.insts;
        let class = self.module.storage_class(insts.ty(inst)?);
        let keeps_class = class.is_some() && class == self.class_of_operand(inst);
        let is_zero = |index: &Operand| {
            index.value().and_then(|index| self.module.int_value(index)) == Some(0)
        };
        match (insts.op(inst), insts.operands(inst)) {
            (Op::CopyObject, [same]) => same.value(),
            (Op::Bitcast, [same]) if keeps_class => same.value(),
            (op, [same, indices @ ..])
                if op.is_access_chain() && keeps_class && indices.iter().all(is_zero) =>
            {
                same.value()
            }
            _ => None,
        }
    }

    fn name(&self, operand: Operand) -> String {
        match operand {
            Operand::Value(Value::Inst(inst)) => self.values[inst].clone().unwrap_or_default(),
            Operand::Block(block) => format!("block{}", self.labels[block]),
            other => self.names.operand(other),
        }
    }

    fn describe(&self, inst: Inst) -> String {
        let text = self.names.entry(&self.body.insts, inst, |operand| self.name(operand));
        // For these, a pointee type is part of the meaning.
        let pointer = match self.body.insts.op(inst) {
            Op::Variable => self.body.insts.ty(inst),
            op if op.is_access_chain() => self.operand_type(inst),
            _ => None,
        };
        match pointer.and_then(|pointer| self.module.pointee(pointer)) {
            Some(pointee) => format!("{text} of {}", self.names.of(pointee.0)),
            None => text,
        }
    }
}
