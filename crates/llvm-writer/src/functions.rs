//! Function headers.

use crate::fault::ILL_TYPED;
use rspv_ir::{self as ir, Func, FunctionControl, Llvm, Operands};
use rspv_llvm::{
    AttributePlace, CallingConvention, Linkage, NewAttribute, Type, TypeId, Value, ValueId,
    ValueKind,
};

use rustc_hash::FxHashSet;

use crate::variables::clash;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn declare_functions(&mut self) -> Result<()> {
        let mut taken: FxHashSet<&str> = FxHashSet::default();
        let kernel_names = self.kernels.values().copied().collect();
        let in_code_section = self.functions_in_code_section();
        for (&func, body) in &self.ir.functions {
            let (mut name, convention) = self.name_and_convention(func, body, &kernel_names);
            // Of several variants of one function, the first keeps the name.
            if !body.is_declaration() && !taken.insert(name) {
                if convention == CallingConvention::SPIR_KERNEL {
                    return Err(clash(name).into());
                }
                name = "";
            }
            let space = match in_code_section.contains(&func.0) {
                true => self.code_address_space()?,
                false => self.llvm.data_layout().program_space,
            };
            self.globals[func.0] = self
                .at_global(func.0, |writer| {
                    writer.declare_function(func, body, name, convention, space)
                })?
                .into();
        }
        Ok(())
    }

    fn declare_function(
        &mut self,
        func: Func,
        body: &'a ir::Function,
        name: &str,
        convention: CallingConvention,
        space: u32,
    ) -> Result<ValueId> {
        let is_intrinsic = name.starts_with("llvm.");
        let ty = self.function_type(func, is_intrinsic)?;
        let is_same = |earlier: Value<'_>| earlier.inner_type().map(Type::id) == Some(ty);
        // Declarations that differ only in what their pointers point to are one function in LLVM.
        let function = match self.llvm.symbol(name).map(|earlier| (earlier.id(), is_same(earlier)))
        {
            _ if is_intrinsic && let Ok(intrinsic) = self.llvm.intrinsic(name, ty) => intrinsic,
            // The names of a shader's builtins do not spell every type, so they are numbered.
            Some((_, false)) if self.ir.target.is_hlsl() && body.is_declaration() => {
                self.llvm.function(ty, space, name)?
            }
            Some((earlier, _)) if body.is_declaration() => return Ok(earlier),
            Some((earlier, true)) => earlier,
            Some(_) => return Err(clash(name).into()),
            None => self.llvm.function(ty, space, name)?,
        };
        let linkage = match self.linkage(func.0) {
            _ if body.is_declaration() || convention == CallingConvention::SPIR_KERNEL => {
                Linkage::External
            }
            _ if name.is_empty() && self.ir.linkage(func).is_some() => Linkage::Internal,
            own => own,
        };
        let symbol = self.llvm.symbol_mut(function)?;
        (symbol.linkage, symbol.convention) =
            (linkage, if is_intrinsic { CallingConvention::C } else { convention });
        self.describe_function(func, body, function)?;
        Ok(function)
    }

    /// The name is empty for a function that nothing outside the module can name.
    fn name_and_convention(
        &self,
        func: Func,
        body: &ir::Function,
        kernel_names: &FxHashSet<&str>,
    ) -> (&'a str, CallingConvention) {
        if let Some(name) = self.kernels.get(&func) {
            return (name, CallingConvention::SPIR_KERNEL);
        }
        let name =
            if body.is_declaration() { self.ir.name_of(func) } else { self.linked_name(func) };
        let name = name.filter(|name| !kernel_names.contains(name));
        let is_c = self.ir.globals.decoration(func.0, Llvm::C_CONVENTION).is_some();
        (
            name.unwrap_or_default(),
            if is_c { CallingConvention::C } else { self.usual_convention() },
        )
    }

    /// The convention of a function that is no kernel.
    pub(crate) fn usual_convention(&self) -> CallingConvention {
        match self.options.address_spaces.is_amdgpus() {
            true => CallingConvention::C,
            false => CallingConvention::SPIR_FUNC,
        }
    }

    /// The type that `func` is called with.
    pub(crate) fn function_type(&mut self, func: Func, is_intrinsic: bool) -> Result<TypeId> {
        let ty = self.ty(self.ir.signature(func).ok_or(ILL_TYPED)?)?;
        let is_variadic = self.ir.globals.decoration(func.0, Llvm::VARIADIC).is_some();
        if !is_variadic && !is_intrinsic {
            return Ok(ty);
        }
        let mut parts = self.llvm.view(ty).subtypes().ids().to_vec();
        let (result, parameters) = parts.split_first_mut().ok_or(ILL_TYPED)?;
        if is_intrinsic {
            *result = self.literal(*result)?;
        }
        Ok(self.llvm.function_type(*result, parameters, is_variadic)?)
    }

    /// Gives `function` the attributes of `func` and of its parameters.
    fn describe_function(
        &mut self,
        func: Func,
        body: &'a ir::Function,
        function: ValueId,
    ) -> Result<()> {
        let control = FunctionControl(self.ir.globals.operands(func.0).word(0)?);
        // A private function is one of our own making, and needs no attribute.
        if self.ir.globals.decoration(func.0, Llvm::PRIVATE).is_none() {
            let is_hidden = body.is_declaration() || self.linkage(func.0) == Linkage::WeakAny;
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
        }
        self.add_function_float_controls(func, function);
        self.annotate_global(function, func.0)
    }

    pub(crate) fn attach_function_metadata(&mut self) -> Result<()> {
        let argument_types = self.preserved_argument_types();
        self.ir.functions.iter().try_for_each(|(&func, body)| {
            self.at_global(func.0, |writer| {
                let function = writer.written(func).ok_or(ILL_TYPED)?;
                if let Some(&name) = writer.kernels.get(&func) {
                    writer.describe_arguments(function, name, body, &argument_types)?;
                }
                writer.attach_parameter_decorations(function, body)?;
                writer.attach_fpga_metadata(func, body, function)
            })
        })
    }

    fn add_control_attributes(
        &mut self,
        function: ValueId,
        control: FunctionControl,
        is_hidden: bool,
    ) {
        let mut add =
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

    /// The LLVM function that gets the code of `func`.
    pub(crate) fn function_to_define(&self, func: Func) -> Result<ValueId> {
        let function = self.llvm.view(self.written(func).ok_or(ILL_TYPED)?);
        if function.kind() != ValueKind::Function || !function.is_declaration() {
            return Err(clash(function.name()).into());
        }
        Ok(function.id())
    }
}
