//! What an LLVM module must keep through a round trip: entry points, exported signatures,
//! initialisers, kernel metadata, and what `debug_facts` lists.
//!
//! It looks at LLVM's module and not at rspv's reading of it, so a fault of that reading shows.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rspv_llvm::{CallingConvention, Linkage, Metadata, Module, Type, TypeKind, Value, ValueKind};

use super::difference::Facts;

/// The metadata of a kernel that SPIR-V has a form for.
const KERNEL_METADATA: &[&str] =
    &["reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size"];

/// What older producers write for an image, sampler or other handle. A handle counts as each.
const OLD_HANDLE_TYPES: &[&str] = &["ptr", "ptr addrspace(1)", "ptr addrspace(2)", "i32", "i64"];

pub fn of(module: &Module, is_shader: bool) -> Facts {
    let mut facts = Facts::new();
    for function in module.functions().filter(|function| !function.is_declaration()) {
        if is_shader {
            facts.extend(shader_entry(function));
        } else {
            facts.extend(kernel_function(function));
        }
    }
    // A shader is inlined into its entry points, and keeps only what they use.
    if !is_shader {
        let used = module.used_globals();
        let matters =
            |variable: &Value<'_>| is_exported(*variable) || used[variable.id().position()];
        facts.extend(module.variables().filter(matters).filter_map(initialiser));
        facts.extend(super::debug_facts::of(module));
    }
    facts
}

fn shader_entry(function: Value<'_>) -> Option<String> {
    let attributes = function.attributes(rspv_llvm::AttributePlace::Function);
    let stage = attributes.get("hlsl.shader")?;
    Some(format!("entry point @{}: {}", function.name(), stage.text()))
}

fn is_exported(global: Value<'_>) -> bool {
    !matches!(global.linkage(), Linkage::Internal | Linkage::Private | Linkage::AvailableExternally)
}

fn kernel_function(function: Value<'_>) -> Vec<String> {
    let is_kernel = function.calling_convention() == CallingConvention::SPIR_KERNEL;
    if !is_kernel && !is_exported(function) {
        return Vec::new();
    }
    let subject = format!("{} @{}", if is_kernel { "kernel" } else { "function" }, function.name());
    let mut facts = vec![format!("{subject}: is defined")];
    facts.extend(signature(function).iter().map(|fact| format!("{subject}: {fact}")));
    for name in KERNEL_METADATA.iter().filter(|_| is_kernel) {
        let node = function.attached(name);
        facts.extend(node.map(|node| format!("{subject}: {name} {}", metadata(node))));
    }
    facts
}

/// A type that SPIR-V lacks comes back as another, so it gives no fact.
fn signature(function: Value<'_>) -> Vec<String> {
    let Some((result, parameters)) = function.inner_type().and_then(Type::signature) else {
        return Vec::new();
    };
    let mut facts = vec![format!("has {} parameters", parameters.len())];
    let roles = (0..).map(|index| format!("parameter {index}"));
    for (role, ty) in roles.zip(parameters).chain([("the result".into(), result)]) {
        // A kernel takes a boolean as a byte.
        if ty.scalar().int_width() == 1
            && function.calling_convention() == CallingConvention::SPIR_KERNEL
        {
            continue;
        }
        let former = OLD_HANDLE_TYPES.iter().filter(|_| ty.kind() == TypeKind::TargetExt);
        let spellings = portable_type(ty).into_iter().chain(former.map(|&name| name.into()));
        facts.extend(spellings.map(|spelling| format!("{role} is {spelling}")));
    }
    facts
}

fn portable_type(ty: Type<'_>) -> Option<String> {
    match ty.kind() {
        TypeKind::Int if !matches!(ty.int_width(), 1 | 8 | 16 | 32 | 64) => None,
        TypeKind::Vector if !matches!(ty.length(), 2 | 3 | 4 | 8 | 16) => None,
        TypeKind::Vector if ty.scalar().kind() == TypeKind::Pointer => None,
        TypeKind::Vector => portable_type(ty.scalar()).map(|_| ty.to_string()),
        TypeKind::Struct | TypeKind::Array => Some(format!("{} bytes", ty.layout()?.alloc_size)),
        TypeKind::TargetExt => ty.name().map(Into::into),
        _ => Some(ty.to_string()),
    }
}

/// The numbers of a node, and the types of its other values. A missing dimension is 1.
fn metadata(node: Metadata<'_>) -> String {
    let part = |operand: Option<Metadata<'_>>| match operand.and_then(Metadata::as_u64) {
        Some(number) => Some(number.to_string()),
        None => Some(operand.and_then(Metadata::as_value)?.ty().to_string()),
    };
    let parts: Vec<_> = node.operands().filter_map(part).collect();
    parts.join(" ").trim_end_matches(" 1").to_owned()
}

fn initialiser(variable: Value<'_>) -> Option<String> {
    let is_bookkeeping =
        variable.name().starts_with("llvm.") || variable.section() == Some("llvm.metadata");
    if is_bookkeeping {
        return None;
    }
    let contents = contents(variable.initialiser()?)?;
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    let start: String =
        contents.iter().take(8).map(|(offset, byte)| format!(" {offset}={byte:x}")).collect();
    let subject =
        if is_exported(variable) { format!("@{}", variable.name()) } else { "of no name".into() };
    Some(format!("variable {subject}: bytes{start} (digest {:x})", hasher.finish()))
}

/// How many bytes and parts of a constant are looked at. One can double in size at each level.
const MOST_STEPS: usize = 1 << 22;

/// The bytes of a constant that are not zero, by offset. An address counts as one byte past 0xff.
fn contents(constant: Value<'_>) -> Option<BTreeMap<u64, u16>> {
    let mut bytes = BTreeMap::new();
    let (mut pending, mut steps) = (vec![(0u64, constant)], 0);
    while let Some((offset, part)) = pending.pop() {
        steps += part.data().len() + part.operands().len();
        (steps <= MOST_STEPS).then_some(())?;
        let ty = part.ty();
        let mut put = |data: &[u8]| {
            let placed = (offset..).zip(data.iter().copied().map(u16::from));
            bytes.extend(placed.filter(|&(_, byte)| byte != 0));
        };
        match (part.kind(), ty.kind()) {
            (ValueKind::Null | ValueKind::Undef | ValueKind::Poison, _) => {}
            (ValueKind::Data, _) => put(part.data()),
            // Such lanes are packed in memory.
            (_, TypeKind::Vector) if ty.scalar().int_width() % 8 != 0 => return None,
            (ValueKind::Aggregate, _) => {
                for (index, element) in (0..).zip(part.operands()) {
                    pending.push((offset.checked_add(element_offset(ty, index)?)?, element));
                }
            }
            (ValueKind::Int | ValueKind::Float, _) => {
                put(&part.words().iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
            }
            _ => drop(bytes.insert(offset, 0x100)),
        }
    }
    Some(bytes)
}

fn element_offset(ty: Type<'_>, index: u32) -> Option<u64> {
    match ty.kind() {
        TypeKind::Struct => ty.member_offset(index),
        TypeKind::Vector if ty.scalar().kind() == TypeKind::Int => {
            Some(u64::from(index) * u64::from(ty.scalar().int_width() / 8))
        }
        _ => ty.element()?.layout()?.alloc_size.checked_mul(index.into()),
    }
}
