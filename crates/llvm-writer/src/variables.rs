//! Module-level variables, and the names and linkage of all symbols.

use crate::fault::ILL_TYPED;
use rspv_ir::{
    self as ir, Decoration, Error, Global, LinkageType, Llvm, Op, StorageClass, Variable,
};
use rspv_llvm::{AttributePlace, Linkage, Type, TypeId, TypeKind, ValueId, ValueKind};

use crate::code::Conversion;
use crate::{Result, Writer};

/// The lists that the linker joins.
const APPENDING: [&str; 5] = [
    "llvm.used",
    "llvm.compiler.used",
    "llvm.global_ctors",
    "llvm.global_dtors",
    "llvm.global.annotations",
];

impl<'a> Writer<'a> {
    fn variables(&self) -> impl Iterator<Item = (Global, Variable)> + use<'a> {
        let ir = self.ir;
        ir.roots.iter().filter_map(move |&global| Some((global, ir.variable(global)?)))
    }

    pub(crate) fn variable_type(&mut self, variable: &Variable) -> Result<TypeId> {
        match variable.contents {
            Some(contents) => self.ty(contents),
            None => Ok(self.llvm.int_type(8)?),
        }
    }

    pub(crate) fn declare_variables(&mut self) -> Result<()> {
        for (global, variable) in self.variables() {
            self.globals[global] =
                self.at_global(global, |writer| writer.declare_variable(global, &variable))?.into();
        }
        Ok(())
    }

    fn declare_variable(&mut self, global: Global, variable: &Variable) -> Result<ValueId> {
        let name = self.linked_name(global).unwrap_or_default();
        let (ty, space) = (self.variable_type(variable)?, self.address_space(variable.class)?);
        let ty = self.structor_list_type(name, ty)?;
        if let Some(earlier) = self.llvm.symbol(name) {
            let is_same = earlier.inner_type().map(Type::id) == Some(ty)
                && earlier.ty().address_space() == space;
            return if is_same { Ok(earlier.id()) } else { Err(clash(name).into()) };
        }
        let symbol = self.llvm.variable(ty, space, name)?;
        self.llvm.symbol_mut(symbol)?.is_constant =
            self.ir.globals.decoration(global, Decoration::Constant).is_some();
        Ok(symbol)
    }

    /// LLVM wants the lists of constructors and destructors to point into the address space of
    /// functions, which SPIR-V's type for such a list may not say. Any other variable keeps its `ty`.
    fn structor_list_type(&mut self, name: &str, ty: TypeId) -> Result<TypeId> {
        let (list, space) = (self.llvm.view(ty), self.llvm.data_layout().program_space);
        let entry =
            list.element().filter(|_| matches!(name, "llvm.global_ctors" | "llvm.global_dtors"));
        let Some(entry) =
            entry.filter(|it| it.member(1).is_some_and(|it| it.address_space() != space))
        else {
            return Ok(ty);
        };
        let (mut members, length) = (entry.subtypes().ids().to_vec(), list.length());
        members[1] = self.llvm.pointer_type(space)?;
        let entry = self.llvm.struct_type("", &members, false)?;
        Ok(self.llvm.array_type(entry, length)?)
    }

    /// `constant` as a `ty`, which differs from its type only in address spaces.
    fn restated(&mut self, constant: ValueId, ty: TypeId) -> Result<ValueId> {
        let (view, wanted) = (self.llvm.view(constant), self.llvm.view(ty));
        match view.kind() {
            _ if view.ty() == wanted => Ok(constant),
            ValueKind::Aggregate => {
                let parts = view
                    .operands()
                    .zip(0..)
                    .filter_map(|(it, at)| Some((it.id(), wanted.member(at)?.id())));
                let parts: Vec<_> = parts.collect();
                let parts: Result<Vec<_>> =
                    parts.into_iter().map(|(it, ty)| self.restated(it, ty)).collect();
                Ok(self.llvm.aggregate(ty, &parts?)?)
            }
            ValueKind::Null => Ok(self.llvm.null(ty)?),
            _ => self.convert(Conversion::Reinterpret, view.without_pointer_casts().id(), ty),
        }
    }

    /// Adds a variable that holds `contents`.
    pub(crate) fn new_variable(
        &mut self,
        name: &str,
        space: u32,
        contents: ValueId,
        linkage: Linkage,
    ) -> Result<ValueId> {
        let ty = self.llvm.type_of(contents);
        let variable = self.llvm.variable(ty, space, name)?;
        self.llvm.set_initialiser(variable, contents)?;
        self.llvm.symbol_mut(variable)?.linkage = linkage;
        Ok(variable)
    }

    /// The name that other modules know a symbol by.
    pub(crate) fn linked_name(&self, global: impl Into<Global>) -> Option<&'a str> {
        Some(self.ir.text(self.ir.linkage(global)?.0))
    }

    /// Comes after all linked names are taken, as only these may get a suffix.
    pub(crate) fn name_internal_symbols(&mut self) {
        let functions = self.ir.functions.keys().map(|func| func.0);
        for global in functions.chain(self.variables().map(|(global, _)| global)) {
            if let (Some(symbol), Some(name)) = (self.written(global), self.ir.name_of(global))
                && (!name.starts_with("llvm.") || self.ir.globals.op(global) != Op::Function)
            {
                self.llvm.set_name(symbol, name);
            }
        }
    }

    /// The linkage of a definition.
    pub(crate) fn linkage(&self, global: Global) -> Linkage {
        match self.ir.linkage(global) {
            Some((_, LinkageType::LinkOnceODR)) => Linkage::LinkOnceOdr,
            Some((_, LinkageType::Import)) => Linkage::AvailableExternally,
            Some((_, LinkageType::Export)) => Linkage::External,
            Some(_) => Linkage::WeakAny,
            None if self.ir.globals.decoration(global, Llvm::PRIVATE).is_some() => Linkage::Private,
            None => Linkage::Internal,
        }
    }

    pub(crate) fn define_variables(&mut self) -> Result<()> {
        for (global, variable) in self.variables() {
            if let Some(symbol) = self.written(global) {
                self.at_global(global, |writer| {
                    writer.initialise(global, &variable, symbol)?;
                    writer.describe_variable(global, symbol)
                })?;
            }
        }
        Ok(())
    }

    /// Whether a variable is like C's `int x;`: without an initialiser, or a scalar whose zero is
    /// spelled `OpConstantNull`, as the LLVM reader spells only that of a `common` one.
    fn is_tentative(&self, variable: &Variable) -> bool {
        let globals = &self.ir.globals;
        let is_null_scalar = |zero: Global| {
            let type_op = globals.ty(zero).map(|ty| self.ir.type_op(ty));
            self.ir.is_from_translator()
                && globals.op(zero) == Op::ConstantNull
                && matches!(type_op, Some(Op::TypeInt | Op::TypeFloat))
        };
        variable.class != StorageClass::Workgroup
            && variable.initialiser.is_none_or(|value| value.global().is_some_and(is_null_scalar))
    }

    fn initialise(&mut self, global: Global, variable: &Variable, symbol: ValueId) -> Result<()> {
        let ty = self.llvm.view(symbol).inner_type().ok_or(ILL_TYPED)?.id();
        let mut linkage = self.linkage(global);
        let comes_from_outside =
            linkage == Linkage::AvailableExternally || is_interface(variable.class);
        let initialiser = match variable.initialiser {
            Some(value) => self.required_constant(value).and_then(|it| self.restated(it, ty))?,
            None if comes_from_outside => return Ok(()),
            None if variable.class == StorageClass::Workgroup => self.llvm.poison(ty)?,
            None => self.llvm.null(ty).or_else(|_| self.llvm.undef(ty))?,
        };
        let view = self.llvm.view(symbol);
        if !view.is_declaration() {
            return Err(clash(view.name()).into());
        } else if APPENDING.contains(&view.name()) {
            linkage = Linkage::Appending;
        } else if linkage == Linkage::External
            && !view.is_constant_variable()
            && self.is_tentative(variable)
            && self.llvm.view(initialiser).is_null()
        {
            linkage = Linkage::Common;
        }
        let is_text = view.is_constant_variable()
            && variable.class == StorageClass::UniformConstant
            && is_text(self.llvm.view(ty));
        self.llvm.set_initialiser(symbol, initialiser)?;
        let symbol = self.llvm.symbol_mut(symbol)?;
        (symbol.linkage, symbol.unnamed_addr) = (linkage, is_text.into());
        Ok(())
    }

    fn describe_variable(&mut self, global: Global, symbol: ValueId) -> Result<()> {
        for decor in self.ir.globals.decorations(global) {
            match decor.kind {
                Decoration::Alignment | Decoration::AlignmentId => {
                    let bytes = self.decoration_number(decor)?;
                    self.llvm.set_alignment(symbol, bytes)?;
                }
                Decoration::IOPipeStorageINTEL => {
                    self.attach_operands(symbol, "io_pipe_id", decor.operands)?
                }
                Llvm::ATTRIBUTE => {
                    self.add_named_attribute(symbol, AttributePlace::Function, decor.operands)?
                }
                Decoration::HostAccessINTEL if self.ir.is_for_amd() => {
                    self.llvm.symbol_mut(symbol)?.is_externally_initialised = true
                }
                Decoration::Volatile => self.mark_volatile_variable(global, symbol),
                _ => self.add_string_attribute(symbol, AttributePlace::Function, decor),
            }
        }
        if self.ir.target.is_hlsl() {
            return self.attach_interface_decorations(global, symbol);
        }
        self.annotate_global(symbol, global)?;
        if self.options.target_env == ir::TargetEnv::SpvIr {
            self.attach_decorations(symbol, self.ir.globals.decorations(global), true)?;
        }
        Ok(())
    }

    /// Adds a list that the linker joins with those of other modules.
    pub(crate) fn appending_list(
        &mut self,
        name: &str,
        entries: &[ValueId],
        section: Option<&str>,
    ) -> Result<()> {
        let Some(element) = entries.first().map(|&first| self.llvm.type_of(first)) else {
            return Ok(());
        };
        if self.llvm.symbol(name).is_some() {
            return Err(clash(name).into());
        }
        let ty = self.llvm.array_type(element, entries.len() as u64)?;
        let contents = self.llvm.aggregate(ty, entries)?;
        let list = self.new_variable(name, 0, contents, Linkage::Appending)?;
        self.llvm.symbol_mut(list)?.section = section.map(Into::into);
        Ok(())
    }

    /// The address of a symbol in address space 0, as the entries of such lists have it.
    pub(crate) fn plain_address(&mut self, symbol: ValueId) -> Result<ValueId> {
        let plain = self.llvm.pointer_type(0)?;
        self.convert(Conversion::Reinterpret, symbol, plain)
    }

    /// A literal structure of constants.
    pub(crate) fn tuple(&mut self, members: &[ValueId]) -> Result<ValueId> {
        let types: Vec<_> = members.iter().map(|&member| self.llvm.type_of(member)).collect();
        let ty = self.llvm.struct_type("", &types, false)?;
        Ok(self.llvm.aggregate(ty, members)?)
    }
}

/// Whether the host or the pipeline provides variables of this class.
fn is_interface(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Input
            | StorageClass::Output
            | StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant
    )
}

fn is_text(ty: Type<'_>) -> bool {
    ty.kind() == TypeKind::Array && ty.element().is_some_and(|element| element.int_width() == 8)
}

#[cold]
pub(crate) fn clash(name: &str) -> Error {
    Error::invalid(format!("two different symbols are linked as `{name}`"))
}
