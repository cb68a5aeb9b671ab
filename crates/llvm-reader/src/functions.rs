//! Function headers: signatures, attributes, and what a call of each function stands for.

use crate::extensions::max_error;
use crate::{Reader, body, decorations, inside};
use rspv_ir::{
    Decoration, Error, ErrorKind, Extension, Func, FunctionControl, FunctionParameterAttribute,
    Inst, Llvm, Op, Operand, Result, operands,
};
use rspv_llvm::{self as llvm, AttributePlace, Attributes, ValueKind};
use smallvec::SmallVec;

/// What a call of an LLVM function becomes.
#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Function(Func),
    Intrinsic(Op),
    /// `llvm.annotation` and its kin.
    Annotation,
    /// `llvm.fpbuiltin.*`: an operation with a limit on its error.
    Accurate(Op),
}

const ANNOTATIONS: [&str; 3] = ["llvm.annotation", "llvm.ptr.annotation", "llvm.var.annotation"];

/// The function behind any aliases.
pub(crate) fn resolve_alias(value: llvm::Value<'_>) -> llvm::Value<'_> {
    let chain = std::iter::successors(Some(value), |value| value.aliasee());
    chain.take(rspv_ir::limits::NESTING.most as usize).last().unwrap_or(value)
}

impl<'a> Reader<'a> {
    pub(crate) fn read_functions(&mut self) -> Result<()> {
        if let Some(ifunc) = self.llvm.symbols_of(ValueKind::IFunc).next() {
            return Err(inside(ifunc)(Error::unsupported("SPIR-V has nothing like an ifunc")));
        }
        let (declarations, definitions): (Vec<_>, Vec<_>) =
            self.llvm.functions().partition(|function| function.is_declaration());
        for source in declarations {
            // These may have no translation, or no use but in code that is left out.
            let only_if_used = source.name().starts_with("llvm.")
                || is_variadic(source)
                || self.unwinding.has_handlers
                || self.trap_for(source).is_some();
            if !only_if_used {
                self.function(source).map_err(inside(source))?;
            }
        }
        let mut scratch = body::Scratch::default();
        for source in definitions {
            if self.trap_for(source).is_some() {
                continue;
            }
            let func = self.function(source).map_err(inside(source))?;
            body::read(self, source, func, &mut scratch)?;
        }
        self.export_aliases()
    }

    pub(crate) fn callee(&mut self, source: llvm::Value<'a>) -> Result<Callee> {
        if let Some(known) = self.callees[source.id()] {
            return Ok(known);
        }
        let name = source.name();
        let callee = match source.intrinsic_name().and_then(Llvm::from_intrinsic) {
            _ if ANNOTATIONS.iter().any(|prefix| name.starts_with(prefix)) => Callee::Annotation,
            Some(op) => Callee::Intrinsic(op),
            None if let Some(op) = max_error::operation(name) => Callee::Accurate(op),
            None if self.serves_stack_trace(name) => Callee::Intrinsic(Llvm::Hint),
            None if name.starts_with("llvm.") && !self.may_import(name) => {
                return Err(ErrorKind::UnknownIntrinsic(name.to_owned()).into());
            }
            None => Callee::Function(self.declare_function(source)?),
        };
        self.callees[source.id()] = Some(callee);
        Ok(callee)
    }

    pub(crate) fn function(&mut self, source: llvm::Value<'a>) -> Result<Func> {
        match self.callee(source)? {
            Callee::Function(func) => Ok(func),
            _ => Err(ErrorKind::UnknownIntrinsic(source.name().into()).into()),
        }
    }

    /// The run-time library of a host notes its callers, as Zig's does for each panic, and copes with
    /// null. Code that was written for a device and asks for them has a fault to hear of.
    fn serves_stack_trace(&self, name: &str) -> bool {
        let asks =
            ["llvm.returnaddress", "llvm.frameaddress"].iter().any(|it| name.starts_with(it));
        asks && self.options.triple.is_some()
    }

    /// Whether an intrinsic that has no operation may stay a call.
    pub(crate) fn may_import(&self, name: &str) -> bool {
        let for_shaders = name.starts_with("llvm.spv.") || name.starts_with("llvm.dx.");
        let mut allowed = self.options.unknown_intrinsics.iter();
        for_shaders && self.module.target.is_hlsl()
            || rspv_builtins::is_kernel_intrinsic(name)
            || allowed.any(|prefix| name.starts_with(prefix))
    }

    fn declare_function(&mut self, source: llvm::Value<'a>) -> Result<Func> {
        let has_form = match source.is_declaration() {
            true => rspv_builtins::is_builtin(source.name()),
            false => !self.module.target.has_logical_pointers,
        };
        if is_variadic(source) && !has_form {
            return Err(ErrorKind::VariadicImport.into());
        }
        let signature = source.inner_type().and_then(llvm::Type::signature);
        let (result, params) =
            signature.ok_or_else(|| Error::invalid("a callee is no function"))?;
        let result = self.ty(result)?;
        let params = self.types(params)?;
        self.check_tokens(result, &params)?;
        let func = self.module.add_function(result, &params);
        let control = self.function_control(source.attributes(AttributePlace::Function));
        self.module.globals.operands_mut(func.0)[0] = Operand::Word(control.0);
        self.name_global(source, func.0);
        if is_variadic(source) && !source.is_declaration() {
            self.module.globals.decorate(func.0, Llvm::VARIADIC, &[]);
        }
        if self.module.target.keeps_promises {
            for attribute in
                source.attributes(AttributePlace::Return).iter().filter_map(parameter_attribute)
            {
                self.module.globals.decorate(
                    func.0,
                    Decoration::FuncParamAttr,
                    &operands![attribute.0],
                );
            }
        }
        if source.is_declaration() && !self.may_be_opencl(source) {
            self.module.globals.decorate(func.0, Llvm::NOT_OPENCL, &[]);
        }
        self.read_global_decorations(source, func.0)?;
        self.read_parameters(source, func)?;
        Ok(func)
    }

    /// A translator uses OpenCL C's names in a module of any language, and marks the program's own.
    fn may_be_opencl(&self, declaration: llvm::Value<'a>) -> bool {
        let is_translated = || self.llvm.named_metadata("spirv.Generator").next().is_some();
        self.module.target.is_hlsl()
            || (self.module.source.has_opencl_names() || is_translated())
                && !declaration.attributes(AttributePlace::Function).has("nobuiltin")
    }

    fn function_control(&self, attributes: Attributes<'a>) -> FunctionControl {
        let allows = |extension| self.options.allows(extension);
        let has_optnone =
            allows(Extension::SPV_EXT_optnone) || allows(Extension::SPV_INTEL_optnone);
        let bit = |attribute: llvm::Attribute<'_>| match attribute.name() {
            "alwaysinline" => FunctionControl::Inline,
            "noinline" => FunctionControl::DontInline,
            "optnone" if has_optnone => FunctionControl::OptNoneEXT,
            _ => FunctionControl::None,
        };
        attributes.iter().map(bit).fold(FunctionControl::None, |all, bit| all | bit)
    }

    fn read_parameters(&mut self, source: llvm::Value<'a>, func: Func) -> Result<()> {
        let params = self.module.functions[&func].params.clone();
        for (parameter, &param) in
            source.parameters().zip(&params).filter(|it| !it.0.name().is_empty())
        {
            let name = self.module.symbol(parameter.name());
            self.module.functions[&func].insts.set_name(param, name);
        }
        for (index, &param) in (0..).zip(&params) {
            let attributes = source.attributes(AttributePlace::Parameter(index)).iter();
            let mut attributes: SmallVec<[_; 8]> = attributes
                .map(|attribute| {
                    (
                        parameter_attribute(attribute)
                            .or_else(|| self.amd_parameter_attribute(source, attribute)),
                        attribute,
                    )
                })
                .collect();
            attributes.sort_by_key(|&(kind, _)| (kind.is_none(), kind));
            for (kind, attribute) in attributes {
                self.read_parameter_attribute(func, param, kind, attribute)?;
            }
        }
        if self.is_kernel(source) {
            self.read_argument_metadata(source, func);
        }
        if !self.module.target.is_hlsl() && (source.is_declaration() || self.is_kernel(source)) {
            self.note_handle_parameters(source, func);
        }
        let lists = source.metadata(self.kinds.parameter_decorations);
        for (list, param) in lists.into_iter().flat_map(llvm::Metadata::operands).zip(params) {
            let listed = self.decorations(list)?;
            let ty = self.module.functions[&func].insts.ty(param);
            let is_pointer = ty.and_then(|ty| self.module.storage_class(ty)).is_some();
            if !is_pointer
                && listed
                    .iter()
                    .any(|&(kind, _)| matches!(kind, Decoration::Restrict | Decoration::Aliased))
            {
                return Err(Error::invalid(
                    "!spirv.ParameterDecorations says how a parameter aliases, but it is no pointer",
                ));
            }
            decorations::apply(&mut self.module.functions[&func].insts, param, listed);
        }
        Ok(())
    }

    fn read_parameter_attribute(
        &mut self,
        func: Func,
        param: Inst,
        kind: Option<FunctionParameterAttribute>,
        attribute: llvm::Attribute<'a>,
    ) -> Result<()> {
        let keeps_promises = self.module.target.keeps_promises;
        let tells_pointee = attribute.ty().is_some() || attribute.name() == "dereferenceable";
        if !keeps_promises && !tells_pointee {
            return Ok(());
        }
        if let (Some(_), Some(pointee)) = (kind, attribute.ty()) {
            let pointee = self.ty(pointee)?;
            self.module.functions[&func].insts.decorate(param, Llvm::POINTEE, &operands![pointee]);
        }
        let bytes = || u32::try_from(attribute.int()).ok();
        let (decoration, word) = match (kind, attribute.name()) {
            (Some(kind), _) => (Decoration::FuncParamAttr, Some(kind.0)),
            (_, "align") => (Decoration::Alignment, bytes()),
            // The shader pipeline sizes a reference by this, and does not write it.
            (_, "dereferenceable") if self.module.target.has_logical_pointers => {
                (Decoration::MaxByteOffset, bytes())
            }
            _ => return Ok(()),
        };
        if let Some(word) = word {
            self.module.functions[&func].insts.decorate(param, decoration, &operands![word]);
        }
        Ok(())
    }

    /// SPIR-V gives a function one name, so each exported alias becomes a function of its own.
    fn export_aliases(&mut self) -> Result<()> {
        for alias in self
            .llvm
            .symbols_of(ValueKind::Alias)
            .filter(|&alias| !crate::variables::is_internal(alias))
        {
            let target = resolve_alias(alias);
            if self.module.target.is_hlsl() {
                continue;
            } else if target.kind() != ValueKind::Function {
                self.export_variable_as(target, alias).map_err(inside(alias))?;
            } else {
                let forwarder = self.forwarder(target).map_err(inside(alias))?;
                self.module.remove_linkage(forwarder);
                self.name_global(alias, forwarder.0);
            }
        }
        Ok(())
    }

    /// A second function with the header of `source`, which only calls the first.
    pub(crate) fn forwarder(&mut self, source: llvm::Value<'a>) -> Result<Func> {
        let target = self.function(source)?;
        self.called.insert(target);
        let forwarder = self.declare_function(source)?;
        self.module.edit(forwarder, |builder| builder.forward_to(target).map(|()| forwarder))
    }
}

pub(crate) fn is_variadic(function: llvm::Value<'_>) -> bool {
    function.inner_type().is_some_and(llvm::Type::is_variadic)
}

pub(crate) fn parameter_attribute(
    attribute: llvm::Attribute<'_>,
) -> Option<FunctionParameterAttribute> {
    Some(match attribute.name() {
        "zeroext" => FunctionParameterAttribute::Zext,
        "signext" => FunctionParameterAttribute::Sext,
        "byval" => FunctionParameterAttribute::ByVal,
        "sret" => FunctionParameterAttribute::Sret,
        "noalias" => FunctionParameterAttribute::NoAlias,
        "captures" if attribute.int() == 0 => FunctionParameterAttribute::NoCapture,
        // Drivers with llvm-spirv 14 or 15 abort on `NoReadWrite`.
        "readonly" | "readnone" => FunctionParameterAttribute::NoWrite,
        _ => return None,
    })
}
