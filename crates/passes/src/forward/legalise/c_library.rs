//! The functions of C's library that LLVM's optimiser calls of its own accord, and their kin. Each
//! call is expanded in place.

mod strings;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Access, Decoration, ForwardOptions, Func, Inst, InstSet, Llvm, Module, Op, OpenCl, Result,
    Rewrite, StorageClass, Type, Value, operands,
};

use self::Kind::{Float, Int, Read, Void, Written};
use super::Consumer;
use super::code::{self, Code, Values};

/// Expands a call with these arguments. The result may have any width, or any pointee.
type Expansion = fn(&mut Code<'_, '_>, &[Value]) -> Result<Value>;

/// One function of the library.
#[derive(Clone, Copy)]
pub struct Function {
    result: Kind,
    params: &'static [Kind],
    body: Body,
}

/// What a result or a parameter is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Void,
    Int,
    Float,
    /// A pointer that is only read. One that is returned points into the first argument.
    Read,
    /// A pointer that is written through.
    Written,
}

/// The row of a function that is expanded in place.
const fn expanded(
    name: &'static str,
    result: Kind,
    params: &'static [Kind],
    expand: Expansion,
) -> (&'static str, Function) {
    (name, Function { result, params, body: Body::Expansion(expand) })
}

/// The functions on floats that have one signature, and the same names in `OpenCL.std`.
struct Maths {
    result: Kind,
    params: &'static [Kind],
    names: &'static str,
}

#[derive(Clone, Copy)]
enum Body {
    Expansion(Expansion),
    Instruction(Op),
}

const MATHS: [Maths; 7] = [
    Maths {
        result: Float,
        params: &[Float],
        names: "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 exp10 expm1 fabs floor \
         lgamma log log2 log10 log1p logb rint round sin sinh sqrt tan tanh tgamma trunc",
    },
    Maths {
        result: Float,
        params: &[Float, Float],
        names: "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    },
    Maths { result: Float, params: &[Float, Float, Float], names: "fma" },
    Maths { result: Float, params: &[Float, Int], names: "ldexp" },
    Maths { result: Int, params: &[Float], names: "ilogb" },
    Maths { result: Float, params: &[Float, Written], names: "frexp modf" },
    Maths { result: Float, params: &[Float, Float, Written], names: "remquo" },
];

/// The other functions that only C has. SYCL's runtime links its own.
const OTHERS: [(&str, Function); 5] = [
    expanded("puts", Int, &[Read], |c, args| {
        print(c, "%s\n", args[0]).map(|_| c.module.const_u32(0))
    }),
    expanded("putchar", Int, &[Int], |c, args| {
        print(c, "%c", args[0]).map(|_| c.and(args[0], 0xff))
    }),
    expanded("wcslen", Int, &[Read], strings::wide_length),
    expanded("sincos", Void, &[Float, Written, Written], sine_and_cosine),
    expanded("sincosf", Void, &[Float, Written, Written], sine_and_cosine),
];

impl Function {
    /// Whether it writes through its parameter `index`.
    pub fn writes(self, index: usize) -> bool {
        self.params.get(index) == Some(&Written)
    }

    fn named(name: &str, is_c: bool) -> Option<Function> {
        let others = OTHERS.iter().filter(|_| is_c);
        match strings::FUNCTIONS.iter().chain(others).find(|row| row.0 == name) {
            Some(&(_, function)) => Some(function),
            None if is_c => {
                Function::maths(name).or_else(|| Function::maths(name.strip_suffix('f')?))
            }
            None => None,
        }
    }

    fn maths(name: &str) -> Option<Function> {
        let name = match name {
            "nearbyint" => "rint",
            "scalbn" => "ldexp",
            _ => name,
        };
        let &Maths { result, params, .. } =
            MATHS.iter().find(|row| row.names.split(' ').any(|it| it == name))?;
        Some(Function { result, params, body: Body::Instruction(InstSet::OpenCl.op_named(name)?) })
    }

    fn fits(self, module: &Module, signature: Type) -> bool {
        let types = module.globals.operands(signature.0).iter().filter_map(|it| it.ty());
        let float = types.clone().find(|&ty| module.is_float(ty));
        let is_maths = matches!(self.body, Body::Instruction(_));
        let fits = |(&kind, ty): (&Kind, Type)| match (kind, module.type_op(ty)) {
            (Void, op) => op == Op::TypeVoid,
            (Int, Op::TypeInt) => {
                module.scalar_width(ty) == Some(32)
                    || !is_maths && module.scalar_width(ty) == Some(64)
            }
            (Float, Op::TypeFloat) => Some(ty) == float && module.scalar_width(ty) >= Some(32),
            (Read | Written, _) => module.storage_class(ty).is_some(),
            _ => false,
        };
        types.clone().count() == 1 + self.params.len()
            && [self.result].iter().chain(self.params).zip(types).all(fits)
    }
}

/// The function of the library that `func` declares, if it declares one.
pub fn find(module: &Module, func: Func) -> Option<Function> {
    module.functions.get(&func).filter(|body| body.is_declaration())?;
    let name = module.name_of(func).filter(|name| !name.starts_with('_'))?;
    let is_c = module.source.has_opencl_names();
    if is_c && module.globals.decoration(func.0, Llvm::NOT_OPENCL).is_some() {
        return None;
    }
    let signature = module.signature(func)?;
    Function::named(name, is_c).filter(|function| function.fits(module, signature))
}

pub(super) fn replace(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let found = module.functions.keys().filter_map(|&func| Some((func, Some(find(module, func)?))));
    let library: SecondaryMap<Func, Option<Function>> = found.collect();
    if library.is_empty() {
        return Ok(());
    }
    let consumer = Consumer::new(module, options);
    for func in module.definitions() {
        if module.functions[&func].calls().any(|(_, callee)| library[callee].is_some()) {
            code::rewrite(module, func, &consumer, |c, inst| {
                match c.func.callee(inst).and_then(|it| library[it]) {
                    Some(function) => expand(c, inst, function),
                    None => Ok(Rewrite::Keep),
                }
            })?;
        }
    }
    let addressed = module.addressed_functions();
    module.functions.retain(|&func, _| library[func].is_none() || addressed.contains(func));
    Ok(())
}

fn expand(c: &mut Code<'_, '_>, call: Inst, function: Function) -> Result<Rewrite> {
    let ty = c.ty(call.into());
    let mut args: Values =
        c.func.insts.operands(call)[1..].iter().filter_map(|it| it.value()).collect();
    let result = match function.body {
        Body::Expansion(expand) => expand(c, &args)?,
        Body::Instruction(op) => {
            if let Some(last) = args.last_mut().filter(|_| function.params.ends_with(&[Written])) {
                let pointee = if op == OpenCl::Modf { ty } else { c.module.int_type(32) };
                *last = c.pointer_to(*last, pointee)?;
            }
            c.make(op, ty, &args)
        }
    };
    Ok(match (c.module.type_op(ty), c.module.scalar_width(ty)) {
        (Op::TypeVoid, _) => Rewrite::Remove,
        (Op::TypeInt, Some(width)) => Rewrite::Replace(c.resize(result, width, true)),
        _ => Rewrite::Replace(c.convert(Op::Bitcast, ty, result)?),
    })
}

fn sine_and_cosine(c: &mut Code<'_, '_>, args: &[Value]) -> Result<Value> {
    for (op, place) in [(OpenCl::Sin, args[1]), (OpenCl::Cos, args[2])] {
        let value = c.unary(op, args[0]);
        c.store(place, value, Access::new(0, false))?;
    }
    Ok(args[0])
}

/// A `printf` of one value, which is what the optimiser made these calls from.
fn print(c: &mut Code<'_, '_>, format: &str, value: Value) -> Result<Value> {
    let (byte, int, class) =
        (c.module.int_type(8), c.module.int_type(32), StorageClass::UniformConstant);
    let text: Vec<Value> =
        format.bytes().chain([0]).map(|it| c.module.const_int(byte, it.into())).collect();
    let array = c.module.array_type(byte, text.len() as u64);
    let (pointer, text) =
        (c.module.pointer_type(class, array), c.module.const_composite(array, &text));
    let variable = c.module.add_variable(pointer, Some(text));
    c.module.globals.decorate(variable, Decoration::Constant, &[]);
    let format = c.pointer_to(variable.into(), byte)?;
    let value = if c.class_of(value).is_ok() { c.pointer_to(value, byte)? } else { value };
    Ok(c.emit(OpenCl::Printf, int, &operands![format, value]))
}
