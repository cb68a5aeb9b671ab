//! Memory as Vulkan may declare it: a legal type for each LLVM type, with LLVM's offsets.

use rspv_ir::entity::{PrimaryMap, entity_impl};
use rspv_ir::{Decoration, Error, Layouts, Module, Op, Result, Type, TypeKind, Value, operands};
use rustc_hash::FxHashMap;
use std::rc::Rc;

use crate::forward::shader::numbers::Lacking;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeId(u32);
entity_impl!(ShapeId, "shape");

/// The length that stands for "as many as the buffer holds".
pub const UNBOUNDED: i64 = 1 << 32;

#[derive(Clone, Debug)]
pub struct Shape {
    /// The type to declare.
    pub ty: Type,
    /// The LLVM type, if it has the same parts and differs at most in layout.
    pub twin: Option<Type>,
    /// Up to the end of the last scalar, without the padding after it.
    pub size: i64,
    pub parts: Parts,
}

#[derive(Clone, Debug)]
pub enum Parts {
    None,
    /// Of an array or a vector.
    Elements {
        shape: ShapeId,
        stride: i64,
        len: i64,
    },
    /// By offset. Padding and empty members are left out.
    Members(Rc<[(i64, ShapeId)]>),
}

/// How the type of some memory must be declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rules {
    /// The driver chooses the layout.
    Private,
    /// Offsets and strides are stated, and the address is known to be a multiple of this.
    Explicit(i64),
}

impl Rules {
    pub const BUFFER: Rules = Rules::Explicit(8);

    fn at(self, offset: i64) -> Rules {
        match self {
            Rules::Private => self,
            Rules::Explicit(align) => Rules::Explicit(super::offset::gcd(align, offset)),
        }
    }
}

#[derive(Default)]
pub struct Shapes {
    all: PrimaryMap<ShapeId, Shape>,
    known: FxHashMap<(Type, Rules), ShapeId>,
    pub layouts: Layouts,
    /// What the shader's own memory cannot hold.
    lacking: Lacking,
}

/// The most elements that `OpConstantComposite` has room for, and how many go in each row of a
/// longer array.
const MOST_ELEMENTS: u64 = 65_532;
const ROW: u64 = 1 << 12;

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.all[id]
    }
}

fn measured(bytes: Option<u64>) -> Result<i64> {
    let bytes = bytes.and_then(|bytes| u32::try_from(bytes).ok());
    bytes.map(i64::from).ok_or_else(|| {
        Error::unsupported("Memory of this type has no size, or is larger than 4 GiB.")
    })
}

impl Shapes {
    pub fn new(module: &Module) -> Shapes {
        Shapes { lacking: Lacking::of(module), ..Shapes::default() }
    }

    /// The distance between two values of the LLVM type `ty` in an array.
    pub fn stride_of(&mut self, module: &Module, ty: Type) -> Result<i64> {
        measured(self.layouts.size(module, ty))
    }

    /// Where part `index` of the LLVM type `ty` starts.
    pub fn offset_in(&mut self, module: &Module, ty: Type, index: u64) -> Result<i64> {
        measured(self.layouts.offset(module, ty, index))
    }

    /// The shape of memory that LLVM gives the type `ty`. Recursion follows the type's nesting.
    pub fn of(&mut self, module: &mut Module, ty: Type, rules: Rules) -> Result<ShapeId> {
        if let Some(&known) = self.known.get(&(ty, rules)) {
            return Ok(known);
        }
        let elastic = elastic_array(module, ty);
        let shape = match module.kind(ty) {
            _ if let Some((array, len)) = elastic => self.elastic(module, array, len, rules)?,
            TypeKind::Matrix { column, columns } => {
                let array = self.array(module, None, column, columns.into(), rules)?;
                Shape { ty, ..array }
            }
            TypeKind::Struct { .. } => match peeled_array(module, ty) {
                Some((padded, len)) => self.array(module, None, padded, len, rules)?,
                None => self.structure(module, ty, rules)?,
            },
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                self.array(module, Some(ty), element, module.member_count(ty).unwrap_or(0), rules)?
            }
            TypeKind::Vector { element, len } if !is_bit_packed(module, ty) => {
                self.vector(module, ty, element, len, rules)?
            }
            _ => self.scalar(module, ty, rules)?,
        };
        let id = self.all.push(shape);
        self.known.insert((ty, rules), id);
        Ok(id)
    }

    /// The shape of a variable that only the shader sees. The optimiser may have given it numbers
    /// that the shader has no capability for, and then it is kept in words.
    pub fn of_variable(&mut self, module: &mut Module, ty: Type) -> Result<ShapeId> {
        match self.lacking.is_within(module, ty) {
            true => self.in_words(module, ty),
            false => self.of(module, ty, Rules::Private),
        }
    }

    /// An array of words with room for a `ty`.
    pub fn in_words(&mut self, module: &mut Module, ty: Type) -> Result<ShapeId> {
        let (word, size) = (module.int_type(32), self.stride_of(module, ty)?);
        let words = module.array_type(word, (size as u64).div_ceil(4));
        self.of(module, words, Rules::Private)
    }

    /// The `Block` for a buffer. Contents other than a struct become its one member.
    pub fn block(&mut self, module: &mut Module, contents: Type) -> Result<ShapeId> {
        let wrapped = module.type_op(contents) != Op::TypeStruct;
        let ty = if wrapped { module.tuple_type(&[contents]) } else { contents };
        let shape = self.structure(module, ty, Rules::BUFFER)?;
        module.globals.decorate(shape.ty.0, Decoration::Block, &[]);
        Ok(self.all.push(shape))
    }

    /// A scalar of type `ty` that LLVM keeps in `size` bytes.
    pub fn leaf(&mut self, ty: Type, size: i64) -> ShapeId {
        self.all.push(Shape { ty, twin: None, size, parts: Parts::None })
    }

    fn scalar(&mut self, module: &mut Module, source: Type, rules: Rules) -> Result<Shape> {
        let mut size = self.stride_of(module, source)?;
        if let Some(width) = module.scalar_width(source) {
            size = (i64::from(width) * i64::from(module.vector_len(source).unwrap_or(1)) + 7) / 8;
        }
        let is_odd = module.is_int(source) && is_bit_packed(module, source);
        let piece = match rules {
            Rules::Explicit(align) if align < size.min(8) || module.is_bool(source) || is_odd => {
                Some(align)
            }
            _ => is_odd.then_some(4),
        };
        if let Some(piece) = piece {
            // Vulkan cannot declare it here, so it is kept in smaller integers.
            let piece = super::offset::gcd(piece, size);
            let element = module.int_type(piece as u32 * 8);
            if piece == size {
                return Ok(Shape { ty: element, twin: None, size, parts: Parts::None });
            }
            return self.array(module, None, element, (size / piece) as u64, rules);
        }
        // A handle in memory is a number that says which descriptor it is.
        let (ty, size) =
            if module.is_handle(source) { (module.int_type(32), 4) } else { (source, size) };
        Ok(Shape { ty, twin: (ty == source).then_some(ty), size, parts: Parts::None })
    }

    fn vector(
        &mut self,
        module: &mut Module,
        ty: Type,
        lane: Type,
        len: u32,
        rules: Rules,
    ) -> Result<Shape> {
        let stride = self.stride_of(module, lane)?;
        let shape = self.of(module, lane, rules.at(stride))?;
        if len == 1 {
            return Ok(Shape { twin: None, ..self[shape].clone() });
        }
        if len > 4 || self[shape].ty != lane {
            return self.array(module, None, lane, len.into(), rules);
        }
        let len = i64::from(len);
        Ok(Shape {
            ty,
            twin: Some(ty),
            size: stride * len,
            parts: Parts::Elements { shape, stride, len },
        })
    }

    fn array(
        &mut self,
        module: &mut Module,
        source: Option<Type>,
        mut element: Type,
        mut len: u64,
        rules: Rules,
    ) -> Result<Shape> {
        let mut source = source;
        if module.scalar_width(element) == Some(8)
            && module.vector_len(element).is_none()
            && len.is_multiple_of(4)
            && (rules == Rules::Private || len == 0 && matches!(rules, Rules::Explicit(4..)))
        {
            // Bytes are how LLVM spells untyped memory, and words need no optional feature.
            (source, element, len) = (None, module.int_type(32), len / 4);
        }
        let stride = self.stride_of(module, element)?;
        if let Some(inner) = without_padding(module, element) {
            (source, element) = (None, inner);
        }
        if len > MOST_ELEMENTS && rules == Rules::Private {
            let row = module.array_type(element, ROW);
            let rows = self.array(module, None, row, len.div_ceil(ROW), rules)?;
            return Ok(Shape {
                size: rows.size.min(measured(len.checked_mul(stride as u64))?),
                ..rows
            });
        }
        let shape = self.of(module, element, rules.at(stride))?;
        let Shape { ty: element_ty, twin, size, .. } = self[shape];
        let endless = len == 0 && rules != Rules::Private;
        let count = if endless { UNBOUNDED / stride.max(1) } else { measured(Some(len))? };
        let mut ty = module.array_type(element_ty, len.max(1));
        if rules != Rules::Private {
            let fixed = module.globals.get(ty.0).operands;
            ty = Type(if endless {
                module.globals.push(Op::TypeRuntimeArray, None, &fixed[..1])
            } else {
                module.globals.push(Op::TypeArray, None, &fixed)
            });
            module.globals.decorate(ty.0, Decoration::ArrayStride, &operands![stride as u32]);
        }
        Ok(Shape {
            ty,
            twin: source.filter(|_| twin.is_some() && len > 0),
            size: if count == 0 || size == 0 {
                0
            } else {
                (count - 1).saturating_mul(stride).min(UNBOUNDED) + size
            },
            parts: Parts::Elements { shape, stride: stride.max(1), len: count },
        })
    }

    /// An array that is declared with the length `len`, which specialisation decides.
    fn elastic(
        &mut self,
        module: &mut Module,
        array: Type,
        len: Value,
        rules: Rules,
    ) -> Result<Shape> {
        let fixed = self.of(module, array, rules)?;
        let mut made = Shape { twin: None, ..self[fixed].clone() };
        if let Parts::Elements { shape, stride, len: count } = &mut made.parts {
            let ty = module.globals.push(Op::TypeArray, None, &operands![self[*shape].ty, len]);
            module.globals.copy_decorations(made.ty.0, ty);
            made.ty = Type(ty);
            if *count == 0 {
                (*count, made.size) = (UNBOUNDED / *stride, UNBOUNDED);
            }
        }
        Ok(made)
    }

    fn structure(&mut self, module: &mut Module, source: Type, rules: Rules) -> Result<Shape> {
        let declared: Vec<_> =
            module.globals.operands(source.0).iter().filter_map(|member| member.ty()).collect();
        let mut members = Vec::new();
        for (index, &member) in (0..).zip(&declared) {
            if module.padding(member).is_none() {
                let offset = self.offset_in(module, source, index)?;
                let shape = self.of(module, member, rules.at(offset))?;
                members.extend((self[shape].size > 0).then_some((offset, shape)));
            }
        }
        let types: Vec<_> = members.iter().map(|&(_, shape)| self[shape].ty).collect();
        let mut ty = source;
        if rules != Rules::Private || types != declared {
            ty = module.new_struct_type(&types);
            module.globals.set_name(ty.0, module.globals.name(source.0));
            if rules == Rules::Private && types.len() == declared.len() {
                // Those of a block of inputs or outputs.
                module.globals.copy_decorations(source.0, ty.0);
            }
        }
        if rules != Rules::Private {
            for (index, &(offset, _)) in (0..).zip(&members) {
                module.globals.decorate_member(
                    ty.0,
                    index,
                    Decoration::Offset,
                    &operands![offset as u32],
                );
            }
        }
        let same_parts = types.len() == declared.len()
            && members.iter().all(|&(_, shape)| self[shape].twin.is_some());
        Ok(Shape {
            ty,
            twin: same_parts.then_some(source),
            size: members.last().map_or(0, |&(offset, shape)| offset + self[shape].size),
            parts: Parts::Members(members.into()),
        })
    }

    /// Each part of a shape, with its offset.
    pub fn parts(&self, shape: ShapeId) -> impl Iterator<Item = (i64, ShapeId)> + use<> {
        let parts = self[shape].parts.clone();
        (0..).map_while(move |index: i64| match &parts {
            Parts::None => None,
            Parts::Elements { shape, stride, len } => {
                (index < *len).then_some((index * stride, *shape))
            }
            Parts::Members(members) => members.get(index as usize).copied(),
        })
    }
}

/// Whether `ty` is a number of no standard width, or a vector of such, whose lanes LLVM packs
/// without gaps.
pub fn is_bit_packed(module: &Module, ty: Type) -> bool {
    module.scalar_width(ty).is_some_and(|width| !matches!(width, 8 | 16 | 32 | 64))
}

fn pair(module: &Module, ty: Type) -> Option<(Type, Type)> {
    match module.kind(ty) {
        TypeKind::Struct { members: [first, second] } => first.ty().zip(second.ty()),
        _ => None,
    }
}

/// The array and its true length, if `ty` is `{array, [0 x formula]}`.
pub fn elastic_array(module: &mut Module, ty: Type) -> Option<(Type, Value)> {
    let (array, note) = pair(module, ty)?;
    Some((array, crate::shared::formulas::decode(module, module.member_type(note, 0)?)?))
}

/// `T`, if `ty` is `{T, padding}`.
fn without_padding(module: &Module, ty: Type) -> Option<Type> {
    let (inner, gap) = pair(module, ty)?;
    module.padding(gap).map(|_| inner)
}

/// Clang writes an array in a constant buffer as `{[N x {T, padding}], T}`, since other data may
/// follow the last element closely. This gives the padded element and the true length.
fn peeled_array(module: &Module, ty: Type) -> Option<(Type, u64)> {
    let (array, last) = pair(module, ty)?;
    let TypeKind::Array { element, .. } = module.kind(array) else {
        return None;
    };
    (without_padding(module, element)? == last)
        .then_some((element, module.member_count(array)? + 1))
}
