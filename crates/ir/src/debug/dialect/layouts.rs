//! The operands of each debug instruction, in each dialect.

use super::Codes;
use crate::DebugDialect;
use crate::debug::dwarf::tag;
use crate::debug::{Field, Kind, flags};

/// How an operand holds a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An `OpString`.
    Text,
    /// A literal, or in a non-semantic dialect a 32-bit constant.
    Number,
    /// The same, for the number that a table gives.
    Code(Codes),
    /// A boolean constant that says whether this flag is set.
    Boolean(u64),
    /// An integer constant.
    Constant,
    /// A `DebugSource`.
    Source,
    /// A lexical scope.
    Parent,
    /// A type, or `DebugInfoNone`.
    Type,
    /// Any debug instruction, constant, variable or function, or `DebugInfoNone`.
    Any,
    /// All remaining operands, each as [`Form::Any`].
    Rest,
}

/// One operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// What it says.
    pub field: Field,
    /// How it says it.
    pub form: Form,
    /// Whether it may be left off the end.
    pub optional: bool,
    dialects: u8,
}

const fn bit(dialect: DebugDialect) -> u8 {
    1 << dialect as u8
}

const LEGACY: u8 = bit(DebugDialect::Legacy);
const OPENCL: u8 = LEGACY | bit(DebugDialect::OpenCl100);
const V200: u8 = bit(DebugDialect::Shader200);
const SHADER: u8 = bit(DebugDialect::Shader100) | V200;

const fn slot(field: Field, form: Form) -> Slot {
    Slot { field, form, optional: false, dialects: OPENCL | SHADER }
}

impl Slot {
    const fn only(self, dialects: u8) -> Slot {
        Slot { dialects, ..self }
    }

    const fn or_absent(self) -> Slot {
        Slot { optional: true, ..self }
    }
}

const fn text(field: Field) -> Slot {
    slot(field, Form::Text)
}

const fn number(field: Field) -> Slot {
    slot(field, Form::Number)
}

const fn any(field: Field) -> Slot {
    slot(field, Form::Any)
}

const fn code(field: Field, codes: Codes) -> Slot {
    slot(field, Form::Code(codes))
}

const NAME: Slot = text(Field::Name);
const LINKAGE: Slot = text(Field::Linkage);
const TYPE: Slot = slot(Field::Type, Form::Type);
const SOURCE: Slot = slot(Field::File, Form::Source);
const LINE: Slot = number(Field::Line);
const COLUMN: Slot = number(Field::Column);
const PARENT: Slot = slot(Field::Scope, Form::Parent);
const SIZE: Slot = slot(Field::Size, Form::Constant);
const OFFSET: Slot = slot(Field::Offset, Form::Constant);
const FLAGS: Slot = code(Field::Flags, Codes::Flags);
const VALUE: Slot = any(Field::Value);
const ENTITY: Slot = any(Field::Entity);
const DECLARATION: Slot = any(Field::Declaration).or_absent();
const REST: Slot = slot(Field::Elements, Form::Rest);

macro_rules! instructions {
    ($($number:literal $name:ident: $kind:ident $($tag:ident)? [$($slot:expr),*];)*) => {
        /// An instruction of any of the dialects, named as there but for `Debug`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "the names are the specifications'")]
        pub enum Instruction {
            $($name = $number),*
        }

        impl Instruction {
            /// The instruction with this number.
            pub fn numbered(number: u32) -> Option<Instruction> {
                match number {
                    $($number => Some(Instruction::$name),)*
                    _ => None,
                }
            }

            /// The kind of node that it describes, and the tag unless an operand gives that.
            pub fn describes(self) -> (Kind, Option<u64>) {
                match self {
                    $(Instruction::$name => (Kind::$kind, None$(.or(Some(tag::$tag)))?),)*
                }
            }

            fn all_slots(self) -> &'static [Slot] {
                match self {
                    $(Instruction::$name => const { &[$($slot),*] },)*
                }
            }
        }
    };
}

// An instruction of the kind `Unknown` is no node: it adds to another, or stands among code.
instructions! {
    0 InfoNone: Unknown [];
    1 CompilationUnit: Unit [
        number(Field::Value), number(Field::Count), SOURCE, number(Field::Language),
        text(Field::Producer).only(V200)
    ];
    2 TypeBasic: Basic BASE [NAME, SIZE, code(Field::Encoding, Codes::Encoding), FLAGS.only(SHADER)];
    3 TypePointer: Derived POINTER [TYPE, code(Field::AddressSpace, Codes::StorageClass), FLAGS];
    4 TypeQualifier: Derived [TYPE, code(Field::Tag, Codes::Qualifier)];
    5 TypeArray: Composite ARRAY [TYPE, REST];
    6 TypeVector: Composite ARRAY [TYPE, number(Field::Count)];
    7 Typedef: Derived TYPEDEF [NAME, TYPE, SOURCE, LINE, COLUMN, PARENT];
    8 TypeFunction: Signature [FLAGS, REST];
    9 TypeEnum: Composite ENUMERATION [NAME, TYPE, SOURCE, LINE, COLUMN, PARENT, SIZE, FLAGS, REST];
    10 TypeComposite: Composite [
        NAME, code(Field::Tag, Codes::Composite), SOURCE, LINE, COLUMN, PARENT, LINKAGE, SIZE,
        FLAGS, REST
    ];
    11 TypeMember: Derived MEMBER [
        NAME, TYPE, SOURCE, LINE, COLUMN, PARENT.only(OPENCL), OFFSET, SIZE, FLAGS,
        VALUE.or_absent()
    ];
    12 TypeInheritance: Derived INHERITANCE [PARENT.only(OPENCL), TYPE, OFFSET, SIZE, FLAGS];
    13 TypePtrToMember: Derived POINTER_TO_MEMBER [TYPE, slot(Field::Entity, Form::Type)];
    14 TypeTemplate: Unknown [ENTITY, REST];
    15 TypeTemplateParameter: Parameter TYPE_PARAMETER [NAME, TYPE, VALUE, SOURCE, LINE, COLUMN];
    16 TypeTemplateTemplateParameter: Parameter TEMPLATE_PARAMETER [
        NAME, text(Field::Value), SOURCE, LINE, COLUMN
    ];
    17 TypeTemplateParameterPack: Parameter PARAMETER_PACK [NAME, SOURCE, LINE, COLUMN, REST];
    18 GlobalVariable: Global [
        NAME, TYPE, SOURCE, LINE, COLUMN, PARENT, LINKAGE, VALUE, FLAGS, DECLARATION
    ];
    19 FunctionDeclaration: Function [NAME, TYPE, SOURCE, LINE, COLUMN, PARENT, LINKAGE, FLAGS];
    20 Function: Function [
        NAME, TYPE, SOURCE, LINE, COLUMN, PARENT, LINKAGE, FLAGS, number(Field::ScopeLine),
        VALUE.only(OPENCL), DECLARATION, text(Field::Target).only(V200).or_absent()
    ];
    21 LexicalBlock: Block [
        SOURCE, LINE, COLUMN, PARENT, NAME.or_absent(),
        slot(Field::Flags, Form::Boolean(flags::EXPORT_SYMBOLS)).only(V200).or_absent()
    ];
    22 LexicalBlockDiscriminator: BlockFile [SOURCE, number(Field::Discriminator), PARENT];
    23 Scope: Unknown [];
    24 NoScope: Unknown [];
    25 InlinedAt: Unknown [LINE, COLUMN.only(V200), PARENT, ENTITY.or_absent()];
    26 LocalVariable: Local [
        NAME, TYPE, SOURCE, LINE, COLUMN, PARENT, FLAGS, number(Field::Argument).or_absent()
    ];
    27 InlinedVariable: Unknown [ENTITY];
    28 Declare: Unknown [];
    29 Value: Unknown [];
    30 Operation: Unknown [];
    31 Expression: Expression [];
    32 MacroDef: Macro [text(Field::Path), LINE, NAME, text(Field::Text).or_absent()];
    33 MacroUndef: Macro [text(Field::Path), LINE, ENTITY];
    34 ImportedEntity: Import [
        NAME, code(Field::Tag, Codes::Import), number(Field::Value).only(LEGACY), SOURCE, ENTITY,
        LINE, COLUMN, PARENT
    ];
    35 Source: File [];
    36 ModuleINTEL: Module [
        NAME, SOURCE, LINE, PARENT, text(Field::Options), text(Field::Path), text(Field::Text),
        code(Field::Flags, Codes::IsDeclaration)
    ];
    101 FunctionDefinition: Unknown [ENTITY, VALUE];
    102 SourceContinued: Unknown [text(Field::Text)];
    103 Line: Unknown [];
    104 NoLine: Unknown [];
    105 BuildIdentifier: Unknown [text(Field::BuildId), number(Field::Value)];
    106 StoragePath: Unknown [text(Field::Path)];
    107 EntryPoint: Unknown [ENTITY, any(Field::Unit), text(Field::Producer), text(Field::Options)];
    108 TypeMatrix: Composite ARRAY [TYPE, number(Field::Count)];
    200 Module: Module [
        NAME, SOURCE, LINE, PARENT, text(Field::Options), text(Field::Path), text(Field::Text),
        code(Field::Flags, Codes::IsDeclaration)
    ];
    201 TypeSubrange: Subrange [
        any(Field::Lower), any(Field::Upper), any(Field::Count), any(Field::Stride).or_absent()
    ];
    202 TypeArrayDynamic: Composite ARRAY [
        TYPE, any(Field::Data), any(Field::Associated), any(Field::Allocated), any(Field::Rank), REST
    ];
    203 TypeString: String [NAME, TYPE, any(Field::Data), SIZE, any(Field::Count)];
}

impl Instruction {
    /// Its operands in `dialect`. There are none for an instruction that is spelt by its own code.
    pub fn slots(self, dialect: DebugDialect) -> impl DoubleEndedIterator<Item = Slot> + Clone {
        self.all_slots().iter().copied().filter(move |slot| slot.dialects & bit(dialect) != 0)
    }
}
