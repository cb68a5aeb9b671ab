//! Module-level variables, and the names and linkage of all symbols.

use rspv_ir::{
    self as ir, Decoration, Error, Global, LinkageType, Llvm, Op, Operands, StorageClass,
};
use rspv_llvm::{AttributePlace, IllTyped, Linkage, Type, TypeKind, Value};

use crate::code::Operation;
use crate::{Result, Writer, Written};

/// The lists that the linker joins.
const APPENDING: [&str; 5] = [
    "llvm.used",
    "llvm.compiler.used",
    "llvm.global_ctors",
    "llvm.global_dtors",
    "llvm.global.annotations",
];

/// An `OpVariable` or `OpUntypedVariableKHR`, decoded.
pub(crate) struct Variable {
    pub(crate) class: StorageClass,
    /// What it holds, which an untyped variable need not say.
    pub(crate) contents: Option<ir::Type>,
    pub(crate) initialiser: Option<ir::Value>,
}

impl Variable {
    pub(crate) fn of(module: &ir::Module, it: Operation<'_>) -> Option<Variable> {
        let contents = match it.op {
            Op::Variable => module.pointee(it.ty?),
            Op::UntypedVariableKHR => it.operands.ty(1).ok(),
            _ => return None,
        };
        let class = StorageClass(it.operands.first()?.word()?);
        Some(Variable { class, contents, initialiser: it.operands.last()?.value() })
    }
}

impl<'a> Writer<'a> {
    fn variables(&self) -> impl Iterator<Item = (Global, Variable)> + use<'a> {
        let ir = self.ir;
        let decode =
            move |&global| Some((global, Variable::of(ir, Operation::of(&ir.globals, global))?));
        ir.roots.iter().filter_map(decode)
    }

    /// The sampler constant that `pointer` holds, if it is a module-level variable with one.
    pub(crate) fn stored_sampler(&self, pointer: ir::Value) -> Option<ir::Value> {
        let variable = Variable::of(self.ir, Operation::of(&self.ir.globals, pointer.global()?))?;
        let initialiser = variable.initialiser?;
        (self.ir.globals.op(initialiser.global()?) == Op::ConstantSampler).then_some(initialiser)
    }

    pub(crate) fn variable_type(&mut self, variable: &Variable) -> Result<Type<'a>> {
        match variable.contents {
            Some(contents) => self.ty(contents),
            None => Ok(self.llvm.int_type(8)?),
        }
    }

    pub(crate) fn declare_variables(&mut self) -> Result<()> {
        for (global, variable) in self.variables() {
            if self.stored_sampler(global.into()).is_none() {
                let declared =
                    self.at_global(global, |writer| writer.declare_variable(global, &variable))?;
                self.globals[global] = Written::Constant(declared);
            }
        }
        Ok(())
    }

    fn declare_variable(&mut self, global: Global, variable: &Variable) -> Result<Value<'a>> {
        let name = self.linked_name(global).unwrap_or_default();
        let (ty, space) = (self.variable_type(variable)?, self.address_space(variable.class)?);
        if let Some(earlier) = self.llvm.module().symbol(name) {
            let is_same = earlier.inner_type() == Some(ty) && earlier.ty().address_space() == space;
            return if is_same { Ok(earlier) } else { Err(clash(name).into()) };
        }
        let constant = self.ir.globals.decoration(global, Decoration::Constant).is_some();
        Ok(self.llvm.variable(ty, space, name, constant)?)
    }

    /// The name that other modules know a symbol by.
    pub(crate) fn linked_name(&self, global: impl Into<Global>) -> Option<&'a str> {
        Some(self.ir.text(self.ir.linkage(global)?.0))
    }

    /// Comes after all linked names are taken, as only these may get a suffix.
    pub(crate) fn name_internal_symbols(&self) {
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

    fn initialise(&mut self, global: Global, variable: &Variable, symbol: Value<'a>) -> Result<()> {
        let ty = symbol.inner_type().ok_or(IllTyped)?;
        let mut linkage = self.linkage(global);
        let comes_from_outside =
            linkage == Linkage::AvailableExternally || is_interface(variable.class);
        let initialiser = match variable.initialiser {
            Some(value) => self.required_constant(value)?,
            None if comes_from_outside => return Ok(()),
            None if variable.class == StorageClass::Workgroup => self.llvm.poison(ty)?,
            None => self.llvm.null(ty).or_else(|_| self.llvm.undef(ty))?,
        };
        if linkage == Linkage::External
            && !symbol.is_constant_variable()
            && self.is_tentative(variable)
        {
            linkage = Linkage::Common;
        }
        if !symbol.is_declaration() {
            return Err(clash(&symbol.name()).into());
        }
        self.llvm.set_initialiser(symbol, initialiser)?;
        let appends = APPENDING.contains(&&*symbol.name());
        self.llvm.set_linkage(symbol, if appends { Linkage::Appending } else { linkage });
        if symbol.is_constant_variable()
            && variable.class == StorageClass::UniformConstant
            && is_text(ty)
        {
            self.llvm.set_unnamed_addr(symbol);
        }
        Ok(())
    }

    fn describe_variable(&mut self, global: Global, symbol: Value<'a>) -> Result<()> {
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
                    self.llvm.set_externally_initialised(symbol)
                }
                Decoration::Volatile => self.mark_volatile_variable(global, symbol),
                _ => self.add_string_attribute(symbol, AttributePlace::Function, decor),
            }
        }
        if self.ir.is_shader() {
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
        &self,
        name: &str,
        entries: &[Value<'a>],
    ) -> Result<Option<Value<'a>>> {
        let Some(first) = entries.first() else {
            return Ok(None);
        };
        if self.llvm.module().symbol(name).is_some() {
            return Err(clash(name).into());
        }
        let ty = self.llvm.array_type(first.ty(), entries.len() as u64)?;
        let list = self.llvm.variable(ty, 0, name, false)?;
        self.llvm.set_initialiser(list, self.llvm.aggregate(ty, entries)?)?;
        self.llvm.set_linkage(list, Linkage::Appending);
        Ok(Some(list))
    }

    /// A literal structure of constants.
    pub(crate) fn tuple(&self, members: &[Value<'a>]) -> Result<Value<'a>> {
        let types: Vec<_> = members.iter().map(|member| member.ty()).collect();
        Ok(self.llvm.aggregate(self.llvm.struct_type("", &types, false)?, members)?)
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
