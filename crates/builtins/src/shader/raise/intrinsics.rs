//! Reads the table of `llvm.spv.*` from right to left, and knows LLVM's generic intrinsics.

use rspv_ir::{
    Decoration, Dim, Glsl, ImageOperands, Llvm, LlvmVersion, MemorySemantics, Module, Op, Operand,
    Ops, Result, Scope, Shader, StorageClass, Value, operands,
};

use crate::Values;
use crate::raise::{Form as Spelling, Raising, callee};
use crate::shader::table::{Form, SHARED};

type Raised = Result<Option<Value>>;

/// The first name whose row `matches`.
fn row(matches: impl Fn(Form) -> bool) -> Option<&'static str> {
    SHARED.iter().find(|&&(_, form)| matches(form)).map(|&(name, _)| name)
}

fn call(raising: &mut Raising<'_, '_>, name: Option<&'static str>, args: &[Value]) -> Raised {
    if name.is_some_and(|name| name.starts_with("resource.")) {
        // Merged calls would have variables for bindings, members and offsets. LLVM would take the
        // attribute from the declaration of an intrinsic that it knows.
        let attribute = operands![raising.b.module.symbol("nomerge")];
        raising.b.func.insts.decorate(raising.inst, Llvm::ATTRIBUTE, &attribute);
    }
    name.map(|name| raising.call(callee!["llvm.spv.", name].form(Spelling::C), args)).transpose()
}

/// The intrinsic for a plain load with these operands, if it reads a builtin that has one.
pub fn builtin_read(module: &Module, operands: &[Operand]) -> Option<&'static str> {
    let &[Operand::Value(Value::Global(variable))] = operands else {
        return None;
    };
    let builtin = module.globals.decoration_word(variable, Decoration::BuiltIn)?;
    let is_input = module.storage_class(module.globals.ty(variable)?) == Some(StorageClass::Input);
    row(|form| matches!(form, Form::Variable(own) if own.0 == builtin)).filter(|_| is_input)
}

/// Emits the intrinsic for an operation, if there is one.
pub fn raise(raising: &mut Raising<'_, '_>) -> Raised {
    let (op, args) = (raising.op, raising.args.clone());
    if let Some(intrinsic) = generic(op, raising.declarations.llvm_version) {
        let mut operands: Vec<Operand> = args.iter().copied().map(Operand::Value).collect();
        operands.extend(
            (intrinsic == Llvm::Abs).then(|| Operand::from(raising.b.module.const_bool(false))),
        );
        let call = raising.b.append(intrinsic, Some(raising.ty), &operands);
        raising.b.func.insts.copy_decorations(raising.inst, call);
        return Ok(Some(call.into()));
    }
    let takes_vector =
        raising.arg_type(0).is_ok_and(|ty| raising.b.module.vector_len(ty).is_some());
    let name = match op {
        Op::Load => return read_builtin(raising),
        Op::ControlBarrier | Op::MemoryBarrier => return barrier(raising),
        Op::ImageFetch => return fetch(raising),
        Shader::Bind => {
            return call(
                raising,
                Some("resource.handlefrombinding"),
                args.get(2..).unwrap_or_default(),
            );
        }
        Shader::Pointer if args.len() == 1 => Some("resource.getbasepointer"),
        Shader::Length => Some("resource.getdimensions.x"),
        Shader::NonUniformIndex => Some("resource.nonuniformindex"),
        Op::DemoteToHelperInvocation => Some("discard"),
        Op::All => Some("all"),
        Op::Any => Some("any"),
        Op::Dot => Some("fdot"),
        Glsl::Length | Glsl::Distance if !takes_vector => None,
        _ if Ops::SAMPLING_AND_GATHERING.has(op) => {
            return sample(raising);
        }
        _ if Ops::SUBGROUP.has(op) => {
            return wave(raising);
        }
        _ => row(|form| matches!(form, Form::Plain(own) if own == op)),
    };
    call(raising, name, &args)
}

/// LLVM's intrinsic for what `GLSL.std.450` defines no more strictly.
fn generic(op: Op, LlvmVersion(release): LlvmVersion) -> Option<Op> {
    Some(match op {
        Glsl::Acos | Glsl::Asin | Glsl::Atan | Glsl::Tan if release < 19 => return None,
        Glsl::Cosh | Glsl::Sinh | Glsl::Tanh if release < 19 => return None,
        Glsl::Atan2 if release < 20 => return None,
        Glsl::Acos => Llvm::Acos,
        Glsl::Asin => Llvm::Asin,
        Glsl::Atan => Llvm::Atan,
        Glsl::Atan2 => Llvm::Atan2,
        Glsl::Ceil => Llvm::Ceil,
        Glsl::Cos => Llvm::Cos,
        Glsl::Cosh => Llvm::Cosh,
        Glsl::Exp => Llvm::Exp,
        Glsl::Exp2 => Llvm::Exp2,
        Glsl::FAbs => Llvm::Fabs,
        Glsl::Floor => Llvm::Floor,
        Glsl::Fma => Llvm::FMulAdd,
        Glsl::FMax | Glsl::NMax => Llvm::Maxnum,
        Glsl::FMin | Glsl::NMin => Llvm::Minnum,
        Glsl::Log => Llvm::Log,
        Glsl::Log2 => Llvm::Log2,
        Glsl::Pow => Llvm::Pow,
        Glsl::RoundEven => Llvm::RoundEven,
        Glsl::SAbs => Llvm::Abs,
        Glsl::Sin => Llvm::Sin,
        Glsl::Sinh => Llvm::Sinh,
        Glsl::SMax => Llvm::SMax,
        Glsl::SMin => Llvm::SMin,
        Glsl::Sqrt => Llvm::Sqrt,
        Glsl::Tan => Llvm::Tan,
        Glsl::Tanh => Llvm::Tanh,
        Glsl::Trunc => Llvm::Trunc,
        Glsl::UMax => Llvm::UMax,
        Glsl::UMin => Llvm::UMin,
        _ => return None,
    })
}

/// An intrinsic gives one component of a vector of ids at a time.
fn read_builtin(raising: &mut Raising<'_, '_>) -> Raised {
    let Some(name) = builtin_read(raising.b.module, raising.b.func.insts.operands(raising.inst))
    else {
        return Ok(None);
    };
    let intrinsic = callee!["llvm.spv.", name]
        .form(Spelling::C)
        .returning(raising.b.module.scalar_of(raising.ty));
    let Some(len) = raising.b.module.vector_len(raising.ty) else {
        return raising.call(intrinsic, &[]).map(Some);
    };
    let mut lanes = Values::new();
    for lane in 0..len {
        let lane = raising.b.module.const_u32(lane);
        lanes.push(raising.call(intrinsic.clone(), &[lane])?);
    }
    Ok(Some(raising.b.construct(raising.ty, &lanes)))
}

fn barrier(raising: &mut Raising<'_, '_>) -> Raised {
    let waits = raising.op == Op::ControlBarrier;
    let stated = [0, 1].map(|index| raising.number(index + usize::from(waits)));
    let name = row(
        |form| matches!(form, Form::Barrier(scope, memory, own) if own == waits && stated == [Some(scope.0), Some(memory | MemorySemantics::AcquireRelease.0)]),
    );
    // LLVM 22 would take a name that starts like this for an overload of `llvm.spv.all`.
    let is_usable = |name: &&str| {
        !name.starts_with("all.") && (!waits || raising.number(0) == Some(Scope::Workgroup.0))
    };
    let name = name.filter(is_usable);
    call(raising, name, &[])
}

fn wave(raising: &mut Raising<'_, '_>) -> Raised {
    if raising.number(0) != Some(Scope::Subgroup.0) {
        return Ok(None);
    }
    let (op, [second, third]) = (raising.op, [1, 2].map(|index| raising.number(index)));
    let is_plain = raising.args.len() == 3;
    let mut found = SHARED.iter().filter_map(|&(name, form)| match form {
        Form::Subgroup(own) if own == op => Some((name, raising.args_from(1))),
        Form::Reduce(operation, int, float)
            if is_plain && second == Some(operation.0) && [int, float].contains(&op) =>
        {
            Some((name, raising.args_from(2)))
        }
        Form::Quad(direction) if op == Op::GroupNonUniformQuadSwap && third == Some(direction) => {
            Some((name, raising.args[1..2].into()))
        }
        _ => None,
    });
    let Some((name, args)) = found.next() else {
        return Ok(None);
    };
    let has_word_index = op != Op::GroupNonUniformShuffle
        || raising.b.module.scalar_width(raising.arg_type(2)?) == Some(32);
    call(raising, has_word_index.then_some(name), &args)
}

/// The mask of image operands at `index`, less what the image's type says already.
fn image_operands(raising: &Raising<'_, '_>, image: Value, index: usize) -> Result<u32> {
    let module = &raising.b.module;
    let lane = module
        .image_type(raising.b.type_of(image)?)
        .map(|image| module.globals.operands(image.lane.0));
    let is_signed = matches!(lane, Some([_, Operand::Word(1)]));
    let implied = if is_signed { ImageOperands::SignExtend } else { ImageOperands::ZeroExtend };
    Ok(raising.number(index).unwrap_or(0) & !implied.0)
}

/// The intrinsics always take an offset.
fn no_offset(raising: &mut Raising<'_, '_>, image: Value) -> Result<Value> {
    let dim = raising.b.module.image_type(raising.b.type_of(image)?).map(|image| image.dim);
    let module = &mut *raising.b.module;
    let word = module.int_type(32);
    let ty = match dim {
        Some(Dim::Dim1D | Dim::Buffer) => word,
        Some(Dim::Dim3D | Dim::Cube) => module.vector_type(word, 3),
        _ => module.vector_type(word, 2),
    };
    Ok(module.const_zero(ty))
}

/// The intrinsics take an image and a sampler, so a combined one stays with `__spirv_*`.
fn sample(raising: &mut Raising<'_, '_>) -> Raised {
    const OFFSETS: u32 = ImageOperands::Offset.0 | ImageOperands::ConstOffset.0;
    let op = raising.op;
    let (Op::SampledImage, &[Operand::Value(image), Operand::Value(sampler)]) =
        raising.b.definition(raising.arg(0)?)
    else {
        return Ok(None);
    };
    let fixed =
        if matches!(op, Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod) { 2 } else { 3 };
    let mask = image_operands(raising, image, fixed)?;
    let wanted = mask & !OFFSETS | ImageOperands::Offset.0;
    let name =
        row(|form| matches!(form, Form::Sample(own, operands) if own == op && operands == wanted));
    let mut args = Values::from_slice(&[image, sampler]);
    args.extend(
        raising.args.iter().take(fixed).skip(1).copied().chain(raising.args_from(fixed + 1)),
    );
    if name.is_some() && mask & OFFSETS == 0 {
        // Only a clamp comes after it.
        let position = args.len() - usize::from(mask & ImageOperands::MinLod.0 != 0);
        args.insert(position, no_offset(raising, image)?);
    }
    call(raising, name, &args)
}

fn fetch(raising: &mut Raising<'_, '_>) -> Raised {
    let image = raising.arg(0)?;
    let mask = ImageOperands(image_operands(raising, image, 2)?);
    if mask != ImageOperands::Lod && mask != ImageOperands::Sample {
        return Ok(None);
    }
    let args = [image, raising.arg(1)?, raising.arg(3)?, no_offset(raising, image)?];
    call(raising, Some("resource.load.level"), &args)
}
