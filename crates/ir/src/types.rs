//! Making types and asking about them.

use crate::{
    FPEncoding, FloatFormat, Module, Op, Operand, OperandList, StorageClass, Type, Value, operands,
};

/// A type's instruction, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are SPIR-V's operands")]
pub enum TypeKind<'a> {
    Void,
    /// LLVM's `i1` too.
    Bool,
    /// Of any width. `signed` is only ever set in shaders.
    Int {
        width: u32,
        signed: bool,
    },
    /// IEEE 754, unless `encoding` names an `FPEncoding`.
    Float {
        width: u32,
        encoding: Option<u32>,
    },
    /// Of any length and any element.
    Vector {
        element: Type,
        len: u32,
    },
    Matrix {
        column: Type,
        columns: u32,
    },
    /// `len` is a constant, which may be 0 or a specialisation constant.
    Array {
        element: Type,
        len: Value,
    },
    RuntimeArray {
        element: Type,
    },
    /// Each member is an `Operand::Type`. `CPacked` or `Offset` decorations give the layout.
    Struct {
        members: &'a [Operand],
    },
    /// An untyped pointer has no pointee.
    Pointer {
        class: StorageClass,
        pointee: Option<Type>,
    },
    /// Each parameter is an `Operand::Type`.
    Function {
        result: Type,
        params: &'a [Operand],
    },
    /// Images, samplers, events and every other opaque type: see the opcode and operands.
    Other(Op),
}

impl Module {
    /// The one type with this opcode and operands.
    pub fn intern_type(&mut self, op: Op, operands: &[Operand]) -> Type {
        Type(self.intern(op, None, operands))
    }

    /// `void`.
    pub fn void_type(&mut self) -> Type {
        self.intern_type(Op::TypeVoid, &[])
    }

    /// The boolean type.
    pub fn bool_type(&mut self) -> Type {
        self.intern_type(Op::TypeBool, &[])
    }

    /// The integer type without a sign; for a width of 1, the boolean type.
    pub fn int_type(&mut self, width: u32) -> Type {
        if width == 1 {
            self.bool_type()
        } else {
            self.intern_type(Op::TypeInt, &operands![width, 0])
        }
    }

    /// The integer as wide as a pointer.
    pub fn size_type(&mut self) -> Type {
        self.int_type(self.pointer_bits())
    }

    /// An IEEE 754 binary type.
    pub fn float_type(&mut self, width: u32) -> Type {
        self.intern_type(Op::TypeFloat, &operands![width])
    }

    /// A vector type.
    pub fn vector_type(&mut self, element: Type, len: u32) -> Type {
        self.intern_type(Op::TypeVector, &operands![element, len])
    }

    /// An array type of a fixed length.
    pub fn array_type(&mut self, element: Type, len: u64) -> Type {
        let narrow = !self.target.has_all_integers || self.pointer_bits() == 32;
        let len_type = self.int_type(if narrow && u32::try_from(len).is_ok() { 32 } else { 64 });
        let len = self.const_int(len_type, len);
        self.intern_type(Op::TypeArray, &operands![element, len])
    }

    /// A typed pointer.
    pub fn pointer_type(&mut self, class: StorageClass, pointee: Type) -> Type {
        self.intern_type(Op::TypePointer, &operands![class.0, pointee])
    }

    /// An untyped pointer.
    pub fn untyped_pointer_type(&mut self, class: StorageClass) -> Type {
        self.intern_type(Op::TypeUntypedPointerKHR, &operands![class.0])
    }

    /// A function type.
    pub fn function_type(&mut self, result: Type, params: &[Type]) -> Type {
        let mut operands = type_operands(params);
        operands.insert(0, result.into());
        self.intern_type(Op::TypeFunction, &operands)
    }

    /// A new struct, distinct from all others. A recursive one starts empty and gets its members
    /// through `globals.set_operands`.
    pub fn new_struct_type(&mut self, members: &[Type]) -> Type {
        Type(self.globals.push(Op::TypeStruct, None, &type_operands(members)))
    }

    /// The one unnamed, undecorated struct with these members, like LLVM's literal structs.
    pub fn tuple_type(&mut self, members: &[Type]) -> Type {
        self.intern_type(Op::TypeStruct, &type_operands(members))
    }

    /// `scalar` with as many lanes as `shape` has; `scalar` itself if `shape` is no vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        self.vector_len(shape).map_or(scalar, |len| self.vector_type(scalar, len))
    }

    /// Decodes a type.
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind<'_> {
        self.decode(ty)
    }

    /// Inlined into a question about one kind, this folds to one comparison.
    #[inline(always)]
    fn decode(&self, ty: Type) -> TypeKind<'_> {
        use Operand::{Type as Ty, Word};
        match (self.globals.op(ty.0), self.globals.operands(ty.0)) {
            (Op::TypeVoid, _) => TypeKind::Void,
            (Op::TypeBool, _) => TypeKind::Bool,
            (Op::TypeInt, &[Word(width), Word(sign)]) => TypeKind::Int { width, signed: sign != 0 },
            (Op::TypeFloat, &[Word(width), ref rest @ ..]) => {
                TypeKind::Float { width, encoding: rest.first().and_then(|word| word.word()) }
            }
            (Op::TypeVector, &[Ty(element), Word(len)]) => TypeKind::Vector { element, len },
            (Op::TypeMatrix, &[Ty(column), Word(columns)]) => TypeKind::Matrix { column, columns },
            (Op::TypeArray, &[Ty(element), Operand::Value(len)]) => {
                TypeKind::Array { element, len }
            }
            (Op::TypeRuntimeArray, &[Ty(element)]) => TypeKind::RuntimeArray { element },
            (Op::TypeStruct, members) => TypeKind::Struct { members },
            (Op::TypePointer, &[Word(class), Ty(pointee)]) => {
                TypeKind::Pointer { class: StorageClass(class), pointee: Some(pointee) }
            }
            (Op::TypeUntypedPointerKHR, &[Word(class)]) => {
                TypeKind::Pointer { class: StorageClass(class), pointee: None }
            }
            (Op::TypeFunction, &[Ty(result), ref params @ ..]) => {
                TypeKind::Function { result, params }
            }
            (op, _) => TypeKind::Other(op),
        }
    }

    /// A type's opcode.
    #[inline]
    pub fn type_op(&self, ty: Type) -> Op {
        self.globals.op(ty.0)
    }

    /// A vector's element type; any other type itself.
    #[inline]
    pub fn scalar_of(&self, ty: Type) -> Type {
        match self.decode(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// A vector's length.
    #[inline]
    pub fn vector_len(&self, ty: Type) -> Option<u32> {
        match self.decode(ty) {
            TypeKind::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// The width of a boolean (1), integer or float, or of each lane of a vector of them.
    #[inline]
    pub fn scalar_width(&self, ty: Type) -> Option<u32> {
        match self.decode(self.scalar_of(ty)) {
            TypeKind::Bool => Some(1),
            TypeKind::Int { width, .. } | TypeKind::Float { width, .. } => Some(width),
            _ => None,
        }
    }

    /// Whether `ty` is the boolean type or a vector of it.
    #[inline]
    pub fn is_bool(&self, ty: Type) -> bool {
        self.type_op(self.scalar_of(ty)) == Op::TypeBool
    }

    /// Whether `ty` is an integer or a vector of integers; booleans are not.
    #[inline]
    pub fn is_int(&self, ty: Type) -> bool {
        self.type_op(self.scalar_of(ty)) == Op::TypeInt
    }

    /// Whether `ty` is a float or a vector of floats.
    #[inline]
    pub fn is_float(&self, ty: Type) -> bool {
        self.type_op(self.scalar_of(ty)) == Op::TypeFloat
    }

    /// The format of a float that has infinities, or of each lane of a vector of them.
    pub fn float_format(&self, ty: Type) -> Option<FloatFormat> {
        match self.kind(self.scalar_of(ty)) {
            TypeKind::Float { width: width @ 16.., encoding } => {
                FloatFormat::new(width, encoding.map(FPEncoding))
            }
            _ => None,
        }
    }

    /// The storage class of a pointer, typed or not.
    #[inline]
    pub fn storage_class(&self, ty: Type) -> Option<StorageClass> {
        match self.decode(ty) {
            TypeKind::Pointer { class, .. } => Some(class),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.decode(ty) {
            TypeKind::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The type of part `index` of a composite. Only a struct checks the index.
    pub fn member_type(&self, ty: Type, index: u64) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Vector { element, .. }
            | TypeKind::Matrix { column: element, .. }
            | TypeKind::Array { element, .. }
            | TypeKind::RuntimeArray { element } => Some(element),
            TypeKind::Struct { members } => members.get(usize::try_from(index).ok()?)?.ty(),
            _ => None,
        }
    }

    /// How many parts a composite of a known size has.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match self.kind(ty) {
            TypeKind::Vector { len, .. } | TypeKind::Matrix { columns: len, .. } => {
                Some(len.into())
            }
            TypeKind::Array { len, .. } => self.int_value(len),
            TypeKind::Struct { members } => Some(members.len() as u64),
            _ => None,
        }
    }
}

fn type_operands(types: &[Type]) -> OperandList {
    types.iter().copied().map(Operand::Type).collect()
}
