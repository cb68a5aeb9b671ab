//! Infers what each pointer points to, which LLVM no longer says and SPIR-V must.
//!
//! Every value that holds a pointer gets a node in a union-find. Variables, access chains and
//! mangled names say what some nodes are, and each use asks its operand to be like another node.
//! Where the two already differ, the use gets an `OpBitcast`. So the inference only decides how few
//! casts there are: any answer gives valid code. A pointer that nothing speaks of, and any pointer
//! inside a struct, points to bytes.
//!
//! With `SPV_KHR_untyped_pointers` the same inference runs, to find the images and other handles
//! that older compilers pass as pointers.

mod apply;
mod casts;
mod hints;
mod rules;
mod solver;

use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{
    ForwardOptions, Func, Global, Inst, Module, Result, StorageClass, Type, TypeKind, Value,
    side_table,
};
use rustc_hash::FxHashMap;
use solver::{Node, Solver};

/// Gives each pointer of a kernel module, as the LLVM reader left it, a type to point to.
pub fn infer_pointees(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let typed = module.has_typed_pointers(options);
    let mut inference = Inference::new(module, typed);
    inference.read_mangled_names(module);
    inference.constrain(module);
    inference.apply(module)
}

struct Inference {
    solver: Solver,
    typed: bool,
    /// Whether each type is a pointer, or an array or vector of pointers.
    holds_pointer: SecondaryMap<Type, bool>,
    /// The latest pointer type made for each pointee, which saves most of the interning.
    latest_pointer: SecondaryMap<Type, Option<(StorageClass, Type)>>,
    /// The node of each function's first instruction. Those of globals come before all of them.
    first_node: SecondaryMap<Func, u32>,
    /// The parameters that a pass has added, by their places. The others are a function's first
    /// instructions.
    added_params: FxHashMap<(Func, usize), Inst>,
    /// The builtins whose pointer parameters take what they are given, unless their names type them.
    takes_any_pointer: SecondaryMap<Func, bool>,
    /// The uses that must be cast, or whose constant must be made again, in the order of functions.
    mismatches: Vec<Mismatch>,
    /// The result and the arguments of each call through a pointer.
    calls: Vec<Vec<(Type, Node)>>,
}

/// A global, or an instruction of some function.
#[derive(Clone, Copy)]
enum User {
    Global(Global),
    Inst(Func, Inst),
}

struct Mismatch {
    user: User,
    operand: u32,
    wanted: Node,
}

impl Inference {
    fn new(module: &mut Module, typed: bool) -> Inference {
        let byte = module.int_type(8);
        let mut holds_pointer: SecondaryMap<Type, bool> = side_table(module.globals.len());
        for ty in module.globals.keys().map(Type) {
            holds_pointer[ty] = match module.kind(ty) {
                TypeKind::Pointer { .. } => true,
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                    holds_pointer[element]
                }
                _ => false,
            };
        }
        let mut first_node = side_table(module.globals.len());
        let (mut count, mut added_params) = (module.globals.len(), FxHashMap::default());
        for (&func, body) in &module.functions {
            first_node[func] = count as u32;
            count += body.insts.len();
            let added = body.params.iter().enumerate().filter(|(at, param)| param.index() != *at);
            added_params.extend(added.map(|(at, &param)| ((func, at), param)));
        }
        let solver = Solver::new(count, byte);
        Inference {
            solver,
            typed,
            holds_pointer,
            latest_pointer: SecondaryMap::new(),
            first_node,
            added_params,
            takes_any_pointer: SecondaryMap::new(),
            mismatches: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// The node of a global. That of a function stands for its result.
    fn global_node(global: Global) -> Node {
        Node::of_value(global.index())
    }

    fn inst_node(&self, func: Func, inst: Inst) -> Node {
        Node::of_value(self.first_node[func] as usize + inst.index())
    }

    fn node(&self, user: User) -> Node {
        match user {
            User::Global(global) => Self::global_node(global),
            User::Inst(func, inst) => self.inst_node(func, inst),
        }
    }

    /// The node of one of the operands of `user`.
    fn operand_node(&self, user: User, value: Value) -> Node {
        match (user, value) {
            (_, Value::Global(global)) => Self::global_node(global),
            (User::Inst(func, _), Value::Inst(inst)) => self.inst_node(func, inst),
            (User::Global(_), Value::Inst(_)) => Node::BYTES,
        }
    }
}
