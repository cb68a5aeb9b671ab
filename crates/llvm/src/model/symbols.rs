//! Functions, variables and aliases.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{
    AttributeList, Block, BlockId, CallingConvention, Cursor, Entry, Linkage, Module, Span, Text,
};
use super::{TypeId, TypeKind, Value, ValueId, ValueKind};
use crate::fault::{Built, IllFormed, require};

/// What describes a function, a variable or an alias.
#[derive(Clone)]
pub struct Symbol {
    /// Who else can see it, and what a second definition means.
    pub linkage: Linkage,
    /// The convention of a function.
    pub convention: CallingConvention,
    /// The section.
    pub section: Option<Arc<str>>,
    /// A variable is declared `constant`.
    pub is_constant: bool,
    /// A variable is marked `externally_initialized`.
    pub is_externally_initialised: bool,
    /// 1 for `unnamed_addr`, and 2 for `local_unnamed_addr`.
    pub unnamed_addr: u8,
    /// The model of a `thread_local` variable, from 1.
    pub thread_local: u8,
    pub(crate) visibility: u8,
    pub(crate) is_dso_local: bool,
    pub(crate) id: ValueId,
    pub(crate) name: Text,
    pub(crate) ty: TypeId,
    pub(crate) attributes: AttributeList,
    /// The initialiser, the aliasee, the resolver or the personality.
    pub(crate) target: Option<ValueId>,
    /// Positions of local values.
    pub(crate) parameters: Span,
    pub(crate) blocks: Span,
}

#[derive(Default)]
pub(crate) struct Symbols {
    pub all: Vec<Symbol>,
    /// Those with a name, each with its hash.
    named: HashTable<(u64, ValueId)>,
}

impl Module {
    pub(crate) fn add_symbol(&mut self, kind: ValueKind, ty: TypeId, space: u32) -> Built<ValueId> {
        let entry = Entry::new(kind, self.pointer_type(space)?);
        let id = self.values.push_global(Entry { extra: self.symbols.all.len() as u32, ..entry });
        self.symbols.all.push(Symbol {
            linkage: Linkage::External,
            convention: CallingConvention::C,
            section: None,
            is_constant: false,
            is_externally_initialised: false,
            unnamed_addr: 0,
            thread_local: 0,
            visibility: 0,
            is_dso_local: false,
            id,
            name: Text::default(),
            ty,
            attributes: AttributeList::default(),
            target: None,
            parameters: Span::default(),
            blocks: Span::default(),
        });
        Ok(id)
    }

    /// Declares an external variable.
    pub fn variable(&mut self, ty: TypeId, address_space: u32, name: &str) -> Built<ValueId> {
        require(self.view(ty).is_data(), "a variable holds what is not data")?;
        let variable = self.add_symbol(ValueKind::Variable, ty, address_space)?;
        self.set_name(variable, name);
        Ok(variable)
    }

    /// Declares an external function, with the C convention.
    pub fn function(&mut self, ty: TypeId, address_space: u32, name: &str) -> Built<ValueId> {
        require(self.view(ty).kind() == TypeKind::Function, "a function has another type")?;
        let function = self.add_symbol(ValueKind::Function, ty, address_space)?;
        self.set_name(function, name);
        Ok(function)
    }

    /// Starts the body of a function, which will have `count` blocks. Its instructions must follow,
    /// in order, before those of any other function.
    pub(crate) fn start_body(&mut self, function: ValueId, count: usize) -> Built<Cursor> {
        let view = self.view(function);
        let is_new = view.kind() == ValueKind::Function && view.is_declaration();
        require(is_new && count > 0, "a function has no block, or two bodies")?;
        let first = self.local_count();
        let signature = self.symbol_mut(function)?.ty;
        for &ty in self.types.data[signature].parts.iter().skip(1) {
            self.values.push_local(Entry::new(ValueKind::Argument, ty));
        }
        let (parameters, start) = (Span::between(first, self.local_count()), self.blocks.len());
        (0..count).for_each(|_| _ = self.blocks.push(Default::default()));
        let symbol = self.symbol_mut(function)?;
        (symbol.parameters, symbol.blocks) = (parameters, Span::between(start, start + count));
        Ok(Cursor { open: start as u32..(start + count) as u32, start: self.local_count() })
    }

    /// What describes a function, a variable or an alias, to change it.
    pub fn symbol_mut(&mut self, value: ValueId) -> Built<&mut Symbol> {
        self.view(value).symbol().ok_or(IllFormed("a value is not a symbol"))?;
        Ok(&mut self.symbols.all[self.values.entry(value).extra as usize])
    }

    /// Defines a variable.
    pub fn set_initialiser(&mut self, variable: ValueId, initialiser: ValueId) -> Built<()> {
        let (own, value) = (self.view(variable), self.view(initialiser));
        let suits = own.kind() == ValueKind::Variable && own.inner_type() == Some(value.ty());
        require(suits && value.is_constant(), "an initialiser does not suit its variable")?;
        self.symbol_mut(variable)?.target = Some(initialiser);
        Ok(())
    }

    /// Gives a symbol a name in place of any that it has.
    pub(crate) fn name_symbol(&mut self, value: ValueId, name: &str) {
        let (mut unique, mut suffix) = (std::borrow::Cow::Borrowed(name), self.symbols.named.len());
        while self.symbol(&unique).is_some_and(|other| other.id != value) {
            (unique, suffix) = (format!("{name}.{suffix}").into(), suffix + 1);
        }
        let (hash, name) = (FxBuildHasher.hash_one(&*unique), self.add_text(&unique));
        if let Ok(symbol) = self.symbol_mut(value) {
            symbol.name = name;
            self.symbols.named.insert_unique(hash, (hash, value), |&(hash, _)| hash);
        }
    }

    /// The function, variable or alias called `name`.
    pub fn symbol(&self, name: &str) -> Option<Value<'_>> {
        let is_it = |&(_, id): &(u64, ValueId)| self.view(id).name() == name;
        Some(self.view(self.symbols.named.find(FxBuildHasher.hash_one(name), is_it)?.1))
    }

    /// Every symbol, in the order they were made.
    pub fn symbols(&self) -> impl Iterator<Item = Value<'_>> + Clone {
        let all = self.symbols.all.iter().map(|symbol| self.view(symbol.id));
        all.filter(|value| value.symbol().is_some())
    }

    /// The symbols of one kind.
    pub fn symbols_of(&self, kind: ValueKind) -> impl Iterator<Item = Value<'_>> + Clone {
        self.symbols().filter(move |symbol| symbol.kind() == kind)
    }

    /// The functions, declarations included.
    pub fn functions(&self) -> impl Iterator<Item = Value<'_>> + Clone {
        self.symbols_of(ValueKind::Function)
    }

    /// The global variables.
    pub fn variables(&self) -> impl Iterator<Item = Value<'_>> + Clone {
        self.symbols_of(ValueKind::Variable)
    }

    /// Whether each symbol and constant, by its position, is an operand of anything.
    pub fn used_globals(&self) -> Vec<bool> {
        let mut used = vec![false; self.global_count()];
        let targets = self.symbols.all.iter().filter_map(|symbol| symbol.target.as_ref());
        for operand in self.values.operands.0.iter().chain(targets).filter(|it| !it.is_local()) {
            used[operand.position()] = true;
        }
        used
    }
}

impl<'a> Value<'a> {
    /// What describes a function, a variable or an alias.
    #[inline]
    pub fn symbol(self) -> Option<&'a Symbol> {
        use ValueKind::{Alias, Function, IFunc, Variable};
        let is_symbol = matches!(self.kind(), Function | Variable | Alias | IFunc);
        is_symbol.then(|| &self.module.symbols.all[self.entry().extra as usize])
    }

    /// The linkage of a symbol.
    pub fn linkage(self) -> Linkage {
        self.symbol().map_or(Linkage::External, |symbol| symbol.linkage)
    }

    /// Whether a symbol is defined in another module.
    pub fn is_declaration(self) -> bool {
        self.symbol().is_some_and(|symbol| match self.kind() {
            ValueKind::Function => symbol.blocks.len == 0,
            _ => symbol.target.is_none(),
        })
    }

    /// The section of a variable or function.
    pub fn section(self) -> Option<&'a str> {
        self.symbol()?.section.as_deref()
    }

    /// Whether a variable is declared `constant`.
    pub fn is_constant_variable(self) -> bool {
        self.symbol().is_some_and(|symbol| symbol.is_constant)
    }

    /// Whether a variable is marked `externally_initialized`.
    pub fn is_externally_initialised(self) -> bool {
        self.symbol().is_some_and(|symbol| symbol.is_externally_initialised)
    }

    /// Whether a variable is `thread_local`.
    pub fn is_thread_local(self) -> bool {
        self.symbol().is_some_and(|symbol| symbol.thread_local != 0)
    }

    fn target(self, kind: ValueKind) -> Option<Value<'a>> {
        (self.kind() == kind).then(|| Some(self.at(self.symbol()?.target?)))?
    }

    /// The initialiser of a variable.
    pub fn initialiser(self) -> Option<Value<'a>> {
        self.target(ValueKind::Variable)
    }

    /// The routine that handles the exceptions of a function.
    pub fn personality(self) -> Option<Value<'a>> {
        self.target(ValueKind::Function)
    }

    /// What an alias stands for.
    pub fn aliasee(self) -> Option<Value<'a>> {
        self.target(ValueKind::Alias)
    }

    /// The blocks of a function, entry first.
    pub fn blocks(
        self,
    ) -> impl ExactSizeIterator<Item = Block<'a>> + DoubleEndedIterator + Clone + use<'a> {
        let span = self.symbol().map_or(Span::default(), |symbol| symbol.blocks);
        span.range().map(move |index| self.at(BlockId::from_u32(index as u32)))
    }

    /// The positions of a function's arguments and instructions.
    pub fn locals(self) -> std::ops::Range<usize> {
        let start = self.symbol().map_or(0, |symbol| symbol.parameters.start as usize);
        let end =
            self.blocks().next_back().map_or(start, |last| last.data().instructions.range().end);
        start..end.max(start)
    }

    /// The instructions of a function.
    pub fn instructions(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        let locals = self.locals();
        let start = (locals.start + self.parameters().len()).min(locals.end);
        (start..locals.end).map(move |position| self.at(ValueId::local(position)))
    }

    /// The parameters of a function that has a body.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        let span = self.symbol().map_or(Span::default(), |symbol| symbol.parameters);
        span.range().map(move |position| self.at(ValueId::local(position)))
    }

    /// The name without type suffixes, such as `llvm.memcpy`, of an intrinsic that some LLVM has.
    pub fn intrinsic_name(self) -> Option<&'a str> {
        let name = Some(self.name()).filter(|_| self.kind() == ValueKind::Function)?;
        crate::versions::intrinsics::base_name(name)
    }

    /// The calling convention of a function or a call.
    pub fn calling_convention(self) -> CallingConvention {
        let own = self.symbol().map(|symbol| symbol.convention);
        own.or_else(|| Some(self.call()?.convention)).unwrap_or_default()
    }
}
