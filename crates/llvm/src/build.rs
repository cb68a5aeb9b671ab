//! Adds instructions to a module. Nothing is folded or simplified, and misuse is an error value.

use std::ops::{Deref, DerefMut};

use rspv_ir::LlvmVersion;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::fault::{Built, IllFormed, require};
use crate::model::{
    Access, AttributeList, Bundle, Call, Cursor, Entry, alignment_code, flag, mark,
};
use crate::verify::check_operation;
use crate::{
    BlockId, CallingConvention, DebugRecord, Module, Opcode, Place, Predicate, TypeId, ValueId,
    ValueKind,
};

/// A module that is being made for one release of LLVM.
///
/// Instructions follow one another, block after block. Between functions, the same methods make
/// constant expressions, and fail where LLVM has no such constant.
pub struct Builder {
    module: Module,
    version: LlvmVersion,
    cursor: Cursor,
    place: Option<Place>,
    intrinsics: FxHashMap<(&'static str, TypeId), ValueId>,
    masks: FxHashMap<Box<[Option<u32>]>, ValueId>,
    /// The count of nearly every `alloca`.
    one: Option<ValueId>,
}

impl Deref for Builder {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Builder {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

/// A call in full.
#[derive(Clone, Copy)]
pub struct NewCall<'a> {
    /// The type of the function that it calls.
    pub ty: TypeId,
    /// A function, a pointer or inline assembly.
    pub callee: ValueId,
    /// The arguments.
    pub arguments: &'a [ValueId],
    /// The convention.
    pub convention: CallingConvention,
    /// The tag and the one input of an operand bundle, such as a convergence token.
    pub bundle: Option<(&'a str, ValueId)>,
}

impl Builder {
    /// An empty module for a target.
    pub fn new(triple: &str, layout: &str, version: LlvmVersion) -> Built<Builder> {
        let mut module = Module { triple: triple.into(), ..Module::default() };
        module.set_data_layout(layout)?;
        Ok(Builder {
            module,
            version,
            cursor: Cursor::default(),
            place: None,
            intrinsics: FxHashMap::default(),
            masks: FxHashMap::default(),
            one: None,
        })
    }

    /// The release that the module is for.
    pub fn version(&self) -> LlvmVersion {
        self.version
    }

    /// The module that has been made.
    pub fn finish(self) -> Module {
        Module { has_checked_operations: true, ..self.module }
    }

    /// Starts the body of a function, which will have `blocks` blocks.
    pub fn define(&mut self, function: ValueId, blocks: usize) -> Built<()> {
        require(self.current_block().is_none(), "a block does not end in a terminator")?;
        (self.cursor, self.place) = (self.module.start_body(function, blocks)?, None);
        Ok(())
    }

    /// The block that instructions go to. A terminator ends it, and starts the next.
    #[inline]
    pub fn current_block(&self) -> Option<BlockId> {
        self.cursor.block()
    }

    /// Leaves the function for a while, so as to make constant expressions.
    pub fn pause(&mut self) -> Cursor {
        std::mem::take(&mut self.cursor)
    }

    /// Goes on where [`Builder::pause`] left off.
    pub fn resume(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// Chooses the place of the instructions that follow.
    #[inline]
    pub fn set_place(&mut self, place: Option<Place>) {
        self.place = place;
    }

    /// Puts a record before the next instruction.
    pub fn debug_record(&mut self, record: DebugRecord) {
        let before = ValueId::local(self.local_count());
        self.module.add_record(before, record);
    }

    #[inline(always)]
    fn add(&mut self, mut entry: Entry, operands: &[ValueId]) -> Built<ValueId> {
        let type_of = |module: &Module, index| Some(module.type_of(*operands.get(index)?));
        entry.ty = self.module.operation_type(&entry, type_of)?;
        if self.current_block().is_none() {
            return self.constant(entry, operands);
        }
        entry.operands = self.module.values.operands.add(operands.iter().copied());
        let id = self.module.append(&mut self.cursor, entry)?;
        self.complete(id)
    }

    fn complete(&mut self, id: ValueId) -> Built<ValueId> {
        self.place.into_iter().for_each(|place| self.module.set_place(id, place));
        check_operation(self.view(id)).map(|()| id)
    }

    /// The expressions that every release has, and will keep.
    #[inline(never)]
    fn constant(&mut self, entry: Entry, operands: &[ValueId]) -> Built<ValueId> {
        use Opcode::*;
        let is_kept = matches!(
            entry.opcode,
            Some(
                Trunc
                    | PtrToInt
                    | IntToPtr
                    | BitCast
                    | AddrSpaceCast
                    | GetElementPtr
                    | Add
                    | Sub
                    | Xor
            )
        );
        require(is_kept, "LLVM has no such constant")?;
        self.module.expression(entry, operands)
    }

    /// An operation whose result has the type of its first operand, or a type that follows from its
    /// operands: arithmetic, `select`, `freeze`, the operations on lanes, `ret` and `unreachable`.
    #[inline]
    pub fn operation(&mut self, opcode: Opcode, operands: &[ValueId]) -> Built<ValueId> {
        use Opcode::*;
        let ty = match (opcode, operands.first()) {
            (Ret | Unreachable, _) => self.void_type(),
            (FNeg | Select | Freeze | ExtractElement | InsertElement, Some(&first)) => {
                self.view(first).ty().id
            }
            (_, Some(&first)) if opcode.family().is_some() && operands.len() == 2 => {
                self.view(first).ty().id
            }
            _ => return Err(IllFormed("an operation needs more than its operands")),
        };
        self.add(Entry::instruction(opcode, ty), operands)
    }

    /// A conversion.
    pub fn cast(&mut self, opcode: Opcode, value: ValueId, to: TypeId) -> Built<ValueId> {
        require(
            matches!(opcode.family(), Some((crate::model::Family::Cast, _))),
            "an operation is no conversion",
        )?;
        self.add(Entry::instruction(opcode, to), &[value])
    }

    /// `icmp` or `fcmp`.
    pub fn compare(
        &mut self,
        predicate: Predicate,
        left: ValueId,
        right: ValueId,
    ) -> Built<ValueId> {
        let access = Access { variety: predicate as u8, ..Access::default() };
        self.add(Entry { access, ..self.entry(predicate.opcode()) }, &[left, right])
    }

    /// `shufflevector`, with none in `mask` for poison.
    pub fn shuffle(
        &mut self,
        left: ValueId,
        right: ValueId,
        mask: &[Option<u32>],
    ) -> Built<ValueId> {
        let mask = self.masks.get(mask).copied().map_or_else(|| self.new_mask(mask), Ok)?;
        self.add(self.entry(Opcode::ShuffleVector), &[left, right, mask])
    }

    fn new_mask(&mut self, mask: &[Option<u32>]) -> Built<ValueId> {
        let int = self.int_type(32)?;
        let ty = self.vector_type(int, mask.len() as u32)?;
        let lane = |lane: &Option<u32>| match *lane {
            Some(lane) => self.number(int, &[lane.into()]),
            None => self.poison(int),
        };
        let lanes = mask.iter().map(lane).collect::<Built<SmallVec<[_; 16]>>>()?;
        self.aggregate(ty, &lanes).inspect(|&made| _ = self.masks.insert(mask.into(), made))
    }

    /// `extractvalue`.
    pub fn extract_value(&mut self, aggregate: ValueId, path: &[u32]) -> Built<ValueId> {
        self.with_literals(Opcode::ExtractValue, &[aggregate], path.iter().copied())
    }

    /// `insertvalue`.
    pub fn insert_value(
        &mut self,
        aggregate: ValueId,
        member: ValueId,
        path: &[u32],
    ) -> Built<ValueId> {
        self.with_literals(Opcode::InsertValue, &[aggregate, member], path.iter().copied())
    }

    /// `alloca`, with the preferred alignment of its type.
    pub fn alloca(
        &mut self,
        ty: TypeId,
        count: Option<ValueId>,
        address_space: u32,
    ) -> Built<ValueId> {
        let count = match count.or(self.one) {
            Some(count) => count,
            None => {
                let one = self.int(32, 1)?;
                *self.one.insert(one)
            }
        };
        let entry = Entry::instruction(Opcode::Alloca, self.pointer_type(address_space)?);
        let access = aligned(self.view(ty).preferred_alignment())?;
        self.add(Entry { access, extra: ty.as_u32(), ..entry }, &[count])
    }

    /// `load`, with the alignment of its type.
    #[inline]
    pub fn load(&mut self, ty: TypeId, from: ValueId, is_volatile: bool) -> Built<ValueId> {
        self.access(Entry::instruction(Opcode::Load, ty), ty, is_volatile, &[from])
    }

    /// `store`, with the alignment of its type.
    #[inline]
    pub fn store(&mut self, value: ValueId, to: ValueId, is_volatile: bool) -> Built<ValueId> {
        self.access(self.entry(Opcode::Store), self.view(value).ty().id, is_volatile, &[value, to])
    }

    #[inline]
    fn access(
        &mut self,
        entry: Entry,
        ty: TypeId,
        is_volatile: bool,
        operands: &[ValueId],
    ) -> Built<ValueId> {
        let access = aligned(self.view(ty).layout().map(|layout| layout.alignment))?;
        self.add(
            Entry { access, marks: if is_volatile { mark::VOLATILE } else { 0 }, ..entry },
            operands,
        )
    }

    /// `getelementptr`, whose operands are the base and then the indices.
    #[inline]
    pub fn gep(&mut self, source: TypeId, operands: &[ValueId], in_bounds: bool) -> Built<ValueId> {
        let flags = if in_bounds { flag::IN_BOUNDS | flag::OFFSET_NO_SIGNED_WRAP } else { 0 };
        self.add(
            Entry { flags, extra: source.as_u32(), ..self.entry(Opcode::GetElementPtr) },
            operands,
        )
    }

    /// A call in full. One of a function that is no intrinsic takes the attributes that it has so far.
    pub fn call_as(&mut self, call: NewCall<'_>) -> Built<ValueId> {
        let (callee, ty) = (self.view(call.callee), self.view(call.ty));
        let (result, _) = ty.signature().ok_or(IllFormed("a call has the type of no function"))?;
        let is_direct = callee.kind() == ValueKind::Function
            && callee.inner_type() == Some(ty)
            && !callee.name().starts_with("llvm.");
        let attributes = callee
            .attribute_list()
            .filter(|_| is_direct)
            .map_or_else(AttributeList::default, Clone::clone);
        let entry =
            Entry { extra: self.calls.len() as u32, ..Entry::instruction(Opcode::Call, result.id) };
        let bundle = |(tag, input): (&str, ValueId)| Bundle {
            tag: self.module.bundle_tags.insert_full(tag.into()).0,
            inputs: self.module.values.operands.add([input]),
        };
        let bundles = call.bundle.map(bundle).into_iter().collect();
        self.calls.push(Call {
            ty: call.ty,
            convention: call.convention,
            markers: 0,
            targets: 0,
            attributes,
            bundles,
        });
        let operands: SmallVec<[_; 8]> =
            call.arguments.iter().copied().chain([call.callee]).collect();
        self.add(entry, &operands)
    }

    /// A call of a function or inline assembly, with its own type and convention.
    pub fn call(&mut self, callee: ValueId, arguments: &[ValueId]) -> Built<ValueId> {
        let view = self.view(callee);
        let ty = view.inner_type().ok_or(IllFormed("a call is of what cannot be called"))?.id;
        self.call_as(NewCall {
            ty,
            callee,
            arguments,
            convention: view.calling_convention(),
            bundle: None,
        })
    }

    /// A call of the overload of an intrinsic, such as `llvm.fabs`, that suits these types.
    pub fn call_intrinsic(
        &mut self,
        name: &'static str,
        result: TypeId,
        arguments: &[ValueId],
    ) -> Built<ValueId> {
        let parameters: SmallVec<[_; 4]> =
            self.list(arguments).map(|argument| argument.ty().id).collect();
        let ty = self.function_type(result, &parameters, false)?;
        let callee = match self.intrinsics.get(&(name, ty)) {
            Some(&known) => known,
            None => self
                .module
                .intrinsic(name, ty)
                .inspect(|&new| _ = self.intrinsics.insert((name, ty), new))?,
        };
        self.call(callee, arguments)
    }

    /// An empty `phi`.
    pub fn phi(&mut self, ty: TypeId) -> Built<ValueId> {
        let extra = self.values.add_literals([].into_iter());
        self.add(Entry { extra, ..Entry::instruction(Opcode::Phi, ty) }, &[])
    }

    /// Fills an empty `phi`.
    pub fn set_incoming(&mut self, phi: ValueId, incoming: &[(ValueId, BlockId)]) -> Built<()> {
        require(self.view(phi).opcode() == Some(Opcode::Phi), "an instruction is no phi")?;
        let values = &mut self.module.values;
        let operands = values.operands.add(incoming.iter().map(|&(value, _)| value));
        let extra = values.add_literals(incoming.iter().map(|(_, block)| block.as_u32()));
        *values.entry_mut(phi) = Entry { operands, extra, ..*values.entry(phi) };
        check_operation(self.view(phi))
    }

    /// `br` with one target.
    pub fn branch(&mut self, to: BlockId) -> Built<ValueId> {
        self.with_literals(Opcode::Br, &[], [to.as_u32()].into_iter())
    }

    /// `br` with a condition.
    pub fn branch_if(
        &mut self,
        condition: ValueId,
        then: BlockId,
        otherwise: BlockId,
    ) -> Built<ValueId> {
        self.with_literals(
            Opcode::Br,
            &[condition],
            [then.as_u32(), otherwise.as_u32()].into_iter(),
        )
    }

    /// `switch`: first the value with the default, and then each case with its block.
    pub fn switch(&mut self, cases: &[(ValueId, BlockId)]) -> Built<ValueId> {
        let values: Vec<_> = cases.iter().map(|&(value, _)| value).collect();
        self.with_literals(Opcode::Switch, &values, cases.iter().map(|(_, block)| block.as_u32()))
    }

    #[inline]
    fn entry(&self, opcode: Opcode) -> Entry {
        Entry::instruction(opcode, self.void_type())
    }

    #[inline]
    fn with_literals(
        &mut self,
        opcode: Opcode,
        operands: &[ValueId],
        literals: impl ExactSizeIterator<Item = u32>,
    ) -> Built<ValueId> {
        let extra = self.values.add_literals(literals);
        self.add(Entry { extra, ..self.entry(opcode) }, operands)
    }
}

#[inline]
fn aligned(bytes: Option<u64>) -> Built<Access> {
    let alignment = alignment_code(bytes.ok_or(IllFormed("memory holds what has no size"))?)?;
    Ok(Access { alignment, ..Access::default() })
}
