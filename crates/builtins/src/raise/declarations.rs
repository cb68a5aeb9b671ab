//! Declares each builtin once.

use rspv_ir::{
    AddressSpaceMap, Builder, Decoration, Func, FunctionControl, FunctionParameterAttribute, Inst,
    LinkageType, Llvm, LlvmVersion, Module, Op, Result, ReverseOptions, Type, Value, operands,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Callee, Form, spelling};
use crate::families::memory_model::Translators;
use crate::{facts, namesakes};

type Types = SmallVec<[Type; 6]>;

/// The functions that raising has added to a module.
pub struct Declarations {
    /// The functions that translate scopes and orders at run time.
    pub translators: Translators,
    /// The release that they are for.
    pub llvm_version: LlvmVersion,
    by_use: FxHashMap<Use, Func>,
    /// By name and by type with untyped pointers, which is all that LLVM tells apart.
    by_name: FxHashMap<String, Vec<(Type, Func)>>,
    /// How many names have had a number added, to tell functions of different types apart.
    renamed: u32,
    /// The module's own declarations, which may be of builtins too.
    imports: Vec<Func>,
    /// The numbers that names give to address spaces.
    spaces: AddressSpaceMap,
}

#[derive(PartialEq, Eq, Hash)]
struct Use {
    callee: Callee,
    result: Type,
    params: Types,
    has_sret: bool,
}

impl Declarations {
    /// Nothing is declared yet.
    pub fn new(module: &mut Module, options: &ReverseOptions) -> Declarations {
        Declarations {
            translators: Translators::default(),
            by_use: FxHashMap::default(),
            by_name: FxHashMap::default(),
            renamed: 0,
            imports: namesakes::sort_imports(module),
            spaces: options.address_spaces.clone(),
            llvm_version: options.llvm_version,
        }
    }

    /// Calls `callee`, which stands for `op` and gives a `result`, through `sret` if there is one.
    pub fn call(
        &mut self,
        b: &mut Builder<'_>,
        callee: Callee,
        (op, result): (Op, Type),
        sret: Option<Value>,
        args: &[Value],
    ) -> Result<Inst> {
        let declared = args.iter().take(if callee.form == Form::Variadic { 1 } else { args.len() });
        let params =
            sret.iter().chain(declared).map(|&arg| b.type_of(arg)).collect::<Result<_>>()?;
        let key = Use { callee, result, params, has_sret: sret.is_some() };
        let func = match self.by_use.get(&key) {
            Some(&func) => func,
            None => {
                let func = self.declare(b.module, op, &key);
                self.by_use.insert(key, func);
                func
            }
        };
        let call = b.call(func, &sret.iter().chain(args).copied().collect::<crate::Values>());
        if sret.is_none() {
            b.func.insts.set_type(call, result);
        }
        Ok(call)
    }

    fn declare(&mut self, module: &mut Module, op: Op, used: &Use) -> Func {
        for import in std::mem::take(&mut self.imports) {
            self.adopt(module, import);
        }
        let name = spelling::linkage_name(
            module,
            &used.callee,
            &used.params[usize::from(used.has_sret)..],
            &self.spaces,
        );
        let mut params: Types = used.params.iter().map(|&ty| untyped(module, ty)).collect();
        let mut result = untyped(module, used.result);
        if let Some(class) =
            params.first().and_then(|&ty| module.storage_class(ty)).filter(|_| used.has_sret)
        {
            params[0] = module.pointer_type(class, used.result);
            result = module.void_type();
        }
        let signature = module.function_type(result, &params);
        let namesakes = self.by_name.entry(name.clone()).or_default();
        if let Some(&(_, func)) = namesakes.iter().find(|&&(known, _)| known == signature) {
            return func;
        }
        let func = module.add_function(result, &params);
        self.renamed += u32::from(!namesakes.is_empty());
        let name = if namesakes.is_empty() { name } else { format!("{name}.{}", self.renamed) };
        namesakes.push((signature, func));
        module.set_linkage(func, &name, LinkageType::Import);
        set_attributes(module, func, op, used);
        func
    }

    /// Renames the module's own symbols that would capture the calls of a builtin.
    pub fn keep_apart(&self, module: &mut Module) {
        namesakes::give_way(module, |name, global| {
            self.by_name.get(name).is_some_and(|known| known.iter().all(|it| it.1.0 != global))
        });
    }

    fn adopt(&mut self, module: &mut Module, import: Func) -> Option<()> {
        let body = module.functions.get(&import)?;
        let params: Types = body.params.iter().filter_map(|&param| body.insts.ty(param)).collect();
        let params: Types = params.into_iter().map(|ty| untyped(module, ty)).collect();
        let result = untyped(module, module.globals.ty(import.0)?);
        let name = module.name_of(import)?.to_owned();
        self.by_name.entry(name).or_default().push((module.function_type(result, &params), import));
        Some(())
    }
}

fn untyped(module: &mut Module, ty: Type) -> Type {
    module.storage_class(ty).map_or(ty, |class| module.untyped_pointer_type(class))
}

fn set_attributes(module: &mut Module, func: Func, op: Op, used: &Use) {
    match used.callee.form {
        Form::C => module.globals.decorate(func.0, Llvm::C_CONVENTION, &[]),
        Form::Variadic => module.globals.decorate(func.0, Llvm::VARIADIC, &[]),
        _ => {}
    }
    if facts::is_convergent(op) {
        let convergent = module.symbol("convergent");
        module.globals.decorate(func.0, Llvm::ATTRIBUTE, &operands![convergent]);
    }
    if facts::is_const_builtin(op)
        && used.params.iter().all(|&ty| module.storage_class(ty).is_none())
    {
        module.globals.operands_mut(func.0)[0] = FunctionControl::Const.0.into();
    }
    if module.target.is_hlsl() {
        crate::shader::raise::describe_effects(module, func, op);
    }
    if used.has_sret {
        let body = &mut module.functions[&func];
        body.insts.decorate(
            body.params[0],
            Decoration::FuncParamAttr,
            &operands![FunctionParameterAttribute::Sret.0],
        );
    }
}
