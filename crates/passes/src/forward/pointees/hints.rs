//! What mangled names say about pointer parameters. A function must have the same type in every
//! module that is linked with it, so its name counts for more than any use.

use super::Inference;
use super::solver::{Node, Term};
use rspv_builtins::{CType, Signature, demangle, mangled_handle, opaque_result, takes_any_pointer};
use rspv_ir::{
    FPEncoding, Func, FunctionParameterAttribute, Llvm, Module, Op, Type, operands,
    storage_class_of,
};

impl Inference {
    pub(super) fn read_mangled_names(&mut self, module: &mut Module) {
        let funcs: Vec<Func> = module.functions.keys().copied().collect();
        for func in funcs {
            self.read_opaque_result(module, func);
            self.read_noted_handles(module, func);
            let body = &module.functions[&func];
            let is_result =
                |&param: &_| body.has_attribute(param, FunctionParameterAttribute::Sret);
            let params = body.params.iter().copied().filter(|param| !is_result(param));
            let pointer = |param| {
                Some(self.inst_node(func, param))
                    .filter(|_| body.insts.ty(param).is_some_and(|ty| self.holds_pointer[ty]))
            };
            let nodes: Vec<Option<Node>> = params.map(pointer).collect();
            if nodes.iter().all(Option::is_none) {
                continue;
            }
            let name = module.name_of(func).unwrap_or_default();
            self.takes_any_pointer[func] = body.is_declaration() && takes_any_pointer(name);
            if let (true, Some(&Some(literal))) = (name.contains("_block_invoke"), nodes.first()) {
                // Device-side enqueue passes a block's literal as bytes.
                self.solver.define(literal, Term::Same(Node::BYTES));
                continue;
            }
            let Some(signature) = demangle(name) else {
                continue;
            };
            let declared = parameters_as_used(signature);
            // A member function has one more, and a struct may have been split into several.
            if declared.len() == nodes.len() {
                for (node, declared) in nodes.into_iter().zip(declared) {
                    let term = self.term_of(module, &declared);
                    node.into_iter().for_each(|node| self.solver.define(node, term));
                }
            }
        }
    }

    fn read_opaque_result(&mut self, module: &mut Module, func: Func) {
        if module.globals.ty(func.0).is_some_and(|ty| self.holds_pointer[ty])
            && module.functions[&func].is_declaration()
            && let Some(op) = module.name_of(func).and_then(opaque_result)
        {
            let handle = module.intern_type(op, &[]);
            self.solver.define(Self::global_node(func.0), Term::Handle(handle));
        }
    }

    /// The reader has marked each parameter that it knows to be of an opaque type.
    fn read_noted_handles(&mut self, module: &Module, func: Func) {
        let body = &module.functions[&func];
        for &param in &body.params {
            if let Some(handle) = body.insts.decoration_type(param, Llvm::HANDLE) {
                self.solver.define(self.inst_node(func, param), Term::Handle(handle));
            }
        }
    }

    /// What is known of a pointer that the source declares as `declared`.
    fn term_of(&mut self, module: &mut Module, declared: &CType) -> Term {
        let pointee = match (declared, declared.pointee()) {
            (CType::Named(name), _) => {
                return mangled_handle(module, name).map_or(Term::Unknown, Term::Handle);
            }
            (_, Some(pointee)) => pointee,
            _ => return Term::Unknown,
        };
        match pointee {
            CType::Named(name) => match mangled_handle(module, name) {
                // These are mangled as pointers to what they are.
                Some(handle) if name.starts_with("__spirv_") && is_passed_as_pointer(declared) => {
                    Term::Handle(handle)
                }
                _ => Term::Unknown,
            },
            CType::Pointer(_, qualifiers) => {
                let Some(class) = storage_class_of(qualifiers.address_space) else {
                    return Term::Unknown;
                };
                let byte = module.int_type(8);
                let pointer = if self.typed {
                    module.pointer_type(class, byte)
                } else {
                    module.untyped_pointer_type(class)
                };
                self.holds_pointer[pointer] = true;
                let inner = self.term_of(module, pointee);
                Term::Pointee(pointer, self.solver.add(inner))
            }
            _ => data_type(module, pointee)
                .map_or(Term::Unknown, |ty| Term::Pointee(ty, Node::BYTES)),
        }
    }
}

/// The types of the parameters, where a builtin's operation needs others than its name says.
fn parameters_as_used(Signature { name, mut params, .. }: Signature<'_>) -> Vec<CType> {
    params.pop_if(|last| *last == CType::Ellipsis);
    match &mut params[..] {
        // SPIR 1.2 leaves an image's access out of its name.
        [CType::Named(image), ..] if name.starts_with("write_image") && !image.ends_with("_rw") => {
            *image = format!("{image}_wo").into();
        }
        // SPIR-V compares only integers.
        [CType::Pointer(object, _), CType::Pointer(expected, _), CType::Float(bits), ..]
            if name.starts_with("atomic_compare_exchange") =>
        {
            *object = CType::Int { bits: *bits, signed: true }.into();
            *expected = object.clone();
        }
        _ => {}
    }
    params
}

/// Whether a pointer to an opaque type is that type itself, as it is unless it leads to a variable.
fn is_passed_as_pointer(declared: &CType) -> bool {
    matches!(declared, CType::Pointer(_, qualifiers) if matches!(qualifiers.address_space, 1 | 2))
}

/// How a number or a vector is stored.
fn data_type(module: &mut Module, declared: &CType) -> Option<Type> {
    Some(match *declared {
        CType::Void | CType::Bool => module.int_type(8),
        CType::Int { bits, .. } => module.int_type(bits),
        CType::Float(bits) => module.float_type(bits),
        CType::BFloat16 => {
            module.intern_type(Op::TypeFloat, &operands![16, FPEncoding::BFloat16KHR.0])
        }
        CType::Vector(ref element, len) => {
            let element = data_type(module, element)?;
            module.vector_type(element, len)
        }
        _ => return None,
    })
}
