//! The collective functions of work-groups and sub-groups.

use rspv_ir::{GroupOperation, Op, Result, Scope, Value};

use super::Family;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Callee, Raising, callee};
use crate::{Values, facts};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

const SCOPES: [(&str, Scope); 2] =
    [("work_group_", Scope::Workgroup), ("sub_group_", Scope::Subgroup)];

/// The functions that only add a scope, and perhaps a group operation, to their arguments.
const FUNCTIONS: [(&str, Op, Option<GroupOperation>, &str); 23] = [
    ("all", Op::GroupAll, None, "s"),
    ("any", Op::GroupAny, None, "s"),
    ("broadcast", Op::GroupBroadcast, None, "u"),
    ("elect", Op::GroupNonUniformElect, None, "s"),
    ("non_uniform_all", Op::GroupNonUniformAll, None, "s"),
    ("non_uniform_any", Op::GroupNonUniformAny, None, "s"),
    ("non_uniform_all_equal", Op::GroupNonUniformAllEqual, None, "s"),
    ("non_uniform_broadcast", Op::GroupNonUniformBroadcast, None, "u"),
    ("broadcast_first", Op::GroupNonUniformBroadcastFirst, None, "u"),
    ("ballot", Op::GroupNonUniformBallot, None, "s"),
    ("inverse_ballot", Op::GroupNonUniformInverseBallot, None, "u"),
    ("ballot_bit_extract", Op::GroupNonUniformBallotBitExtract, None, "u"),
    ("ballot_bit_count", Op::GroupNonUniformBallotBitCount, Some(GroupOperation::Reduce), "u"),
    (
        "ballot_inclusive_scan",
        Op::GroupNonUniformBallotBitCount,
        Some(GroupOperation::InclusiveScan),
        "u",
    ),
    (
        "ballot_exclusive_scan",
        Op::GroupNonUniformBallotBitCount,
        Some(GroupOperation::ExclusiveScan),
        "u",
    ),
    ("ballot_find_lsb", Op::GroupNonUniformBallotFindLSB, None, "u"),
    ("ballot_find_msb", Op::GroupNonUniformBallotFindMSB, None, "u"),
    ("shuffle", Op::GroupNonUniformShuffle, None, "su"),
    ("shuffle_xor", Op::GroupNonUniformShuffleXor, None, "su"),
    ("shuffle_up", Op::GroupNonUniformShuffleUp, None, "su"),
    ("shuffle_down", Op::GroupNonUniformShuffleDown, None, "su"),
    ("rotate", Op::GroupNonUniformRotateKHR, None, "s"),
    ("clustered_rotate", Op::GroupNonUniformRotateKHR, None, "ssu"),
];

/// How values are combined, and whether work-items may be missing.
const COLLECTIVES: [(&str, GroupOperation, bool); 7] = [
    ("reduce_", GroupOperation::Reduce, false),
    ("scan_inclusive_", GroupOperation::InclusiveScan, false),
    ("scan_exclusive_", GroupOperation::ExclusiveScan, false),
    ("non_uniform_reduce_", GroupOperation::Reduce, true),
    ("non_uniform_scan_inclusive_", GroupOperation::InclusiveScan, true),
    ("non_uniform_scan_exclusive_", GroupOperation::ExclusiveScan, true),
    ("clustered_reduce_", GroupOperation::ClusteredReduce, true),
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
    let (op, operation) = match FUNCTIONS.iter().find(|&&(known, ..)| known == name) {
        Some(&(_, op, operation, _)) => (op, operation),
        None => COLLECTIVES.iter().find_map(|&(prefix, operation, non_uniform)| {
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
    let mut functions = FUNCTIONS.iter().filter(|&&(_, known, operation, _)| {
        known == op && (operation.is_none() || operation == given)
    });
    let is_clustered_rotation = op == Op::GroupNonUniformRotateKHR && raising.args.len() > 3;
    if let Some(&(name, _, operation, spelling)) = functions.nth(is_clustered_rotation.into()) {
        return Some((callee![scope, name].spelled(spelling), 1 + operation.iter().count()));
    }
    COLLECTIVES.iter().filter(|&&(_, operation, _)| Some(operation) == given).find_map(
        |&(collective, _, non_uniform)| {
            let &(operator, ops) =
                operators(non_uniform).iter().find(|(_, ops)| ops.contains(&op))?;
            let is_unsigned = op == ops[1] && op != ops[0];
            Some((
                callee![scope, collective, operator].spelled(if is_unsigned { "u" } else { "su" }),
                2,
            ))
        },
    )
}
