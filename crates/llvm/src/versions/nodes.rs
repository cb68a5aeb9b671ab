//! The records of debug info: what each field holds, what the IR calls it, and since when it is there.
//!
//! A record starts with a field of bits, the lowest of which says `distinct`. Its columns follow.

use rspv_ir::debug::{Field, Field::*, Kind, flags};

/// What a reference may lead to, besides nothing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Class {
    Anything,
    Text,
    Is(Kind),
    Type,
    Scope,
    LocalScope,
    /// A constant, a variable or an expression.
    Bound,
    /// A tuple.
    List(&'static Class),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Form {
    Number,
    /// One more than a number, or 0 for none.
    Optional,
    /// The high half of the flags.
    HighFlags,
    /// Whether this flag is set.
    Flag(u64),
    /// A number, which since LLVM 21 the head may say is a reference to a constant.
    Measure,
    /// One more than the number of other metadata, or 0 for none.
    Reference(Class),
}

#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub form: Form,
    pub field: Option<Field>,
    pub since: u32,
    pub is_required: bool,
    /// What a new node has where its maker says nothing.
    pub default: u64,
}

pub(crate) struct NodeLayout {
    pub code: u32,
    pub kind: Kind,
    pub since: u32,
    /// The bits of the head that say which revision of the record this is.
    pub revision: u64,
    /// The bit of the head that says that measures are references.
    pub measures_are_references: u64,
    pub columns: &'static [Column],
    /// What any further fields are; none if they come from a newer LLVM, and are dropped.
    pub rest: Option<Form>,
}

const fn column(form: Form, field: Option<Field>) -> Column {
    Column { form, field, since: 0, is_required: false, default: 0 }
}

const fn number(field: Field) -> Column {
    column(Form::Number, Some(field))
}

const fn measure(field: Field) -> Column {
    column(Form::Measure, Some(field))
}

const fn flag(bit: u64) -> Column {
    column(Form::Flag(bit), Some(Flags))
}

const fn to(class: Class, field: Field) -> Column {
    column(Form::Reference(class), Some(field))
}

const fn text(field: Field) -> Column {
    to(Class::Text, field)
}

const fn bound(field: Field) -> Column {
    to(Class::Bound, field)
}

// What the IR has no field for.
const OTHER_NUMBER: Column = column(Form::Number, None);
const OTHER_TEXT: Column = column(Form::Reference(Class::Text), None);
const OTHER_NODE: Column = column(Form::Reference(Class::Anything), None);

const FILE: Column = to(Class::Is(Kind::File), File);
const TYPE: Column = to(Class::Type, Type);
const SCOPE: Column = to(Class::Scope, Scope);
const LOCAL_SCOPE: Column = to(Class::LocalScope, Scope).required();
const ELEMENTS: Column = to(Class::List(&Class::Anything), Elements);
const TEMPLATES: Column = to(Class::List(&Class::Is(Kind::Parameter)), Templates);

impl Column {
    const fn since(self, since: u32) -> Column {
        Column { since, ..self }
    }

    const fn required(self) -> Column {
        Column { is_required: true, ..self }
    }

    const fn or(self, default: u64) -> Column {
        Column { default, ..self }
    }
}

const fn node(code: u32, kind: Kind, columns: &'static [Column]) -> NodeLayout {
    NodeLayout {
        code,
        kind,
        since: 0,
        revision: 0,
        measures_are_references: 0,
        columns,
        rest: None,
    }
}

impl NodeLayout {
    const fn revision(self, revision: u64) -> NodeLayout {
        NodeLayout { revision, ..self }
    }

    const fn measured(self, bit: u64) -> NodeLayout {
        NodeLayout { measures_are_references: bit, ..self }
    }

    const fn since(self, since: u32) -> NodeLayout {
        NodeLayout { since, ..self }
    }

    const fn then(self, rest: Form) -> NodeLayout {
        NodeLayout { rest: Some(rest), ..self }
    }

    #[inline]
    pub fn of_code(code: u32) -> Option<&'static NodeLayout> {
        LAYOUTS.iter().find(|layout| layout.code == code)
    }

    /// The form of each field after the head.
    pub fn forms(&self) -> impl Iterator<Item = Form> + use<> {
        let rest = self.rest.into_iter().flat_map(std::iter::repeat);
        self.columns.iter().map(|column| column.form).chain(rest)
    }
}

pub(crate) const TYPE_PARAMETER: u32 = 25;

/// The commonest first. Of two with one kind, the first is the one that is made.
#[rustfmt::skip]
pub(crate) static LAYOUTS: &[NodeLayout] = &[
    node(28, Kind::Local, &[
        LOCAL_SCOPE, text(Name), FILE, number(Line), TYPE, number(Argument), number(Flags),
        OTHER_NUMBER, OTHER_NODE,
    ]).revision(2),
    node(22, Kind::Block, &[LOCAL_SCOPE, FILE, number(Line), number(Column)]),
    node(21, Kind::Function, &[
        SCOPE, text(Name), text(Linkage), FILE, number(Line), to(Class::Is(Kind::Signature), Type),
        number(ScopeLine), OTHER_NODE, column(Form::HighFlags, Some(Flags)), OTHER_NUMBER,
        number(Flags), to(Class::Is(Kind::Unit), Unit), TEMPLATES,
        to(Class::Is(Kind::Function), Declaration), ELEMENTS, OTHER_NUMBER, OTHER_NODE, OTHER_NODE,
        text(Target).since(15), OTHER_NUMBER.since(21),
    ]).revision(6),
    node(29, Kind::Expression, &[]).revision(6).then(Form::Number),
    node(17, Kind::Derived, &[
        number(Tag), text(Name), FILE, number(Line), SCOPE, TYPE, measure(Size), OTHER_NUMBER,
        measure(Offset), number(Flags), to(Class::Anything, Value),
        column(Form::Optional, Some(AddressSpace)), OTHER_NODE, OTHER_NUMBER.since(19),
    ]).measured(2),
    node(16, Kind::File, &[
        text(Name), text(Directory), column(Form::Optional, Some(ChecksumKind)), text(Checksum),
        text(Text),
    ]),
    node(15, Kind::Basic, &[
        number(Tag), text(Name), measure(Size), OTHER_NUMBER, number(Encoding), number(Flags),
        OTHER_NUMBER.since(20), OTHER_NUMBER.since(22),
    ]).measured(2),
    node(18, Kind::Composite, &[
        number(Tag), text(Name), FILE, number(Line), SCOPE, TYPE, measure(Size), OTHER_NUMBER,
        measure(Offset), number(Flags), ELEMENTS, OTHER_NUMBER, OTHER_NODE, TEMPLATES, text(Linkage),
        to(Class::Is(Kind::Derived), Discriminator), to(Class::Anything, Data),
        to(Class::Anything, Associated), to(Class::Anything, Allocated), to(Class::Anything, Rank),
        OTHER_NODE, OTHER_NUMBER.since(20), OTHER_NODE.since(20), OTHER_NUMBER.since(21),
        OTHER_NODE.since(21),
    ]).revision(2).measured(4),
    node(19, Kind::Signature, &[number(Flags), to(Class::List(&Class::Type), Elements), OTHER_NUMBER])
        .revision(2),
    node(23, Kind::BlockFile, &[LOCAL_SCOPE, FILE, number(Discriminator)]),
    node(13, Kind::Subrange, &[bound(Count), bound(Lower), bound(Upper), bound(Stride)]).revision(4),
    // Its width, its name, and the words of its value.
    node(14, Kind::Enumerator, &[OTHER_NUMBER.or(64), text(Name)]).revision(4).then(Form::Number),
    node(20, Kind::Unit, &[
        number(Language), FILE.required(), text(Producer), OTHER_NUMBER, text(Options), OTHER_NUMBER,
        text(Path), OTHER_NUMBER.or(1), to(Class::List(&Class::Is(Kind::Composite)), Enums), ELEMENTS,
        OTHER_NODE, to(Class::List(&Class::Is(Kind::Placement)), Globals),
        to(Class::List(&Class::Is(Kind::Import)), Imports), number(BuildId),
        to(Class::List(&Class::Anything), Macros),
        OTHER_NUMBER.or(1), OTHER_NUMBER, OTHER_NUMBER, OTHER_NUMBER, OTHER_TEXT, OTHER_TEXT,
        OTHER_NUMBER.since(22),
    ]),
    node(24, Kind::Namespace, &[SCOPE, text(Name)]),
    node(26, Kind::Parameter, &[number(Tag), text(Name), TYPE, OTHER_NUMBER, to(Class::Anything, Value)]),
    node(TYPE_PARAMETER, Kind::Parameter, &[text(Name), TYPE, OTHER_NUMBER]),
    node(27, Kind::Global, &[
        SCOPE, text(Name), text(Linkage), FILE, number(Line), TYPE, flag(flags::LOCAL),
        flag(flags::DEFINITION), to(Class::Is(Kind::Derived), Declaration), OTHER_NODE, OTHER_NUMBER,
        OTHER_NODE,
    ]).revision(4),
    node(37, Kind::Placement, &[
        to(Class::Is(Kind::Global), Entity).required(), to(Class::Is(Kind::Expression), Expression),
    ]),
    node(31, Kind::Import, &[
        number(Tag), SCOPE, to(Class::Anything, Entity), number(Line), text(Name), FILE, OTHER_NODE,
    ]),
    node(32, Kind::Module, &[
        FILE, SCOPE, text(Name).required(), text(Options), text(Path), text(Text), number(Line),
        flag(flags::FORWARD),
    ]),
    // Its length as a variable, and then as an expression.
    node(41, Kind::String, &[
        number(Tag).or(0x12), text(Name), to(Class::Anything, Count), to(Class::Anything, Count),
        to(Class::Anything, Data), measure(Size), OTHER_NUMBER, OTHER_NUMBER,
    ]).measured(2),
    // A generic subrange, a common block, the type of a subrange, and a fixed-point type.
    node(45, Kind::Subrange, &[bound(Count), bound(Lower), bound(Upper), bound(Stride)]),
    node(44, Kind::Namespace, &[SCOPE, OTHER_NODE, text(Name), OTHER_NODE, OTHER_NUMBER]),
    node(48, Kind::Derived, &[
        text(Name), FILE, number(Line), SCOPE, measure(Size), OTHER_NUMBER, number(Flags), TYPE,
        OTHER_NODE, OTHER_NODE, OTHER_NODE, OTHER_NODE,
    ]).measured(2).since(21),
    node(49, Kind::Basic, &[number(Tag), text(Name), measure(Size), OTHER_NUMBER, number(Encoding), number(Flags)])
        .measured(2).then(Form::Number).since(21),
    node(33, Kind::Macro, &[number(Tag), number(Line), text(Name), text(Text)]),
    node(34, Kind::MacroFile, &[number(Tag), number(Line), FILE, ELEMENTS]),
    // A label.
    node(40, Kind::Unknown, &[
        OTHER_NODE, OTHER_TEXT, OTHER_NODE, OTHER_NUMBER, OTHER_NUMBER.since(21), OTHER_NUMBER.since(21),
    ]),
];
