//! Images, samplers and the other opaque types, by the names that LLVM IR has for them.

use rspv_ir::{
    AccessQualifier, Dim, Module, Op, Operand, OperandKind, OperandList, Quantifier, Type, operands,
};

/// `OpType<name>`, if there is one that takes these parameters.
pub fn spirv_type(
    module: &mut Module,
    name: &str,
    types: &[Type],
    numbers: &[u32],
) -> Option<Type> {
    let op = Op::from_name(&format!("Type{name}"))?;
    if matches!(op, Op::TypeSampledImage | Op::TypeVmeImageINTEL) {
        let image = spirv_type(module, "Image", types, numbers)?;
        return Some(module.intern_type(op, &operands![image]));
    }
    let (mut types, mut numbers) = (types.iter().copied(), numbers.iter().copied());
    let mut operands = OperandList::new();
    for wanted in op.info()?.operands() {
        let is_id = matches!(wanted.kind, OperandKind::IdRef | OperandKind::IdScope);
        let mut next = || match is_id.then(|| types.next()).flatten() {
            Some(ty) => Some(ty.into()),
            None if is_id => numbers.next().map(|number| module.const_u32(number).into()),
            None => numbers.next().map(Operand::Word),
        };
        match wanted.quantifier {
            Quantifier::One => operands.push(next()?),
            Quantifier::Many => operands.extend(std::iter::from_fn(next)),
            _ => operands.extend(next()),
        }
    }
    let all_used = types.next().is_none() && numbers.next().is_none();
    all_used.then(|| module.intern_type(op, &operands))
}

/// The opaque type that mangles as `name`, such as `ocl_image2d_ro` or `__spirv_Pipe__0`.
pub fn mangled_handle(module: &mut Module, name: &str) -> Option<Type> {
    if let Some(name) = name.strip_prefix("__spirv_") {
        return postfixed_type(module, name);
    }
    let (name, access) = match name.strip_prefix("ocl_")? {
        "sampler" => ("Sampler", None),
        "event" => ("Event", None),
        "clkevent" => ("DeviceEvent", None),
        "queue" => ("Queue", None),
        "reserveid" => ("ReserveId", None),
        "pipe" | "pipe_ro" => ("Pipe", Some(AccessQualifier::ReadOnly.0)),
        "pipe_wo" => ("Pipe", Some(AccessQualifier::WriteOnly.0)),
        other => return opencl_image(module, other.strip_prefix("image")?),
    };
    spirv_type(module, name, &[], access.as_slice())
}

/// A name such as `Image__void_1_0_0_0_0_0_0`.
fn postfixed_type(module: &mut Module, name: &str) -> Option<Type> {
    let (name, postfixes) = name.split_once("__").unwrap_or((name, ""));
    let (mut types, mut numbers) = (Vec::new(), Vec::new());
    for postfix in postfixes.split_terminator('_') {
        match postfix {
            "void" => types.push(module.void_type()),
            "half" => types.push(module.float_type(16)),
            "float" => types.push(module.float_type(32)),
            "int" | "uint" => types.push(module.int_type(32)),
            "long" | "ulong" => types.push(module.int_type(64)),
            number => numbers.push(number.parse().ok()?),
        }
    }
    spirv_type(module, name, &types, &numbers)
}

/// What follows `image` in a name such as `image2d_array_depth_ro`.
fn opencl_image(module: &mut Module, shape: &str) -> Option<Type> {
    let has = |word| shape.contains(word);
    let dim = match shape.get(..2)? {
        "1d" if has("buffer") => Dim::Buffer,
        "1d" => Dim::Dim1D,
        "2d" => Dim::Dim2D,
        "3d" => Dim::Dim3D,
        _ => return None,
    };
    let access = match () {
        () if has("_wo") => AccessQualifier::WriteOnly,
        () if has("_rw") => AccessQualifier::ReadWrite,
        () => AccessQualifier::ReadOnly,
    };
    let [depth, arrayed, multisampled] = ["depth", "array", "msaa"].map(|word| has(word).into());
    let void = module.void_type();
    spirv_type(module, "Image", &[void], &[dim.0, depth, arrayed, multisampled, 0, 0, access.0])
}
