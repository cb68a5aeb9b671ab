//! Images, samplers and the other opaque types: as target extension types, and by the names that
//! mangling gives them where older compilers pass them as pointers.

use crate::Reader;
use rspv_builtins::leading_handles;
use rspv_ir::{
    AccessQualifier, Dim, Func, Llvm, Module, Op, Operand, OperandKind, OperandList, Quantifier,
    Result, Type, operands,
};
use rspv_llvm as llvm;

impl<'a> Reader<'a> {
    /// Notes which pointer parameters of `func` are opaque types, though no mangled name says so.
    /// The type's mangled name waits as the parameter's operand until pointees are inferred.
    pub(crate) fn note_handle_parameters(&mut self, source: llvm::Value<'a>, func: Func) {
        let names: Vec<Option<String>> = if source.is_declaration() {
            leading_handles(&source.name()).iter().map(|&name| Some(name.into())).collect()
        } else {
            self.argument_handles(source)
        };
        for (index, name) in names.into_iter().enumerate() {
            let body = &self.module.functions[&func];
            // One that has an operand is a struct passed by value, whatever its name.
            if let Some((name, &param)) = name.zip(body.params.get(index))
                && body.insts.operands(param).is_empty()
                && body.insts.ty(param).is_some_and(|ty| self.module.storage_class(ty).is_some())
            {
                let name = self.module.symbol(&name);
                self.module.functions[&func].insts.set_operands(param, &operands![name]);
            }
        }
    }

    /// The opaque types among a kernel's arguments, by its metadata.
    fn argument_handles(&self, kernel: llvm::Value<'a>) -> Vec<Option<String>> {
        let [types, accesses, qualifiers] = ["base_type", "access_qual", "type_qual"]
            .map(|kind| self.texts(kernel, &format!("kernel_arg_{kind}")));
        let all = types.iter().zip(&accesses).zip(&qualifiers);
        all.map(|((ty, access), qualifiers)| argument_handle(ty, access, qualifiers)).collect()
    }

    /// `target("spirv.X", types…, numbers…)` is `OpTypeX` with those operands.
    pub(crate) fn target_type(&mut self, source: llvm::Type<'a>) -> Result<Type> {
        let name = source.name().unwrap_or_default();
        let (types, numbers) = (self.types(source.subtypes())?, source.int_parameters());
        let known = name
            .strip_prefix("spirv.")
            // The handles of a shader's descriptors wait for logical addressing.
            .filter(|name| {
                const HANDLES: [&str; 4] =
                    ["Image", "Sample", "AccelerationStructure", "TensorARM"];
                !self.module.is_shader() || !HANDLES.iter().any(|handle| name.starts_with(handle))
            });
        if let Some(ty) = known.and_then(|name| spirv_type(&mut self.module, name, &types, numbers))
        {
            return Ok(ty);
        }
        let mut operands = OperandList::from_slice(&operands![self.module.symbol(name)]);
        operands.extend(types.into_iter().map(Operand::Type));
        operands.extend(numbers.iter().copied().map(Operand::Word));
        Ok(self.module.intern_type(Llvm::TypeTarget, &operands))
    }
}

fn argument_handle(ty: &str, access: &str, qualifiers: &str) -> Option<String> {
    let access = match access {
        "write_only" => "wo",
        "read_write" => "rw",
        _ => "ro",
    };
    Some(match ty.strip_suffix("_t") {
        _ if qualifiers.contains("pipe") => format!("ocl_pipe_{access}"),
        Some(name @ ("sampler" | "queue")) => format!("ocl_{name}"),
        Some(image) if image.starts_with("image") => format!("ocl_{image}_{access}"),
        _ => return None,
    })
}

/// `OpType<name>`, if there is one that takes these parameters.
fn spirv_type(module: &mut Module, name: &str, types: &[Type], numbers: &[u32]) -> Option<Type> {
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
pub(crate) fn mangled_handle(module: &mut Module, name: &str) -> Option<Type> {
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
