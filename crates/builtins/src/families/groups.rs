//! The collective functions of work-groups and sub-groups.

use rspv_ir::{GroupOperation, Op, Result, Scope, Value};

use super::Family;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{Signed, Unsigned};
use crate::raise::{Callee, Raising, Spelling, callee};
use crate::{Values, facts};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

const SCOPES: [(&str, Scope); 2] =
    [("work_group_", Scope::Workgroup), ("sub_group_", Scope::Subgroup)];

/// A function that only adds a scope, and perhaps a group operation, to its arguments.
#[derive(Clone, Copy)]
struct Function {
    name: &'static str,
    op: Op,
    operation: Option<GroupOperation>,
    spelling: Spelling,
}

const fn function(
    name: &'static str,
    op: Op,
    operation: Option<GroupOperation>,
    spelling: Spelling,
) -> Function {
    Function { name, op, operation, spelling }
}

const FUNCTIONS: [Function; 23] = [
    function("all", Op::GroupAll, None, &[Signed]),
    function("any", Op::GroupAny, None, &[Signed]),
    function("broadcast", Op::GroupBroadcast, None, &[Unsigned]),
    function("elect", Op::GroupNonUniformElect, None, &[Signed]),
    function("non_uniform_all", Op::GroupNonUniformAll, None, &[Signed]),
    function("non_uniform_any", Op::GroupNonUniformAny, None, &[Signed]),
    function("non_uniform_all_equal", Op::GroupNonUniformAllEqual, None, &[Signed]),
    function("non_uniform_broadcast", Op::GroupNonUniformBroadcast, None, &[Unsigned]),
    function("broadcast_first", Op::GroupNonUniformBroadcastFirst, None, &[Unsigned]),
    function("ballot", Op::GroupNonUniformBallot, None, &[Signed]),
    function("inverse_ballot", Op::GroupNonUniformInverseBallot, None, &[Unsigned]),
    function("ballot_bit_extract", Op::GroupNonUniformBallotBitExtract, None, &[Unsigned]),
    function(
        "ballot_bit_count",
        Op::GroupNonUniformBallotBitCount,
        Some(GroupOperation::Reduce),
        &[Unsigned],
    ),
    function(
        "ballot_inclusive_scan",
        Op::GroupNonUniformBallotBitCount,
        Some(GroupOperation::InclusiveScan),
        &[Unsigned],
    ),
    function(
        "ballot_exclusive_scan",
        Op::GroupNonUniformBallotBitCount,
        Some(GroupOperation::ExclusiveScan),
        &[Unsigned],
    ),
    function("ballot_find_lsb", Op::GroupNonUniformBallotFindLSB, None, &[Unsigned]),
    function("ballot_find_msb", Op::GroupNonUniformBallotFindMSB, None, &[Unsigned]),
    function("shuffle", Op::GroupNonUniformShuffle, None, &[Signed, Unsigned]),
    function("shuffle_xor", Op::GroupNonUniformShuffleXor, None, &[Signed, Unsigned]),
    function("shuffle_up", Op::GroupNonUniformShuffleUp, None, &[Signed, Unsigned]),
    function("shuffle_down", Op::GroupNonUniformShuffleDown, None, &[Signed, Unsigned]),
    function("rotate", Op::GroupNonUniformRotateKHR, None, &[Signed]),
    function("clustered_rotate", Op::GroupNonUniformRotateKHR, None, &[Signed, Signed, Unsigned]),
];

/// A way to combine the values of a group.
#[derive(Clone, Copy)]
struct Collective {
    prefix: &'static str,
    operation: GroupOperation,
    /// Whether work-items may be missing.
    non_uniform: bool,
}

const COLLECTIVES: [Collective; 7] = [
    Collective { prefix: "reduce_", operation: GroupOperation::Reduce, non_uniform: false },
    Collective {
        prefix: "scan_inclusive_",
        operation: GroupOperation::InclusiveScan,
        non_uniform: false,
    },
    Collective {
        prefix: "scan_exclusive_",
        operation: GroupOperation::ExclusiveScan,
        non_uniform: false,
    },
    Collective {
        prefix: "non_uniform_reduce_",
        operation: GroupOperation::Reduce,
        non_uniform: true,
    },
    Collective {
        prefix: "non_uniform_scan_inclusive_",
        operation: GroupOperation::InclusiveScan,
        non_uniform: true,
    },
    Collective {
        prefix: "non_uniform_scan_exclusive_",
        operation: GroupOperation::ExclusiveScan,
        non_uniform: true,
    },
    Collective {
        prefix: "clustered_reduce_",
        operation: GroupOperation::ClusteredReduce,
        non_uniform: true,
    },
];

/// An operator's instruction for signed, unsigned and float data.
type Operator = (&'static str, [Op; 3]);

const UNIFORM: [Operator; 10] = [
    ("add", [Op::GroupIAdd, Op::GroupIAdd, Op::GroupFAdd]),
    ("mul", [Op::GroupIMulKHR, Op::GroupIMulKHR, Op::GroupFMulKHR]),
    ("min", [Op::GroupSMin, Op::GroupUMin, Op::GroupFMin]),
    ("max", [Op::GroupSMax, Op::GroupUMax, Op::GroupFMax]),
    ("bitwise_and", [Op::GroupBitwiseAndKHR; 3]),
    ("bitwise_or", [Op::GroupBitwiseOrKHR; 3]),
    ("bitwise_xor", [Op::GroupBitwiseXorKHR; 3]),
    ("logical_and", [Op::GroupLogicalAndKHR; 3]),
    ("logical_or", [Op::GroupLogicalOrKHR; 3]),
    ("logical_xor", [Op::GroupLogicalXorKHR; 3]),
];

const NON_UNIFORM: [Operator; 10] = [
    ("add", [Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd]),
    ("mul", [Op::GroupNonUniformIMul, Op::GroupNonUniformIMul, Op::GroupNonUniformFMul]),
    ("min", [Op::GroupNonUniformSMin, Op::GroupNonUniformUMin, Op::GroupNonUniformFMin]),
    ("max", [Op::GroupNonUniformSMax, Op::GroupNonUniformUMax, Op::GroupNonUniformFMax]),
    ("and", [Op::GroupNonUniformBitwiseAnd; 3]),
    ("or", [Op::GroupNonUniformBitwiseOr; 3]),
    ("xor", [Op::GroupNonUniformBitwiseXor; 3]),
    ("logical_and", [Op::GroupNonUniformLogicalAnd; 3]),
    ("logical_or", [Op::GroupNonUniformLogicalOr; 3]),
    ("logical_xor", [Op::GroupNonUniformLogicalXor; 3]),
];

fn operators(non_uniform: bool) -> &'static [Operator] {
    if non_uniform { &NON_UNIFORM } else { &UNIFORM }
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    // Intel has names of its own for some types. Only its shuffles are other operations.
    let name =
        declaration.opencl_name().filter(|name| !name.starts_with("intel_sub_group_shuffle"))?;
    let name = name.strip_prefix("intel_").unwrap_or(name);
    let (name, scope) =
        SCOPES.iter().find_map(|&(prefix, scope)| Some((name.strip_prefix(prefix)?, scope)))?;
    let (op, operation) = match FUNCTIONS.iter().find(|it| it.name == name) {
        Some(&Function { op, operation, .. }) => (op, operation),
        None => COLLECTIVES.iter().find_map(|&Collective { prefix, operation, non_uniform }| {
            let operator = name.strip_prefix(prefix)?.trim_start_matches("bitwise_");
            let &(_, ops) = operators(non_uniform)
                .iter()
                .find(|(known, _)| known.trim_start_matches("bitwise_") == operator)?;
            Some((declaration.by_kind(0, ops)?, Some(operation)))
        })?,
    };
    lowering(move |call| {
        if op == Op::GroupBroadcast && call.args.len() > 2 {
            gather_local_id(call)?;
        }
        let leading = [Some(scope.0), operation.map(|operation| operation.0)].into_iter().flatten();
        let mut args: Values = leading.map(|word| call.b.module.const_u32(word)).collect();
        args.extend_from_slice(&call.args);
        call.operation(op, &args)
    })
}

/// Makes one vector of a local id that is given dimension by dimension.
fn gather_local_id(call: &mut Call<'_, '_>) -> Result<()> {
    let scalar = call.arg_type(1)?;
    let parts: Values = call.args.drain(1..).collect();
    let ty = call.b.module.vector_type(scalar, parts.len() as u32);
    call.args.push(call.b.construct(ty, &parts));
    Ok(())
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some((callee, first)) = function_for(raising) else {
        return Ok(None);
    };
    let mut args = raising.args_from(first);
    if let Some(condition) =
        facts::bool_operand(raising.op).and_then(|index| args.get_mut(index - first))
    {
        let int = raising.b.module.int_type(32);
        *condition = match raising.b.module.int_value(*condition) {
            Some(constant) => raising.b.module.const_int(int, constant),
            None => raising.b.convert(Op::UConvert, int, *condition)?,
        };
    }
    if raising.op == Op::GroupBroadcast
        && let Some(dimensions) = raising.b.module.vector_len(raising.arg_type(2)?)
    {
        args.pop();
        for dimension in 0..dimensions {
            args.push(raising.b.extract(raising.arg(2)?, dimension)?);
        }
    }
    if !facts::returns_bool(raising.op) {
        return raising.call(callee, &args).map(Some);
    }
    // Any answer but zero is true.
    let (int, zero) = (raising.b.module.int_type(32), raising.b.module.const_u32(0));
    let answer = raising.call(callee.returning(int), &args)?;
    raising.b.compare(Op::INotEqual, answer, zero).map(Some)
}

/// The function for the operation, and the operand that is its first argument.
fn function_for(raising: &Raising<'_, '_>) -> Option<(Callee, usize)> {
    let op = raising.op;
    let &(scope, _) = SCOPES.iter().find(|&&(_, scope)| raising.number(0) == Some(scope.0))?;
    // Booleans travel as `int`, which only scalars have.
    if raising.b.module.is_bool(raising.ty)
        && (!facts::returns_bool(op) || raising.b.module.vector_len(raising.ty).is_some())
    {
        return None;
    }
    let given = raising.number(1).map(GroupOperation);
    let mut functions = FUNCTIONS
        .iter()
        .filter(|it| it.op == op && (it.operation.is_none() || it.operation == given));
    let is_clustered_rotation = op == Op::GroupNonUniformRotateKHR && raising.args.len() > 3;
    if let Some(&Function { name, operation, spelling, .. }) =
        functions.nth(is_clustered_rotation.into())
    {
        return Some((callee![scope, name].spelled(spelling), 1 + operation.iter().count()));
    }
    COLLECTIVES.iter().filter(|it| Some(it.operation) == given).find_map(
        |&Collective { prefix, non_uniform, .. }| {
            let &(operator, ops) =
                operators(non_uniform).iter().find(|(_, ops)| ops.contains(&op))?;
            let is_unsigned = op == ops[1] && op != ops[0];
            Some((
                callee![scope, prefix, operator].spelled(if is_unsigned {
                    &[Unsigned]
                } else {
                    &[Signed, Unsigned]
                }),
                2,
            ))
        },
    )
}
