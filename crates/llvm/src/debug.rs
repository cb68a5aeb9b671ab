//! Debug metadata, read and made as flat lists of fields, and the records of instructions.

use std::borrow::Cow;
use std::mem::MaybeUninit;

use rspv_ir::debug::{Field, Kind};

use crate::ffi::{Bytes, Slice, view};
use crate::{Block, Builder, Metadata, Module, Value};

/// What a field holds.
#[derive(Clone, Debug)]
pub enum Item<'a, 'b> {
    /// A number, or the bits of a constant.
    Number(u64),
    /// A string.
    Text(Cow<'b, str>),
    /// A node.
    Node(Metadata<'a>),
    /// A tuple.
    List(&'b [Option<Metadata<'a>>]),
    /// The elements of an expression.
    Words(&'b [u64]),
    /// A variable or a function. To make a node, give it as metadata instead.
    Global(Value<'a>),
}

#[repr(C, u8)]
enum RawItem<'a, 'b> {
    Number(u64),
    Text(Bytes<'b>),
    Node(Metadata<'a>),
    List(Slice<'b, Option<Metadata<'a>>>),
    Words(Slice<'b, u64>),
    Global(Value<'a>),
}

#[repr(C)]
struct Entry<'a, 'b>(Field, RawItem<'a, 'b>);

/// The fields of a node that are not empty, in an order that is fixed for each kind.
#[repr(C)]
pub struct Description<'a> {
    left: usize,
    entries: [MaybeUninit<Entry<'a, 'a>>; 24],
    next: usize,
}

/// The parts of a `DILocation`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Place<'a> {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
    /// The function or block.
    pub scope: Option<Metadata<'a>>,
    /// The location of the call that the scope was inlined at.
    pub inlined_at: Option<Metadata<'a>>,
}

/// The parts of a `#dbg_declare` or a `#dbg_value`. Those of a label are all empty.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Record<'a> {
    /// The `DILocalVariable`.
    pub variable: Option<Metadata<'a>>,
    /// The `DIExpression`.
    pub expression: Option<Metadata<'a>>,
    /// The `DILocation`.
    pub location: Option<Metadata<'a>>,
    /// The value, if there is exactly one and it is defined.
    pub operand: Option<Value<'a>>,
    /// Whether it is a `#dbg_declare`.
    pub is_address: bool,
    /// Whether the value stands in a `DIArgList`.
    pub is_list: bool,
}

view! {
    /// A record in the list of an instruction.
    RecordLink
}

/// The location of an instruction; as an iterator, the records before it.
#[repr(C)]
pub struct Site<'a> {
    /// The `DILocation`.
    pub location: Option<Metadata<'a>>,
    next: Option<RecordLink<'a>>,
}

/// What a distinct node holds for a field whose content cannot be made yet.
#[must_use]
pub struct Placeholder<'a>(Metadata<'a>);

unsafe extern "C" {
    safe fn rspv_debug_describe<'a>(node: Metadata<'a>, out: &mut Description<'a>) -> Kind;
    safe fn rspv_debug_make<'a>(
        module: Module<'a>,
        kind: Kind,
        distinct: bool,
        fields: Slice<'_, Entry<'a, '_>>,
    ) -> Option<Metadata<'a>>;
    safe fn rspv_debug_list<'a>(
        module: Module<'a>,
        items: Slice<'_, Option<Metadata<'a>>>,
    ) -> Metadata<'a>;
    safe fn rspv_debug_placeholder(module: Module<'_>) -> Metadata<'_>;
    fn rspv_debug_resolve<'a>(placeholder: Metadata<'a>, real: Option<Metadata<'a>>);
    safe fn rspv_debug_attach<'a>(to: Value<'a>, node: Metadata<'a>);
    safe fn rspv_debug_place<'a>(location: Metadata<'a>, out: &mut Place<'a>);
    safe fn rspv_debug_make_location<'a>(
        module: Module<'a>,
        place: &Place<'a>,
        distinct: bool,
    ) -> Option<Metadata<'a>>;
    safe fn rspv_debug_site(instruction: Value<'_>) -> Site<'_>;
    safe fn rspv_debug_record<'a>(
        link: RecordLink<'a>,
        out: &mut Record<'a>,
    ) -> Option<RecordLink<'a>>;
    safe fn rspv_debug_add_record<'a>(block: Block<'a>, record: &Record<'a>);
}

impl<'a> Iterator for Description<'a> {
    type Item = (Field, Item<'a, 'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        // SAFETY: C++ wrote as many entries as `left` first said, and each is read once.
        let Entry(field, raw) = unsafe { self.entries.get(self.next)?.assume_init_read() };
        self.next += 1;
        let item = match raw {
            RawItem::Number(number) => Item::Number(number),
            RawItem::Text(text) => Item::Text(text.text()),
            RawItem::Node(node) => Item::Node(node),
            RawItem::List(list) => Item::List(list.get()),
            RawItem::Words(words) => Item::Words(words.get()),
            RawItem::Global(global) => Item::Global(global),
        };
        Some((field, item))
    }
}

impl<'a> Iterator for Site<'a> {
    type Item = Record<'a>;

    #[inline]
    fn next(&mut self) -> Option<Record<'a>> {
        let mut record = Record::default();
        self.next = rspv_debug_record(self.next?, &mut record);
        Some(record)
    }
}

impl<'a> Metadata<'a> {
    /// The kind and the fields of a node of debug info.
    pub fn describe(self) -> (Kind, Description<'a>) {
        let mut fields =
            Description { left: 0, entries: [const { MaybeUninit::uninit() }; _], next: 0 };
        (rspv_debug_describe(self, &mut fields), fields)
    }

    /// The parts of a `DILocation`.
    #[inline]
    pub fn place(self) -> Place<'a> {
        let mut place = Place::default();
        rspv_debug_place(self, &mut place);
        place
    }
}

impl<'a> Value<'a> {
    /// The location and the records of an instruction.
    #[inline]
    pub fn debug_site(self) -> Site<'a> {
        rspv_debug_site(self)
    }
}

impl<'a> Placeholder<'a> {
    /// Puts `real` in its place.
    pub fn resolve(self, real: Option<Metadata<'a>>) {
        // SAFETY: the node is temporary. Only this value and one distinct node have ever held it.
        unsafe { rspv_debug_resolve(self.0, real) }
    }
}

impl<'a> Builder<'a> {
    fn make_debug_node(
        &self,
        kind: Kind,
        distinct: bool,
        fields: &[(Field, Item<'a, '_>)],
        late: &[(Field, Placeholder<'a>)],
    ) -> Option<Metadata<'a>> {
        let entries = fields.iter().map(|(field, item)| {
            let raw = match *item {
                Item::Number(number) => RawItem::Number(number),
                Item::Text(ref text) => RawItem::Text(text.as_ref().into()),
                Item::Node(node) => RawItem::Node(node),
                Item::List(list) => RawItem::List(list.into()),
                Item::Words(words) => RawItem::Words(words.into()),
                Item::Global(global) => RawItem::Global(global),
            };
            Entry(*field, raw)
        });
        let late =
            late.iter().map(|(field, placeholder)| Entry(*field, RawItem::Node(placeholder.0)));
        let entries: Vec<_> = entries.chain(late).collect();
        rspv_debug_make(self.module(), kind, distinct, entries[..].into())
    }

    /// The one node with these fields. There is none for an expression that LLVM would refuse.
    pub fn debug_node(&self, kind: Kind, fields: &[(Field, Item<'a, '_>)]) -> Option<Metadata<'a>> {
        self.make_debug_node(kind, false, fields, &[])
    }

    /// A node that is distinct from every other, and a placeholder for each of its `late` fields.
    pub fn distinct_debug_node(
        &self,
        kind: Kind,
        fields: &[(Field, Item<'a, '_>)],
        late: &[Field],
    ) -> (Option<Metadata<'a>>, Vec<(Field, Placeholder<'a>)>) {
        let hold = |&field| (field, Placeholder(rspv_debug_placeholder(self.module())));
        let late: Vec<_> = late.iter().map(hold).collect();
        (self.make_debug_node(kind, true, fields, &late), late)
    }

    /// A tuple that may hold `null`.
    pub fn debug_list(&self, items: &[Option<Metadata<'a>>]) -> Metadata<'a> {
        rspv_debug_list(self.module(), items.into())
    }

    /// A `DILocation`, if the scope is local.
    #[inline]
    pub fn debug_location(&self, place: Place<'a>, distinct: bool) -> Option<Metadata<'a>> {
        rspv_debug_make_location(self.module(), &place, distinct)
    }

    /// Gives a function its `DISubprogram`, or a variable a `DIGlobalVariableExpression`.
    pub fn attach_debug_node(&self, to: Value<'a>, node: Metadata<'a>) {
        rspv_debug_attach(to, node);
    }

    /// Puts a record before the next instruction, if it has all its parts.
    pub fn debug_record(&self, record: Record<'a>) {
        if let Some(block) = self.current_block() {
            rspv_debug_add_record(block, &record);
        }
    }
}
