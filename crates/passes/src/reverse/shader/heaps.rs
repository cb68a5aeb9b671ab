//! `SPV_EXT_descriptor_heap`. Each way in which code views a heap becomes an array of descriptors
//! whose decorations, in place of a binding, name the heap, the offset and the stride.

use rspv_ir::{
    Builder, BuiltIn, Decoration, Error, Global, Inst, Module, Op, OpExt, Operand, Operands,
    Result, Rewrite, StorageClass, Type, Value, operands,
};
use rustc_hash::FxHashMap;

use crate::shared::formulas;

/// Where in a heap a pointer points. The offset and the stride are constants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct View {
    heap: Global,
    offset: Option<Value>,
    stride: Option<Value>,
}

#[derive(Default)]
struct Heaps {
    /// The variable for each view, class and type, and decorations of the pointer to a buffer.
    arrays: FxHashMap<(View, StorageClass, Type, Vec<Decoration>), Global>,
    /// For the pointers that do not yet lead to a descriptor: the view, and the index so far.
    pending: FxHashMap<Value, (View, Option<Value>)>,
}

fn refusal(what: &str) -> Error {
    Error::unsupported(format!("LLVM IR has no form for {what} in a descriptor heap."))
}

pub fn declare_arrays(module: &mut Module) -> Result<()> {
    let globals = &module.globals;
    let is_heap = |root: &mut Global| {
        let builtin = globals.decoration_word(*root, Decoration::BuiltIn).map(BuiltIn);
        matches!(builtin, Some(BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT))
    };
    let roots: Vec<_> = module.roots.extract_if(.., is_heap).collect();
    let start = |&heap: &Global| (heap.into(), (View { heap, offset: None, stride: None }, None));
    let mut heaps = Heaps::default();
    for func in module.definitions().into_iter().filter(|_| !roots.is_empty()) {
        heaps.pending = roots.iter().map(start).collect();
        let body = &module.functions[&func];
        // An untyped pointer to a buffer leaves it to its users to name the block.
        let blocks: FxHashMap<_, _> = (body.body().map(|inst| body.insts.operands(inst)))
            .filter_map(|operands| Some((operands.get(1)?.inst()?, operands[0].ty()?)))
            .collect();
        module.rewrite(func, |b, inst| heaps.visit(b, inst, blocks.get(&inst).copied()))?;
    }
    Ok(())
}

impl Heaps {
    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst, block: Option<Type>) -> Result<Rewrite> {
        let old = b.func.insts.get(inst);
        if old.op == Op::UntypedImageTexelPointerEXT {
            let image =
                b.module.image_type(old.operands.ty(0)?).ok_or_else(|| refusal("this texel"))?;
            let ty = b.module.pointer_type(StorageClass::Image, image.lane);
            b.func.insts.replace(inst, Op::ImageTexelPointer, Some(ty), &old.operands[1..]);
        }
        let mut values = old.operands.iter().filter_map(|operand| operand.value());
        let Some(&(mut view, mut index)) = values.find_map(|value| self.pending.get(&value)) else {
            return Ok(Rewrite::Keep);
        };
        let (class, ty) = match (old.op, old.ty) {
            (op, _) if op.is_debug_record() => return Ok(Rewrite::Remove),
            (Op::BufferPointerEXT, Some(pointer)) => {
                let block = b.module.pointee(pointer).or(block);
                b.module
                    .storage_class(pointer)
                    .zip(block)
                    .ok_or_else(|| refusal("a buffer of no type"))?
            }
            (Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR, _) => {
                let mut ty = old.operands.ty(0)?;
                for position in 2..old.operands.len() {
                    ty = step(b.module, &mut view, &mut index, ty, old.operands.value(position)?)?;
                }
                if !b.module.is_handle(ty) {
                    self.pending.insert(inst.into(), (view, index));
                    return Ok(Rewrite::Remove);
                }
                (StorageClass::UniformConstant, ty)
            }
            (op, _) => {
                return Err(refusal(&format!(
                    "this Op{}, on plain data or a whole array,",
                    op.describe()
                )));
            }
        };
        let marks = b.func.insts.decorations(inst).filter(|decor| decor.operands.is_empty());
        let marks = marks.map(|decor| decor.kind).filter(|&kind| kind != Decoration::NonUniform);
        let key = (view, class, ty, marks.collect());
        let array = match self.arrays.get(&key) {
            Some(&array) => array,
            None => declare(b.module, view, class, ty, &key.3)?,
        };
        self.arrays.insert(key, array);
        let (pointer, index) =
            (b.module.pointer_type(class, ty), index.unwrap_or(b.module.const_u32(0)));
        b.func.insts.replace(inst, Op::AccessChain, Some(pointer), &operands![array, index]);
        Ok(Rewrite::Keep)
    }
}

/// Moves `view` to part `selector` of a `ty`, and gives the type of that.
fn step(
    module: &mut Module,
    view: &mut View,
    index: &mut Option<Value>,
    ty: Type,
    selector: Value,
) -> Result<Type> {
    let is_struct = module.type_op(ty) == Op::TypeStruct;
    let member = module.int_value(selector).filter(|_| is_struct).map(|member| member as u32);
    let kinds = match is_struct {
        true => [Decoration::Offset, Decoration::OffsetIdEXT],
        false => [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT],
    };
    let stated =
        module.globals.decorations(ty.0).find(|it| it.member == member && kinds.contains(&it.kind));
    let bytes = match stated.and_then(|decor| decor.operands.first().copied()) {
        Some(Operand::Value(constant)) => constant,
        Some(Operand::Word(bytes)) => module.const_u32(bytes),
        _ => return Err(refusal("a part that has no offset or stride")),
    };
    let word = module.int_type(32);
    let mut compute = |op: Op, left: Value, right: Value| -> Value {
        module.intern(Op::SpecConstantOp, Some(word), &operands![op.0, left, right]).into()
    };
    let skipped = match (is_struct, *index, view.stride) {
        (true, ..) => Some(bytes),
        (_, Some(_), _) if selector.global().is_some() => Some(compute(Op::IMul, selector, bytes)),
        (_, Some(Value::Inst(_)), _) => return Err(refusal("two variable indices")),
        (_, earlier, stride) => {
            (*index, view.stride) = (Some(selector), Some(bytes));
            earlier.zip(stride).map(|(earlier, stride)| compute(Op::IMul, earlier, stride))
        }
    };
    view.offset =
        view.offset.into_iter().chain(skipped).reduce(|sum, term| compute(Op::IAdd, sum, term));
    module.member_type(ty, member.unwrap_or(0).into()).ok_or_else(|| refusal("this part"))
}

fn declare(
    module: &mut Module,
    view: View,
    class: StorageClass,
    ty: Type,
    marks: &[Decoration],
) -> Result<Global> {
    let array = module.intern_type(Op::TypeRuntimeArray, &operands![ty]);
    let pointer = module.pointer_type(class, array);
    let variable = module.add_variable(pointer, None);
    module.globals.copy_decorations(view.heap, variable);
    module.globals.set_name(variable, module.globals.name(view.heap));
    for kind in [Decoration::DescriptorSet, Decoration::Binding] {
        module.globals.decorate(variable, kind, &operands![u32::MAX]);
    }
    marks.iter().for_each(|&kind| module.globals.decorate(variable, kind, &[]));
    let parts =
        [(Decoration::OffsetIdEXT, view.offset), (Decoration::ArrayStrideIdEXT, view.stride)];
    for (kind, constant) in parts {
        let formula = constant.map(|it| formulas::encode(module, it).map(Operand::from));
        if let Some(formula) = formula.transpose()? {
            module.globals.decorate(variable, kind, &[formula]);
        }
    }
    Ok(variable)
}
