//! Turns the arrays that stand for views of a descriptor heap into access chains through the heap.

use rspv_ir::{
    Builder, Decoration, ForwardOptions, Global, Inst, Module, Op, Operand, OperandList, Operands,
    Result, Rewrite, StorageClass, Type, operands,
};
use rustc_hash::FxHashMap;

use crate::shared::formulas;

/// The operands of an untyped chain to a descriptor, up to its index.
struct View {
    start: OperandList,
    has_index: bool,
    /// The pointer to a buffer's block.
    buffer: Option<Type>,
}

/// Comes after all that expects every pointer to be typed.
pub fn lower(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    let globals = &module.globals;
    let is_view = |root: &mut Global| {
        let has = |kind| globals.decoration(*root, kind).is_some();
        has(Decoration::BuiltIn) && has(Decoration::Binding)
    };
    let arrays: Vec<_> = module.roots.extract_if(.., is_view).collect();
    let (mut heaps, mut views) = (FxHashMap::default(), FxHashMap::default());
    for array in arrays {
        let builtin = module.globals.decoration_word(array, Decoration::BuiltIn).unwrap_or(0);
        let heap = *heaps.entry(builtin).or_insert_with(|| declare_heap(module, builtin));
        views.extend(view(module, array, heap).map(|view| (array, view)));
    }
    for func in module.definitions().into_iter().filter(|_| !views.is_empty()) {
        let mut images = FxHashMap::default();
        module.rewrite(func, |b, inst| {
            let (op, first) = (b.func.insts.op(inst), b.func.insts.operands(inst).first().copied());
            match (op, first.and_then(Operand::global), first.and_then(Operand::inst)) {
                (Op::AccessChain, Some(array), _) if let Some(view) = views.get(&array) => {
                    images.insert(inst, b.func.insts.ty(inst).and_then(|ty| b.module.pointee(ty)));
                    reach(b, inst, array, view)?;
                }
                (Op::ImageTexelPointer, _, Some(chain))
                    if let Some(&Some(image)) = images.get(&chain) =>
                {
                    let operands = [&operands![image], b.func.insts.operands(inst)].concat();
                    let ty = b.module.untyped_pointer_type(StorageClass::Image);
                    b.func.insts.replace(
                        inst,
                        Op::UntypedImageTexelPointerEXT,
                        Some(ty),
                        &operands,
                    );
                }
                _ => {}
            }
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}

fn declare_heap(module: &mut Module, builtin: u32) -> Global {
    let class = StorageClass::UniformConstant;
    let pointer = module.untyped_pointer_type(class);
    let heap = module.globals.push(Op::UntypedVariableKHR, Some(pointer), &operands![class.0]);
    module.globals.decorate(heap, Decoration::BuiltIn, &operands![builtin]);
    heap
}

fn view(module: &mut Module, array: Global, heap: Global) -> Option<View> {
    let pointer = module.globals.ty(array)?;
    let (class, element) =
        (module.storage_class(pointer)?, module.member_type(module.pointee(pointer)?, 0)?);
    let [offset, stride] = [Decoration::OffsetIdEXT, Decoration::ArrayStrideIdEXT].map(|kind| {
        let formula = module.globals.decoration(array, kind)?.ty(0).ok()?;
        formulas::decode(module, formula)
    });
    let buffer =
        (class != StorageClass::UniformConstant).then(|| module.pointer_type(class, element));
    let mut ty =
        buffer.map_or(element, |_| module.intern_type(Op::TypeBufferEXT, &operands![class.0]));
    if let Some(stride) = stride {
        ty = Type(module.globals.push(Op::TypeRuntimeArray, None, &operands![ty]));
        module.globals.decorate(ty.0, Decoration::ArrayStrideIdEXT, &operands![stride]);
    }
    if let Some(offset) = offset {
        ty = module.new_struct_type(&[ty]);
        module.globals.decorate_member(ty.0, 0, Decoration::OffsetIdEXT, &operands![offset]);
    }
    let mut start = OperandList::from_slice(&operands![ty, heap]);
    start.extend(offset.map(|_| module.const_u32(0).into()));
    Some(View { start, has_index: stride.is_some(), buffer })
}

/// Changes `chain`, which starts at `array`, to start at the heap.
fn reach(b: &mut Builder<'_>, chain: Inst, array: Global, view: &View) -> Result<()> {
    let old = b.func.insts.get(chain);
    let mut operands = view.start.clone();
    operands.extend(view.has_index.then_some(old.operands.value(1)?.into()));
    let untyped = Some(b.module.untyped_pointer_type(StorageClass::UniformConstant));
    if view.buffer.is_none() {
        b.func.insts.replace(chain, Op::UntypedAccessChainKHR, untyped, &operands);
        return Ok(());
    }
    let descriptor = b.append(Op::UntypedAccessChainKHR, untyped, &operands);
    let buffer = b.append(Op::BufferPointerEXT, view.buffer, &operands![descriptor]);
    for decor in b.module.globals.decorations(array).filter(|decor| decor.operands.is_empty()) {
        b.func.insts.decorate(buffer, decor.kind, &[]);
    }
    b.func.insts.set_operands(chain, &[&operands![buffer], &old.operands[2..]].concat());
    Ok(())
}
