//! Describes the builtin that an operation calls, without making its name yet.

use rspv_ir::{Module, Type};
use smallvec::SmallVec;

use super::spelling;

/// A builtin to call. Equal callees with equal argument types share one declaration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub(super) name: SmallVec<[Part; 6]>,
    pub(super) spelling: Spelling,
    pub(super) form: Form,
    pub(super) result: Option<Type>,
    pub(super) pointee: Option<Type>,
}

/// One [`Param`] for each parameter. The last repeats.
pub type Spelling = &'static [Param];

/// What a mangled name says of a parameter, and its type in the IR does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// Its integers are signed, or it has none.
    Signed,
    /// Its integers are unsigned.
    Unsigned,
    /// `const int *`.
    Const,
    /// `const uint *`.
    ConstUnsigned,
    /// `volatile int *`.
    Volatile,
    /// `volatile uint *`.
    VolatileUnsigned,
    /// `volatile atomic_int *`.
    Atomic,
    /// `volatile atomic_uint *`.
    AtomicUnsigned,
    /// `void *`.
    Void,
    /// `const void *`.
    ConstVoid,
    /// `memory_order`.
    MemoryOrder,
    /// `memory_scope`.
    MemoryScope,
    /// `ndrange_t`.
    NdRange,
    /// A block.
    Block,
}

/// A piece of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Itself.
    Text(&'static str),
    /// A name in camel case, written in snake case.
    Snake(&'static str),
    /// A name, written in lower case.
    Lower(&'static str),
    /// A number; nothing for none.
    Number(Option<u32>),
    /// A type as OpenCL C names it, signed or unsigned: `uint4`.
    TypeName(Type, bool),
    /// An integer type as LLVM writes it at the end of a name: `.i13`.
    Width(Type),
}

/// How a builtin is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Mangled, with OpenCL C's names for opaque types.
    OpenCl,
    /// Mangled, with `__spirv_*` names for opaque types.
    Spirv,
    /// Not mangled.
    Plain,
    /// Not mangled, and with the C calling convention.
    C,
    /// Not mangled, and with only its first argument declared.
    Variadic,
}

/// A [`Callee`] with OpenCL C mangling, whose name is these parts.
macro_rules! callee {
    ($($part:expr),+ $(,)?) => {
        $crate::raise::Callee::new(&[$($crate::raise::Part::from($part)),+])
    };
}
pub(crate) use callee;

impl From<&'static str> for Part {
    fn from(text: &'static str) -> Part {
        Part::Text(text)
    }
}

impl From<Option<u32>> for Part {
    fn from(number: Option<u32>) -> Part {
        Part::Number(number)
    }
}

impl Callee {
    /// See [`callee!`].
    pub fn new(name: &[Part]) -> Callee {
        Callee {
            name: name.into(),
            spelling: &[Param::Signed],
            form: Form::OpenCl,
            result: None,
            pointee: None,
        }
    }

    /// Adds to the name.
    pub fn then(mut self, part: impl Into<Part>) -> Callee {
        self.name.push(part.into());
        self
    }

    /// Says what the parameters' types lack.
    pub fn spelled(self, spelling: Spelling) -> Callee {
        Callee { spelling, ..self }
    }

    /// Sets how it is declared.
    pub fn form(self, form: Form) -> Callee {
        Callee { form, ..self }
    }

    /// Makes it return `ty` rather than the operation's type.
    pub fn returning(self, ty: Type) -> Callee {
        Callee { result: Some(ty), ..self }
    }

    /// Spells every pointer as one to `ty`.
    pub fn pointing_to(self, ty: Type) -> Callee {
        Callee { pointee: Some(ty), ..self }
    }

    /// The name before mangling.
    pub(super) fn base_name(&self, module: &Module) -> String {
        let mut name = String::new();
        for &part in &self.name {
            match part {
                Part::Text(text) => name += text,
                Part::Snake(camel) => camel.chars().for_each(|letter| {
                    name.extend(letter.is_ascii_uppercase().then_some('_'));
                    name.push(letter.to_ascii_lowercase());
                }),
                Part::Lower(text) => name += &text.to_ascii_lowercase(),
                Part::Number(number) => name.extend(number.map(|number| number.to_string())),
                Part::TypeName(ty, unsigned) => name += &spelling::type_name(module, ty, unsigned),
                Part::Width(ty) => name += &format!(".i{}", module.scalar_width(ty).unwrap_or(0)),
            }
        }
        name
    }
}
