//! Variables, typed or not, in a function or outside.

use cranelift_entity::EntityRef;

use crate::{
    Arena, Global, Module, Op, Operand, OperandList, Operands, StorageClass, Type, Value, operands,
};

/// An `OpVariable` or an `OpUntypedVariableKHR`, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Where it lives.
    pub class: StorageClass,
    /// What it holds, which an untyped variable need not say.
    pub contents: Option<Type>,
    /// What it holds at first.
    pub initialiser: Option<Value>,
}

impl Variable {
    /// The variable that an instruction declares, if it declares one.
    #[inline]
    pub fn of(module: &Module, op: Op, ty: Option<Type>, operands: &[Operand]) -> Option<Variable> {
        let contents = match op {
            Op::Variable => module.pointee(ty?),
            Op::UntypedVariableKHR => operands.get(1).and_then(|contents| contents.ty()),
            _ => return None,
        };
        let class = StorageClass(operands.word(0).ok()?);
        Some(Variable { class, contents, initialiser: operands.last()?.value() })
    }
}

impl Module {
    /// Adds a module-level variable whose address has the typed pointer type `pointer`.
    pub fn add_variable(&mut self, pointer: Type, initialiser: Option<Value>) -> Global {
        let class = self.storage_class(pointer).map_or(0, |class| class.0);
        let mut operands = OperandList::from_slice(&operands![class]);
        operands.extend(initialiser.map(Operand::from));
        let variable = self.globals.push(Op::Variable, Some(pointer), &operands);
        self.roots.push(variable);
        variable
    }

    /// The module-level variable that `global` is, if it is one.
    pub fn variable(&self, global: Global) -> Option<Variable> {
        self.variable_in(&self.globals, global)
    }

    /// The variable that `key` is, if it is one.
    #[inline]
    pub fn variable_in<K: EntityRef>(&self, arena: &Arena<K>, key: K) -> Option<Variable> {
        Variable::of(self, arena.op(key), arena.ty(key), arena.operands(key))
    }

    /// What `key` holds, if it is a variable that says so.
    pub fn variable_contents<K: EntityRef>(&self, arena: &Arena<K>, key: K) -> Option<Type> {
        self.variable_in(arena, key)?.contents
    }
}
