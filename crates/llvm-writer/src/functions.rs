//! Function headers.

use rspv_ir::{self as ir, Func, FunctionControl, Llvm, Operands};
use rspv_llvm::{
    AttributePlace, CallingConvention, IllTyped, NewAttribute, Type, Value, ValueKind,
};

use rustc_hash::FxHashSet;

use crate::variables::clash;
use crate::{Result, Writer, Written};

impl<'a> Writer<'a> {
    pub(crate) fn declare_functions(&mut self) -> Result<()> {
        let mut defined = FxHashSet::default();
        let in_code_section = self.functions_in_code_section();
        for (&func, body) in &self.ir.functions {
            if !self.kernels.is_dropped(func) {
                let space =
                    if in_code_section.contains(&func.0) { self.code_address_space()? } else { 0 };
                let declared = self.at_global(func.0, |writer| {
                    writer.declare_function(func, body, space, &mut defined)
                })?;
                self.globals[func.0] = Written::Constant(declared);
            }
        }
        Ok(())
    }

    fn declare_function(
        &mut self,
        func: Func,
        body: &'a ir::Function,
        space: u32,
        defined: &mut FxHashSet<&'a str>,
    ) -> Result<Value<'a>> {
        let (mut name, convention) = self.name_and_convention(func, body);
        // Of several variants of one function, the first keeps the name.
        if !body.is_declaration() && !defined.insert(name) {
            name = "";
        }
        let is_intrinsic = name.starts_with("llvm.");
        let ty = self.function_type(func, is_intrinsic)?;
        if let Ok(intrinsic) = self.llvm.intrinsic(name, ty) {
            return Ok(intrinsic);
        }
        // Declarations that differ only in what their pointers point to are one function in LLVM.
        let function = match self.llvm.module().symbol(name) {
            // The names of a shader's builtins do not spell every type, so LLVM numbers them.
            Some(earlier)
                if self.ir.is_shader()
                    && body.is_declaration()
                    && earlier.inner_type() != Some(ty) =>
            {
                self.llvm.function(ty, name, convention, space)?
            }
            Some(earlier) if body.is_declaration() => return Ok(earlier),
            Some(earlier) if earlier.inner_type() == Some(ty) => earlier,
            Some(_) => return Err(clash(name).into()),
            None => self.llvm.function(ty, name, convention, space)?,
        };
        if !body.is_declaration() && convention != CallingConvention::SPIR_KERNEL {
            let lost_its_name = name.is_empty() && self.ir.linkage(func).is_some();
            let linkage =
                if lost_its_name { rspv_llvm::Linkage::Internal } else { self.linkage(func.0) };
            self.llvm.set_linkage(function, linkage);
        }
        self.describe_function(func, body, function)?;
        Ok(function)
    }

    /// The name is empty for a function that nothing outside the module can name.
    fn name_and_convention(&self, func: Func, body: &ir::Function) -> (&'a str, CallingConvention) {
        if let Some(name) = self.kernels.name_of(func) {
            return (name, CallingConvention::SPIR_KERNEL);
        }
        let name =
            if body.is_declaration() { self.ir.name_of(func) } else { self.linked_name(func) };
        let name = name.filter(|name| !self.kernels.is_name(name));
        let is_c = self.ir.globals.decoration(func.0, Llvm::C_CONVENTION).is_some();
        (
            name.unwrap_or_default(),
            if is_c { CallingConvention::C } else { CallingConvention::SPIR_FUNC },
        )
    }

    /// The type that `func` is called with.
    pub(crate) fn function_type(&mut self, func: Func, is_intrinsic: bool) -> Result<Type<'a>> {
        let ty = self.ty(self.ir.signature(func).ok_or(IllTyped)?)?;
        let is_variadic = self.ir.globals.decoration(func.0, Llvm::VARIADIC).is_some();
        if !is_variadic && !is_intrinsic {
            return Ok(ty);
        }
        let (result, parameters) = ty.signature().ok_or(IllTyped)?;
        let result = if is_intrinsic { self.literal(result)? } else { result };
        Ok(self.llvm.function_type(result, parameters, is_variadic)?)
    }

    /// Gives `function` the attributes of `func` and of its parameters.
    pub(crate) fn describe_function(
        &mut self,
        func: Func,
        body: &'a ir::Function,
        function: Value<'a>,
    ) -> Result<()> {
        let control = FunctionControl(self.ir.globals.operands(func.0).word(0)?);
        // A private function is one of our own making, and needs no attribute.
        if self.ir.globals.decoration(func.0, Llvm::PRIVATE).is_none() {
            let is_hidden =
                body.is_declaration() || self.linkage(func.0) == rspv_llvm::Linkage::WeakAny;
            self.add_control_attributes(function, control, is_hidden);
        }
        for decor in self.ir.globals.decorations(func.0) {
            match decor.kind {
                Llvm::ATTRIBUTE => {
                    self.add_named_attribute(function, AttributePlace::Function, decor.operands)?
                }
                _ => self.add_value_attribute(function, AttributePlace::Return, None, decor)?,
            }
        }
        for (index, &parameter) in (0..).zip(&body.params) {
            let ty = body.insts.ty(parameter);
            for decor in body.insts.decorations(parameter) {
                self.add_value_attribute(function, AttributePlace::Parameter(index), ty, decor)?;
            }
            if let (Some(name), Some(value)) =
                (body.insts.name(parameter), function.parameter(index))
            {
                self.llvm.set_name(value, self.ir.text(name));
            }
        }
        self.add_function_float_controls(func, function);
        self.annotate_global(function, func.0)?;
        self.attach_parameter_decorations(function, body)?;
        self.attach_fpga_metadata(func, body, function)
    }

    fn add_control_attributes(
        &self,
        function: Value<'a>,
        control: FunctionControl,
        is_hidden: bool,
    ) {
        let add =
            |attribute| self.llvm.add_attribute(function, AttributePlace::Function, attribute);
        add(NewAttribute::Flag("nounwind"));
        // LLVM allows `optnone` only with `noinline`, and that only without `alwaysinline`.
        if control.contains(FunctionControl::OptNoneEXT) {
            add(NewAttribute::Flag("optnone"));
            add(NewAttribute::Flag("noinline"));
        } else if control.contains(FunctionControl::DontInline) {
            add(NewAttribute::Flag("noinline"));
        } else if control.contains(FunctionControl::Inline) {
            add(NewAttribute::Flag("alwaysinline"));
        }
        // What a definition does, LLVM finds out by itself, unless another may take its place.
        let memory = match is_hidden {
            true if control.contains(FunctionControl::Const) => NewAttribute::ReadsNothing,
            true if control.contains(FunctionControl::Pure) => NewAttribute::OnlyReads,
            _ => return,
        };
        add(memory);
        add(NewAttribute::Flag("willreturn"));
    }

    /// Marks each function that leads to a barrier or another convergent call, so that an optimiser
    /// does not move calls of it between branches. Nothing calls a kernel.
    pub(crate) fn spread_convergence(&self) {
        let is_convergent =
            |function: &Value<'_>| function.attributes(AttributePlace::Function).has("convergent");
        let mut pending: Vec<_> = self.llvm.module().functions().filter(is_convergent).collect();
        while let Some(callee) = pending.pop() {
            for caller in callee.users().filter_map(|call| call.block()?.function()) {
                if !is_convergent(&caller)
                    && caller.calling_convention() == CallingConvention::SPIR_FUNC
                {
                    self.llvm.add_attribute(
                        caller,
                        AttributePlace::Function,
                        NewAttribute::Flag("convergent"),
                    );
                    pending.push(caller);
                }
            }
        }
    }

    /// The LLVM function that gets the code of `func`.
    pub(crate) fn function_to_define(&self, func: Func) -> Result<Value<'a>> {
        let function =
            self.written(func).filter(|it| it.kind() == ValueKind::Function).ok_or(IllTyped)?;
        if !function.is_declaration() {
            return Err(clash(&function.name()).into());
        }
        Ok(function)
    }
}
