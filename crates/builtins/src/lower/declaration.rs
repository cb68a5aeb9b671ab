//! Finds out, once for each declaration, which builtin it is.

use rspv_ir::{
    Decoration, ForwardOptions, Func, FunctionParameterAttribute, Llvm, Module, Operand, Type,
};

use super::Lowering;
use crate::families::FAMILIES;
use crate::{CType, demangle};

/// A declaration, as the families see it when they look for their names.
pub struct Declaration<'a> {
    /// The name without mangling.
    pub name: &'a str,
    /// Whether the name is mangled and no template, as those of OpenCL C are, and may be one of them.
    pub is_overload: bool,
    /// The parameters as the name spells them.
    pub params: &'a [CType],
    /// The result, if the name spells it.
    pub result: Option<&'a CType>,
    /// The types of the parameters, less any `sret` pointer.
    pub types: &'a [Type],
    /// The type that it returns, directly or through `sret`.
    pub ty: Type,
    /// The module that it is in.
    pub module: &'a Module,
    /// What the translation may use.
    pub options: &'a ForwardOptions,
}

impl<'a> Declaration<'a> {
    /// The name, if it can be that of an OpenCL C function.
    pub fn opencl_name(&self) -> Option<&'a str> {
        self.is_overload.then_some(self.name)
    }

    /// Whether parameter `index` is, holds or points to unsigned integers.
    pub fn is_unsigned(&self, index: usize) -> bool {
        self.params.get(index).is_some_and(CType::is_unsigned)
    }

    /// Of three things for signed, unsigned and float data, the one for parameter `index`.
    pub fn by_kind<T>(&self, index: usize, [signed, unsigned, float]: [T; 3]) -> Option<T> {
        match self.params.get(index)?.scalar() {
            CType::Int { signed: true, .. } => Some(signed),
            CType::Int { .. } | CType::Bool => Some(unsigned),
            CType::Float(_) | CType::BFloat16 => Some(float),
            _ => None,
        }
    }
}

/// A declaration that is a builtin.
pub struct Builtin {
    pub(super) lowering: Lowering,
    pub(super) name: String,
    pub(super) params: Vec<CType>,
    /// What it returns through its first parameter.
    pub(super) sret: Option<Type>,
    /// For each other parameter, the type that it passes by value through a pointer.
    pub(super) by_value: Vec<Option<Type>>,
}

impl Builtin {
    /// The builtin that `func` declares, if any.
    pub(crate) fn resolve(
        module: &Module,
        func: Func,
        options: &ForwardOptions,
    ) -> Option<Builtin> {
        let body = module.functions.get(&func).filter(|body| body.is_declaration())?;
        let linked = module.name_of(func)?;
        let (name, result, params) = match demangle(linked) {
            Some(signature) => (signature.name, signature.result, signature.params),
            None => (linked, None, Vec::new()),
        };
        let pointee_with = |param, attribute: FunctionParameterAttribute| {
            let wanted = (Decoration::FuncParamAttr, &[Operand::Word(attribute.0)][..]);
            body.insts.decorations(param).find(|decor| (decor.kind, decor.operands) == wanted)?;
            module.pointee(body.insts.ty(param)?)
        };
        let sret = body
            .params
            .first()
            .and_then(|&first| pointee_with(first, FunctionParameterAttribute::Sret));
        let passed = body.params.iter().skip(sret.iter().count()).copied();
        let types: Vec<Type> = passed.clone().filter_map(|param| body.insts.ty(param)).collect();
        let declaration = Declaration {
            name,
            is_overload: name.len() < linked.len()
                && result.is_none()
                && params.len() == types.len()
                && module.globals.decoration(func.0, Llvm::NOT_OPENCL).is_none(),
            params: &params,
            result: result.as_ref(),
            types: &types,
            ty: sret.or(module.globals.ty(func.0))?,
            module,
            options,
        };
        let lowering = FAMILIES.iter().find_map(|family| (family.lower)(&declaration))?;
        let by_value =
            passed.map(|param| pointee_with(param, FunctionParameterAttribute::ByVal)).collect();
        Some(Builtin { lowering, name: name.to_owned(), params, sret, by_value })
    }
}
