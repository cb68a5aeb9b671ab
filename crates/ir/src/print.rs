//! A listing of a module, to read while working on a pass. It is no file format.

use crate::{Arena, Module, OpExt, Operand, Value};
use cranelift_entity::EntityRef;
use std::fmt::{Display, Formatter, Result};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for global in self.globals.keys() {
            self.print_entry(f, &self.globals, global)?;
        }
        for (func, body) in &self.functions {
            writeln!(f, "\nfunction {} {}", func.0, self.name_of(*func).unwrap_or_default())?;
            for &param in &body.params {
                self.print_entry(f, &body.insts, param)?;
            }
            for &block in &body.layout {
                writeln!(f, "{block}:")?;
                for &inst in &body.blocks[block].insts {
                    self.print_entry(f, &body.insts, inst)?;
                }
            }
        }
        Ok(())
    }
}

impl Module {
    fn print_entry<K: EntityRef + Display>(
        &self,
        f: &mut Formatter<'_>,
        arena: &Arena<K>,
        key: K,
    ) -> Result {
        write!(f, "  {key}")?;
        if let Some(ty) = arena.ty(key) {
            write!(f, ": {}", ty.0)?;
        }
        write!(f, " = {}", arena.op(key).describe())?;
        self.print_operands(f, arena.operands(key))?;
        for decor in arena.decorations(key) {
            write!(f, " [")?;
            decor.member.iter().try_for_each(|member| write!(f, "member {member} "))?;
            write!(f, "{:?}", decor.kind)?;
            self.print_operands(f, decor.operands)?;
            write!(f, "]")?;
        }
        arena.name(key).iter().try_for_each(|&name| write!(f, " ; {}", self.text(name)))?;
        writeln!(f)
    }

    fn print_operands(&self, f: &mut Formatter<'_>, operands: &[Operand]) -> Result {
        operands.iter().try_for_each(|operand| match *operand {
            Operand::Value(Value::Global(global)) => write!(f, " {global}"),
            Operand::Value(Value::Inst(inst)) => write!(f, " {inst}"),
            Operand::Type(ty) => write!(f, " {}", ty.0),
            Operand::Block(block) => write!(f, " {block}"),
            Operand::Word(word) => write!(f, " {word}"),
            Operand::Text(text) => write!(f, " {:?}", self.text(text)),
            Operand::Node(node) => write!(f, " {node}"),
        })
    }
}
