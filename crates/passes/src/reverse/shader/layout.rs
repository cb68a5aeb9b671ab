//! The LLVM types of memory. In a buffer every byte lies where the decorations put it, so that an
//! optimiser may compute with offsets.

use rspv_ir::{
    Decoration, Error, Llvm, Module, Op, Result, Type, TypeKind, Value, limits, operands,
};
use std::rc::Rc;

use super::types::{
    Types, elastic_length, innermost, is_elastic, members, needs_specialising, nested_elements,
};
use crate::shared::formulas;

/// What decides the layout of some memory, besides its type.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Packing {
    /// Whether `Offset` and stride decorations apply.
    pub explicit: bool,
    pub matrix_stride: u32,
    pub row_major: bool,
}

/// What follows some memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fit {
    /// Nothing, so an array whose length specialisation decides may grow.
    Open,
    /// Room for the padding after an array's last element.
    Loose,
    /// Other data, closely.
    Tight,
}

#[derive(Clone)]
pub struct Stored {
    pub ty: Type,
    /// In bytes, where the layout is explicit.
    pub size: u64,
    /// For each member of a struct with an explicit layout, its index in `ty`.
    pub positions: Rc<[u32]>,
}

impl Stored {
    fn new(ty: Type, size: u64) -> Self {
        Self { ty, size, positions: Rc::new([]) }
    }
}

/// The first parameter of a member's decoration; 0 if it has none.
pub fn member_decoration(module: &Module, ty: Type, member: u32, kind: Decoration) -> Option<u32> {
    let decor = module
        .globals
        .decorations(ty.0)
        .find(|decor| decor.member == Some(member) && decor.kind == kind)?;
    Some(decor.operands.first().and_then(|word| word.word()).unwrap_or(0))
}

impl Packing {
    pub const EXPLICIT: Self = Self { explicit: true, matrix_stride: 0, row_major: false };

    pub fn of_member(self, module: &Module, ty: Type, member: u32) -> Self {
        let find = |kind| member_decoration(module, ty, member, kind).filter(|_| self.explicit);
        let holds_matrix = module
            .member_type(ty, member.into())
            .is_some_and(|ty| module.type_op(innermost(module, ty)) == Op::TypeMatrix);
        let row_major = holds_matrix && find(Decoration::RowMajor).is_some();
        Self { matrix_stride: find(Decoration::MatrixStride).unwrap_or(0), row_major, ..self }
    }
}

fn no_layout() -> Error {
    Error::unsupported(
        "A type in a buffer has no offset, stride or size, or has parts that overlap.",
    )
}

fn padding(module: &mut Module, bytes: u64) -> Result<Type> {
    let (name, bytes) =
        (module.symbol("spirv.Padding"), u32::try_from(bytes).map_err(|_| no_layout())?);
    Ok(module.intern_type(Llvm::TypeTarget, &operands![name, bytes]))
}

/// An array of plain bytes would stand for untyped memory, so each byte is wrapped.
pub fn as_element(module: &mut Module, ty: Type) -> Type {
    if ty == module.int_type(8) { module.vector_type(ty, 1) } else { ty }
}

impl Types {
    /// Recursion follows the nesting of the type, which the reader limits.
    pub fn memory(
        &mut self,
        module: &mut Module,
        ty: Type,
        packing: Packing,
        fit: Fit,
    ) -> Result<Stored> {
        if let Some(known) = self.stored.get(&(ty, packing, fit)) {
            return Ok(known.clone());
        }
        let made = if packing.explicit {
            self.explicit(module, ty, packing, fit)?
        } else {
            Stored::new(self.free(module, ty)?, 0)
        };
        self.stored.insert((ty, packing, fit), made.clone());
        Ok(made)
    }

    /// The type of memory that the driver lays out.
    pub fn private(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        Ok(self.memory(module, ty, Packing::default(), Fit::Open)?.ty)
    }

    fn free(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        Ok(match module.kind(ty) {
            // All dimensions become one, so that no stride depends on specialisation.
            TypeKind::Array { .. } if is_elastic(module, ty) => {
                let element = self.private(module, innermost(module, ty))?;
                let element = as_element(module, element);
                let (array, count) = (module.array_type(element, 0), element_count(module, ty));
                self.with_length(module, array, count)?
            }
            TypeKind::Array { element, .. } => {
                let element = self.private(module, element)?;
                let element = as_element(module, element);
                module.array_type(element, module.member_count(ty).unwrap_or(0))
            }
            // LLVM packs such a vector into bits, which have no addresses.
            TypeKind::Vector { element, len } if module.is_bool(ty) => {
                module.array_type(element, len.into())
            }
            TypeKind::Struct { .. } => {
                let members = members(module, ty);
                if members.iter().any(|&member| is_elastic(module, member)) {
                    return Err(needs_specialising(
                        "a struct whose size a specialisation constant decides",
                    ));
                }
                let members = members
                    .into_iter()
                    .map(|member| self.private(module, member))
                    .collect::<Result<_>>()?;
                self.structure(module, ty, members)
            }
            _ => self.value(module, ty)?,
        })
    }

    fn explicit(
        &mut self,
        module: &mut Module,
        ty: Type,
        packing: Packing,
        fit: Fit,
    ) -> Result<Stored> {
        match module.kind(ty) {
            TypeKind::Struct { .. } => self.explicit_struct(module, ty, fit),
            TypeKind::Matrix { column, columns } => {
                let (lane, rows) =
                    (module.scalar_of(column), module.vector_len(column).unwrap_or(1));
                let (line, count) = if packing.row_major {
                    (module.vector_type(lane, columns), rows)
                } else {
                    (column, columns)
                };
                self.array(
                    module,
                    line,
                    Packing::EXPLICIT,
                    (count.into(), packing.matrix_stride),
                    fit,
                )
            }
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                let stride = module
                    .globals
                    .decoration_word(ty.0, Decoration::ArrayStride)
                    .ok_or_else(no_layout)?;
                let Some(len) = elastic_length(module, ty) else {
                    return self.array(
                        module,
                        element,
                        packing,
                        (module.member_count(ty).unwrap_or(0), stride),
                        fit,
                    );
                };
                // The offsets of what follows leave room for the default length only.
                let count =
                    if fit == Fit::Open { 0 } else { formulas::default_value(module, len)? };
                let array = self.array(module, element, packing, (count, stride), Fit::Loose)?;
                Ok(Stored::new(self.with_length(module, array.ty, len)?, array.size))
            }
            TypeKind::Pointer { .. } => Ok(Stored::new(self.value(module, ty)?, 8)),
            _ => {
                let bits = module
                    .scalar_width(ty)
                    .filter(|_| !module.is_bool(ty))
                    .ok_or_else(no_layout)?;
                let size = u64::from(bits / 8) * u64::from(module.vector_len(ty).unwrap_or(1));
                Ok(Stored::new(self.value(module, ty)?, size))
            }
        }
    }

    /// The form of `ty` that takes at most `room` bytes.
    fn fitted(
        &mut self,
        module: &mut Module,
        ty: Type,
        packing: Packing,
        room: u64,
    ) -> Result<Stored> {
        for fit in [Fit::Loose, Fit::Tight] {
            let stored = self.memory(module, ty, packing, fit)?;
            if stored.size <= room {
                return Ok(stored);
            }
        }
        Err(no_layout())
    }

    /// An element of an array, padded to its stride.
    pub fn slot(
        &mut self,
        module: &mut Module,
        element: Type,
        packing: Packing,
        stride: u32,
    ) -> Result<Type> {
        let Stored { ty, size, .. } = self.fitted(module, element, packing, stride.into())?;
        Ok(match u64::from(stride) - size {
            0 => as_element(module, ty),
            gap => {
                let gap = padding(module, gap)?;
                self.packed(module, vec![ty, gap])?
            }
        })
    }

    fn array(
        &mut self,
        module: &mut Module,
        element: Type,
        packing: Packing,
        (count, stride): (u64, u32),
        fit: Fit,
    ) -> Result<Stored> {
        let slot = self.slot(module, element, packing, stride)?;
        let size = count.checked_mul(stride.into()).ok_or_else(no_layout)?;
        let last = self.memory(module, element, packing, Fit::Tight)?;
        if fit != Fit::Tight || count == 0 || last.size >= stride.into() {
            return Ok(Stored::new(module.array_type(slot, count), size));
        }
        // This is clang's form for an array whose last element has no padding.
        let gap = padding(module, u64::from(stride) - last.size)?;
        let slot = self.packed(module, vec![last.ty, gap])?;
        let others = module.array_type(slot, count - 1);
        Ok(Stored::new(
            self.packed(module, vec![others, last.ty])?,
            size - u64::from(stride) + last.size,
        ))
    }

    fn explicit_struct(&mut self, module: &mut Module, ty: Type, fit: Fit) -> Result<Stored> {
        let members = members(module, ty);
        let offset_of = |index| {
            Ok((
                member_decoration(module, ty, index, Decoration::Offset)
                    .ok_or_else(no_layout)?
                    .into(),
                index,
            ))
        };
        let mut order =
            (0..members.len() as u32).map(offset_of).collect::<Result<Vec<(u64, u32)>>>()?;
        order.sort_unstable();
        let (mut fields, mut positions, mut size) = (Vec::new(), vec![0; members.len()], 0);
        for (rank, &(offset, index)) in order.iter().enumerate() {
            if offset > size {
                fields.push(padding(module, offset - size)?);
            }
            let (member, packing) =
                (members[index as usize], Packing::EXPLICIT.of_member(module, ty, index));
            let stored = match order.get(rank + 1) {
                Some(&(next, _)) => self.fitted(module, member, packing, next - offset)?,
                None => self.memory(module, member, packing, fit)?,
            };
            positions[index as usize] = fields.len() as u32;
            fields.push(stored.ty);
            size = offset.checked_add(stored.size).ok_or_else(no_layout)?;
        }
        Ok(Stored { ty: self.packed(module, fields)?, size, positions: positions.into() })
    }

    /// A packed struct without a name. With one, `opt -passes=strip` would break the module, since
    /// the names of intrinsics spell the types of handles.
    fn packed(&mut self, module: &mut Module, fields: Vec<Type>) -> Result<Type> {
        let weight = fields.iter().map(|&field| self.weights[innermost(module, field)] + 1).sum();
        limits::TYPE_SPELLING.check(weight)?;
        let made = *self.packed.entry(fields).or_insert_with_key(|fields| {
            let made = module.new_struct_type(fields);
            module.globals.decorate(made.0, Decoration::CPacked, &[]);
            made
        });
        self.weights[made] = weight;
        Ok(made)
    }

    /// `array`, followed by an empty member that says how its true length is computed.
    fn with_length(&mut self, module: &mut Module, array: Type, len: Value) -> Result<Type> {
        let formula = formulas::encode(module, len)?;
        let note = module.array_type(formula, 0);
        self.packed(module, vec![array, note])
    }
}

/// The product of the dimensions of an array, as a constant that specialisation may decide.
pub fn element_count(module: &mut Module, ty: Type) -> Value {
    let lengths = nested_elements(module, ty).filter_map(|ty| {
        module
            .globals
            .operands(ty.0)
            .get(1)?
            .value()
            .filter(|_| module.type_op(ty) == Op::TypeArray)
    });
    let (lengths, int): (Vec<_>, _) = (lengths.collect(), module.int_type(32));
    let multiply = |left: Value, right: Value| {
        module.intern(Op::SpecConstantOp, Some(int), &operands![Op::IMul.0, left, right]).into()
    };
    lengths.into_iter().reduce(multiply).unwrap_or_else(|| module.const_u32(1))
}
