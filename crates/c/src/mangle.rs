//! Mangles the name of a function of OpenCL C whose parameters are spelled as LLVM prints types.

use std::rc::Rc;

use rspv_builtins::{CType, Qualifiers, mangle};

use crate::Failure;

/// How the functions start whose integers are all unsigned.
const UNSIGNED: [&str; 6] =
    ["get_", "barrier", "work_group_barrier", "sub_group_barrier", "mem_fence", "nan"];

pub(crate) fn builtin(name: &str, parameters: &[String]) -> Result<String, Failure> {
    let signed = !UNSIGNED.iter().any(|start| name.starts_with(start));
    let parse = |spelled: &String| {
        parameter(spelled, signed)
            .ok_or_else(|| Failure(1, format!("OpenCL C has no type like {spelled}")))
    };
    Ok(mangle(name, &parameters.iter().map(parse).collect::<Result<Vec<_>, _>>()?))
}

fn parameter(spelled: &str, signed: bool) -> Option<CType> {
    if let Some(vector) = spelled.strip_prefix('<') {
        let (length, element) = vector.strip_suffix('>')?.split_once(" x ")?;
        return Some(CType::Vector(Rc::new(scalar(element, signed)?), length.parse().ok()?));
    }
    let address_space = match spelled.strip_prefix("ptr") {
        None => return scalar(spelled, signed),
        Some("") => 0,
        Some(space) => space.strip_prefix(" addrspace(")?.strip_suffix(')')?.parse().ok()?,
    };
    Some(CType::Pointer(
        Rc::new(CType::Void),
        Qualifiers { address_space, ..Qualifiers::default() },
    ))
}

fn scalar(spelled: &str, signed: bool) -> Option<CType> {
    Some(match spelled {
        "i1" => CType::Bool,
        "i8" | "i16" | "i32" | "i64" => CType::Int { bits: spelled[1..].parse().ok()?, signed },
        "half" => CType::Float(16),
        "float" => CType::Float(32),
        "double" => CType::Float(64),
        "bfloat" => CType::BFloat16,
        _ => return None,
    })
}
