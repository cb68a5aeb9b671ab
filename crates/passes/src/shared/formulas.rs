//! Specialisation constants as LLVM types, for where no instruction can compute them: the lengths
//! of arrays and the size of a workgroup.
//!
//! | constant | type |
//! |---|---|
//! | a plain one | `target("spirv.Constant", T, value)` |
//! | `OpSpecConstant` | `target("spirv.SpecConstant", T, id, default)` |
//! | `OpSpecConstantOp` | `target("spirv.SpecConstantOp", T, operands..., opcode)` |
//! | `OpConstantSizeOfEXT` | `target("spirv.ConstantSizeOfEXT", T, descriptor)` |

use rspv_ir::{
    Decoration, Error, Global, Llvm, Module, Op, Operand, OperandList, Result, Type, Value, limits,
    operands,
};

/// How many operations a formula may have, counting a shared one each time.
const MAX_SIZE: u64 = limits::NESTING.most / 2;

fn too_complex() -> Error {
    Error::unsupported(
        "A length or a workgroup size is computed from specialisation constants in a way that LLVM IR cannot express. \
         Give the constants values with --spec-const.",
    )
}

/// The formula of a boolean or a 32-bit integer constant.
pub fn encode(module: &mut Module, constant: Value) -> Result<Type> {
    encode_within(module, constant, &mut 0)
}

fn encode_within(module: &mut Module, constant: Value, size: &mut u64) -> Result<Type> {
    *size += 1;
    let global = constant.global().filter(|_| *size <= MAX_SIZE).ok_or_else(too_complex)?;
    let definition = module.globals.get(global);
    let scalar =
        definition.ty.filter(|&ty| module.vector_len(ty).is_none() && !module.is_float(ty));
    let width = scalar
        .and_then(|ty| module.scalar_width(ty))
        .filter(|&width| width <= 32)
        .ok_or_else(too_complex)?;
    let mut parameters = OperandList::from_slice(&operands![module.int_type(width)]);
    let name = match (definition.op, &definition.operands[..]) {
        (
            Op::SpecConstantOp,
            &[Operand::Word(op), Operand::Value(Value::Global(whole)), Operand::Word(index)],
        ) if Op(op) == Op::CompositeExtract
            && module.globals.op(whole) == Op::SpecConstantComposite =>
        {
            let part =
                module.globals.operands(whole).get(index as usize).and_then(|part| part.value());
            return encode_within(module, part.ok_or_else(too_complex)?, size);
        }
        (Op::ConstantSizeOfEXT, &[descriptor]) => {
            parameters.push(descriptor);
            "spirv.ConstantSizeOfEXT"
        }
        (Op::SpecConstantOp, [op, operands @ ..]) => {
            for operand in operands {
                parameters.push(
                    encode_within(module, operand.value().ok_or_else(too_complex)?, size)?.into(),
                );
            }
            parameters.push(*op);
            "spirv.SpecConstantOp"
        }
        _ => {
            let id = module.globals.decoration_word(global, Decoration::SpecId);
            let default = plain_default(module, global).and_then(|value| module.int_value(value));
            parameters.extend(
                id.into_iter().chain([default.ok_or_else(too_complex)? as u32]).map(Operand::Word),
            );
            if id.is_some() { "spirv.SpecConstant" } else { "spirv.Constant" }
        }
    };
    parameters.insert(0, module.symbol(name).into());
    Ok(module.intern_type(Llvm::TypeTarget, &parameters))
}

/// A scalar specialisation constant's default, as a plain constant; a plain one itself.
pub fn plain_default(module: &mut Module, constant: Global) -> Option<Value> {
    let definition = module.globals.get(constant);
    let op = match definition.op {
        Op::SpecConstant | Op::Constant => Op::Constant,
        Op::SpecConstantTrue | Op::ConstantTrue => Op::ConstantTrue,
        Op::SpecConstantFalse | Op::ConstantFalse => Op::ConstantFalse,
        Op::ConstantNull => Op::ConstantNull,
        _ => return None,
    };
    Some(module.intern(op, definition.ty, &definition.operands).into())
}

/// The number that `constant` is if nothing is specialised.
pub fn default_value(module: &mut Module, constant: Value) -> Result<u64> {
    let formula = encode(module, constant)?;
    let value = interpret(module, formula, &mut |module, ty, part| match part {
        Part::Leaf { default, .. } => Some(module.const_int(ty, default.into())),
        Part::SizeOf(_) => None,
        Part::Operation(op, values) => {
            let operands: rspv_ir::OperandList =
                values.iter().copied().map(Operand::Value).collect();
            crate::shared::fold::exact(module, op, ty, &operands)
        }
    });
    value.and_then(|value| module.int_value(value)).ok_or_else(too_complex)
}

/// The constant that `formula` stands for, if it is a formula.
pub fn decode(module: &mut Module, formula: Type) -> Option<Value> {
    interpret(module, formula, &mut |module, ty, part| {
        Some(match part {
            Part::Leaf { id: Some(id), default } => {
                // Constants that share an id may each have a default of their own.
                let has_id = |&root: &Global| {
                    module.globals.decoration_word(root, Decoration::SpecId) == Some(id)
                };
                let namesakes: Vec<_> = module.roots.iter().copied().filter(has_id).collect();
                let plain = Some(module.const_int(ty, default.into()));
                let known = namesakes.into_iter().find(|&it| plain_default(module, it) == plain);
                known.map_or_else(|| module.add_spec_constant(id, ty, default.into()), Value::from)
            }
            Part::Leaf { default, .. } => module.const_int(ty, default.into()),
            Part::SizeOf(descriptor) => {
                module.intern(Op::ConstantSizeOfEXT, Some(ty), &operands![descriptor]).into()
            }
            Part::Operation(op, values) => {
                let operands: OperandList = std::iter::once(op.0.into())
                    .chain(values.iter().map(|&value| value.into()))
                    .collect();
                module.intern(Op::SpecConstantOp, Some(ty), &operands).into()
            }
        })
    })
}

enum Part<'a> {
    Leaf { id: Option<u32>, default: u32 },
    SizeOf(Type),
    Operation(Op, &'a [Value]),
}

/// Evaluates a formula from its leaves up. Recursion follows the nesting of the type.
fn interpret(
    module: &mut Module,
    formula: Type,
    meaning: &mut impl FnMut(&mut Module, Type, Part<'_>) -> Option<Value>,
) -> Option<Value> {
    use Operand::{Type as Ty, Word};
    match module.target_type(formula)? {
        ("spirv.Constant", &[Ty(ty), Word(default)]) => {
            meaning(module, ty, Part::Leaf { id: None, default })
        }
        ("spirv.SpecConstant", &[Ty(ty), Word(id), Word(default)]) => {
            meaning(module, ty, Part::Leaf { id: Some(id), default })
        }
        ("spirv.ConstantSizeOfEXT", &[Ty(ty), Ty(descriptor)]) => {
            meaning(module, ty, Part::SizeOf(descriptor))
        }
        ("spirv.SpecConstantOp", &[Ty(ty), ref operands @ .., Word(op)]) => {
            let operands = OperandList::from_slice(operands);
            let values: Vec<_> = operands
                .iter()
                .map(|operand| interpret(module, operand.ty()?, meaning))
                .collect::<Option<_>>()?;
            meaning(module, ty, Part::Operation(Op(op), &values))
        }
        _ => None,
    }
}
