//! The functions of `<string.h>`, as searches and copies.

use rspv_ir::{Access, Llvm, Op, Result, Value, operands};

use super::Kind::{Int, Read, Void, Written};
use super::{Function, expanded};
use crate::forward::legalise::code::{Code, Values};

pub(super) const FUNCTIONS: [(&str, Function); 23] = [
    expanded("memcmp", Int, &[Read, Read, Int], |c, args| compare(c, args, false)),
    expanded("bcmp", Int, &[Read, Read, Int], |c, args| compare(c, args, false)),
    expanded("strcmp", Int, &[Read, Read], |c, args| compare(c, args, true)),
    expanded("strncmp", Int, &[Read, Read, Int], |c, args| compare(c, args, true)),
    expanded("strlen", Int, &[Read], |c, args| length(c, args[0], None)),
    expanded("strnlen", Int, &[Read, Int], |c, args| length(c, args[0], Some(args[1]))),
    expanded("memchr", Read, &[Read, Int, Int], |c, args| {
        find_byte(c, args[0], args[1], args[2], false)
    }),
    expanded("memrchr", Read, &[Read, Int, Int], |c, args| {
        find_byte(c, args[0], args[1], args[2], true)
    }),
    expanded("strchr", Read, &[Read, Int], |c, args| find_character(c, args, false)),
    expanded("strrchr", Read, &[Read, Int], |c, args| find_character(c, args, true)),
    expanded("memcpy", Read, &[Written, Read, Int], |c, args| Ok(transfer(c, Llvm::Memcpy, args))),
    expanded("memmove", Read, &[Written, Read, Int], |c, args| {
        Ok(transfer(c, Llvm::Memmove, args))
    }),
    expanded("memset", Read, &[Written, Int, Int], |c, args| {
        Ok(fill(c, args[0], args[1], args[2]))
    }),
    expanded("bzero", Void, &[Written, Int], |c, args| Ok(clear(c, args[0], args[1]))),
    expanded("mempcpy", Read, &[Written, Read, Int], |c, args| copy(c, args[0], args[1], args[2])),
    expanded("memccpy", Read, &[Written, Read, Int, Int], copy_until),
    expanded("strcpy", Read, &[Written, Read], |c, args| {
        copy_string(c, args[0], args[1], None).map(|_| args[0])
    }),
    expanded("stpcpy", Read, &[Written, Read], |c, args| copy_string(c, args[0], args[1], None)),
    expanded("strncpy", Read, &[Written, Read, Int], |c, args| {
        copy_and_pad(c, args).map(|_| args[0])
    }),
    expanded("stpncpy", Read, &[Written, Read, Int], copy_and_pad),
    expanded("strcat", Read, &[Written, Read], append),
    expanded("strncat", Read, &[Written, Read, Int], append),
    expanded("strlcpy", Int, &[Written, Read, Int], copy_within),
];

/// The first index below `limit` for which `is_it` holds, or else `limit`.
fn search(
    c: &mut Code<'_, '_>,
    limit: Option<Value>,
    is_it: impl FnOnce(&mut Code<'_, '_>, Value) -> Result<Value>,
) -> Result<Value> {
    let zero = c.size(0);
    let is_empty = match limit {
        Some(limit) => c.eq(limit, 0),
        None => c.module.const_bool(false),
    };
    let has_any = c.not(is_empty);
    let step = |c: &mut Code<'_, '_>, state: &[Value]| {
        let found = is_it(c, state[0])?;
        let (missed, next) = (c.not(found), c.add(state[0], 1));
        let has_more = limit.map(|limit| c.ne(next, limit));
        let again = has_more.map_or(missed, |has_more| c.and(missed, has_more));
        Ok((Values::from_slice(&[c.choose(found, state[0], next)]), again))
    };
    Ok(c.when(has_any, Some(zero), |c| Ok(c.repeat(&[zero], step)?.first().copied()))?
        .unwrap_or(zero))
}

fn address(c: &mut Code<'_, '_>, start: Value, index: Value) -> Result<Value> {
    let byte = c.module.int_type(8);
    c.element(start, byte, index)
}

fn byte_at(c: &mut Code<'_, '_>, start: Value, index: Value) -> Result<Value> {
    let (byte, place) = (c.module.int_type(8), address(c, start, index)?);
    c.load(byte, place, Access::new(1, false))
}

/// The difference between the first bytes that differ, before any limit or end of a string.
fn compare(c: &mut Code<'_, '_>, args: &[Value], ends_at_zero: bool) -> Result<Value> {
    let limit = args.get(2).map(|&limit| c.pointer_wide(limit, false));
    let index = search(c, limit, |c, index| {
        let (left, right) = (byte_at(c, args[0], index)?, byte_at(c, args[1], index)?);
        let (differs, ends) = (c.ne(left, right), ends_at_zero.then(|| c.eq(left, 0)));
        Ok(ends.map_or(differs, |ends| c.or(differs, ends)))
    })?;
    let is_inside = match limit {
        Some(limit) => c.ne(index, limit),
        None => c.module.const_bool(true),
    };
    let same = c.module.const_u32(0);
    let difference = c.when(is_inside, Some(same), |c| {
        let (left, right) = (byte_at(c, args[0], index)?, byte_at(c, args[1], index)?);
        let (left, right) = (c.resize(left, 32, false), c.resize(right, 32, false));
        Ok(Some(c.sub(left, right)))
    })?;
    Ok(difference.unwrap_or(same))
}

fn length(c: &mut Code<'_, '_>, text: Value, limit: Option<Value>) -> Result<Value> {
    let limit = limit.map(|limit| c.pointer_wide(limit, false));
    search(c, limit, |c, index| byte_at(c, text, index).map(|byte| c.eq(byte, 0)))
}

pub(super) fn wide_length(c: &mut Code<'_, '_>, args: &[Value]) -> Result<Value> {
    let character = c.module.int_type(32);
    search(c, None, |c, index| {
        let place = c.element(args[0], character, index)?;
        c.load(character, place, Access::new(4, false)).map(|it| c.eq(it, 0))
    })
}

/// How many of `count` bytes come before the first that is `wanted`; after the last, if `backwards`.
fn distance_to(
    c: &mut Code<'_, '_>,
    start: Value,
    wanted: Value,
    count: Value,
    backwards: bool,
) -> Result<Value> {
    let (wanted, last) = (c.resize(wanted, 8, false), backwards.then(|| c.sub(count, 1)));
    search(c, Some(count), |c, index| {
        let index = last.map_or(index, |last| c.sub(last, index));
        byte_at(c, start, index).map(|byte| c.eq(byte, wanted))
    })
}

/// The address of byte `index` if `is_found`, and else null.
fn address_if(c: &mut Code<'_, '_>, is_found: Value, start: Value, index: Value) -> Result<Value> {
    let byte = c.module.int_type(8);
    let place = c.step(start, byte, index, false)?;
    let ty = c.ty(place);
    let null = c.module.const_zero(ty);
    Ok(c.choose(is_found, place, null))
}

fn find_byte(
    c: &mut Code<'_, '_>,
    start: Value,
    wanted: Value,
    count: Value,
    backwards: bool,
) -> Result<Value> {
    let count = c.pointer_wide(count, false);
    let mut index = distance_to(c, start, wanted, count, backwards)?;
    let is_found = c.ne(index, count);
    if backwards {
        let last = c.sub(count, 1);
        index = c.sub(last, index);
    }
    address_if(c, is_found, start, index)
}

/// The zero that ends the string can be found too.
fn find_character(c: &mut Code<'_, '_>, args: &[Value], backwards: bool) -> Result<Value> {
    let length = length(c, args[0], None)?;
    let count = c.add(length, 1);
    find_byte(c, args[0], args[1], count, backwards)
}

/// Copies or fills by the intrinsic `op`, and gives the target.
fn transfer(c: &mut Code<'_, '_>, op: Op, args: &[Value]) -> Value {
    let is_volatile = c.module.const_bool(false);
    let operands = operands![args[0], args[1], args[2], is_volatile, 1, 1];
    c.effect(op, &operands[..if op == Llvm::Memset { 5 } else { 6 }]);
    args[0]
}

fn fill(c: &mut Code<'_, '_>, to: Value, value: Value, count: Value) -> Value {
    let byte = c.resize(value, 8, false);
    transfer(c, Llvm::Memset, &[to, byte, count])
}

fn clear(c: &mut Code<'_, '_>, to: Value, count: Value) -> Value {
    let zero = c.module.const_u32(0);
    fill(c, to, zero, count)
}

/// Copies `count` bytes, and gives the address after them.
fn copy(c: &mut Code<'_, '_>, to: Value, from: Value, count: Value) -> Result<Value> {
    let count = c.pointer_wide(count, false);
    transfer(c, Llvm::Memcpy, &[to, from, count]);
    address(c, to, count)
}

fn copy_until(c: &mut Code<'_, '_>, args: &[Value]) -> Result<Value> {
    let limit = c.pointer_wide(args[3], false);
    let index = distance_to(c, args[1], args[2], limit, false)?;
    let (is_found, through) = (c.ne(index, limit), c.add(index, 1));
    let count = c.choose(is_found, through, limit);
    transfer(c, Llvm::Memcpy, &[args[0], args[1], count]);
    address_if(c, is_found, args[0], count)
}

/// Copies a string, or its first `limit` characters, and gives the address of the zero put after it.
fn copy_string(
    c: &mut Code<'_, '_>,
    to: Value,
    from: Value,
    limit: Option<Value>,
) -> Result<Value> {
    let length = length(c, from, limit)?;
    let (end, byte) = (copy(c, to, from, length)?, c.module.int_type(8));
    let zero = c.module.const_zero(byte);
    c.store(end, zero, Access::new(1, false)).map(|()| end)
}

fn copy_and_pad(c: &mut Code<'_, '_>, args: &[Value]) -> Result<Value> {
    let room = c.pointer_wide(args[2], false);
    let length = length(c, args[1], Some(room))?;
    let (end, rest) = (copy(c, args[0], args[1], length)?, c.sub(room, length));
    Ok(clear(c, end, rest))
}

fn append(c: &mut Code<'_, '_>, args: &[Value]) -> Result<Value> {
    let length = length(c, args[0], None)?;
    let end = address(c, args[0], length)?;
    copy_string(c, end, args[1], args.get(2).copied()).map(|_| args[0])
}

fn copy_within(c: &mut Code<'_, '_>, args: &[Value]) -> Result<Value> {
    c.if_any(args[2], |c| {
        let most = c.sub(args[2], 1);
        copy_string(c, args[0], args[1], Some(most)).map(drop)
    })?;
    length(c, args[1], None)
}
