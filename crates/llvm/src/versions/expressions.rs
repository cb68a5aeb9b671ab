//! The operations that each release allows in a `DIExpression`.

use rspv_ir::LlvmVersion;
use rspv_ir::debug::Operation;
use rspv_ir::debug::dwarf::op::*;

const DUP: u64 = 0x12;
const OVER: u64 = 0x14;
const ROT: u64 = 0x17;
const ABS: u64 = 0x19;
const AND: u64 = 0x1a;
const NEG: u64 = 0x1f;
const XOR: u64 = 0x27;
const EQ: u64 = 0x29;
const NE: u64 = 0x2e;
const REG0: u64 = 0x50;
const PUSH_OBJECT_ADDRESS: u64 = 0x97;
const IMPLICIT_POINTER: u64 = 0x1004;

/// The first release that allows an operation at any place.
fn since(code: u64) -> Option<u32> {
    match code {
        ROT | ABS | NEG => Some(22),
        EXTRACT_SIGNED | EXTRACT_UNSIGNED => Some(19),
        EQ..=NE => Some(17),
        DEREF | CONSTU | CONSTS | DUP | OVER | SWAP | XDEREF | LIT0 | DEREF_SIZE => Some(0),
        REG0..=BREG31 | REGX | BREGX | PUSH_OBJECT_ADDRESS => Some(0),
        CONVERT | TAG_OFFSET | IMPLICIT_POINTER | ARG => Some(0),
        _ => (AND..=XOR).contains(&code).then_some(0),
    }
}

/// Whether `version` accepts an expression.
pub(crate) fn is_valid(steps: &[Operation], version: LlvmVersion) -> bool {
    let (body, _) = Operation::split_fragment(steps);
    let body = body.strip_suffix(&[Operation::new(STACK_VALUE, [])]).unwrap_or(body);
    let is_lone_swap = matches!(steps, [only] if only.code == SWAP);
    !is_lone_swap
        && body.iter().all(|step| since(step.code).is_some_and(|first| first <= version.0))
}
