//! Scopes, orders and fence flags, which OpenCL C and SPIR-V number differently.

use rspv_ir::{
    Block, Builder, Func, Llvm, MemorySemantics as Semantics, Op, OperandList, Result, Scope,
    StorageClass, Value, operands,
};
use rustc_hash::FxHashMap;

use super::named;

/// One enumeration in both numberings.
pub struct Numbering {
    /// Each OpenCL C value with its SPIR-V one.
    pairs: &'static [(u32, u32)],
    /// The bits of a SPIR-V value that hold it, if it shares the value with something else.
    mask: Option<u32>,
    /// The OpenCL C value for one that is not listed.
    fallback: u32,
    /// The functions that translate at run time: to SPIR-V, and back.
    names: [&'static str; 2],
}

/// `memory_scope`.
pub const SCOPE: Numbering = Numbering {
    pairs: &[
        (0, Scope::Invocation.0),
        (1, Scope::Workgroup.0),
        (2, Scope::Device.0),
        (3, Scope::CrossDevice.0),
        (4, Scope::Subgroup.0),
    ],
    mask: None,
    fallback: 2,
    names: ["__translate_ocl_memory_scope", "__translate_spirv_memory_scope"],
};

/// The bits of memory semantics that hold the order.
const ORDERS: u32 = 0x1e;

/// `memory_order`.
pub const ORDER: Numbering = Numbering {
    pairs: &[
        (0, Semantics::Relaxed.0),
        (2, Semantics::Acquire.0),
        (3, Semantics::Release.0),
        (4, Semantics::AcquireRelease.0),
        (5, Semantics::SequentiallyConsistent.0),
    ],
    mask: Some(ORDERS),
    fallback: 5,
    names: ["__translate_ocl_memory_order", "__translate_spirv_memory_order"],
};

/// `cl_mem_fence_flags`: local, global and image memory in any combination.
pub const FENCE: Numbering = Numbering {
    pairs: &[
        (1, 0x100),
        (2, 0x200),
        (3, 0x300),
        (4, 0x800),
        (5, 0x900),
        (6, 0xa00),
        (7, 0xb00),
        (0, 0),
    ],
    mask: Some(0xb00),
    fallback: 7,
    names: ["__translate_ocl_memory_fence", "__translate_spirv_memory_fence"],
};

/// The memory that an atomic on a pointer of this class orders.
pub fn memory_of(class: Option<StorageClass>) -> Semantics {
    match class {
        Some(StorageClass::CrossWorkgroup) => Semantics::CrossWorkgroupMemory,
        Some(StorageClass::Workgroup) => Semantics::WorkgroupMemory,
        Some(StorageClass::Generic) => Semantics::CrossWorkgroupMemory | Semantics::WorkgroupMemory,
        _ => Semantics::None,
    }
}

/// The order among the bits of `semantics`.
pub fn order_of(semantics: u32) -> Semantics {
    Semantics(semantics & ORDERS)
}

/// Whether `scope` is known, and no wider than `limit`.
pub fn is_within(scope: Option<u32>, limit: Scope) -> bool {
    const NARROWEST_FIRST: [Scope; 4] =
        [Scope::Invocation, Scope::Subgroup, Scope::Workgroup, Scope::Device];
    let rank = |scope| NARROWEST_FIRST.iter().position(|&known| known == scope);
    scope.and_then(|scope| rank(Scope(scope))).is_some_and(|own| Some(own) <= rank(limit))
}

/// Whether `mem_fence` is as strong as a fence with this scope and these semantics. It acquires and
/// releases for the work-group.
pub fn is_plain_fence(scope: Option<u32>, semantics: Option<u32>) -> bool {
    let beyond = Semantics::SequentiallyConsistent;
    is_within(scope, Scope::Workgroup) && semantics.is_some_and(|it| it & beyond.0 == 0)
}

/// Joins two sets of memory semantics.
pub fn join(b: &mut Builder<'_>, left: Value, right: Value) -> Result<Value> {
    match (b.module.int_value(left), b.module.int_value(right)) {
        (Some(left), Some(right)) => Ok(b.module.const_u32((left | right) as u32)),
        (_, Some(0)) => Ok(left),
        _ => b.binary(Op::BitwiseOr, left, right),
    }
}

/// The functions that translate values which are not constants, by name.
#[derive(Default)]
pub struct Translators(FxHashMap<&'static str, Func>);

/// A function that looks its parameter up.
struct Lookup {
    name: &'static str,
    cases: Vec<(u32, u32)>,
    mask: Option<u32>,
    /// The key that stands for any other; none if no other can occur.
    default: Option<u32>,
}

impl Translators {
    /// The SPIR-V number for an OpenCL C one.
    pub fn lower(
        &mut self,
        b: &mut Builder<'_>,
        numbering: &Numbering,
        value: Value,
    ) -> Result<Value> {
        let find = |key: u64| numbering.pairs.iter().find(|&&(opencl, _)| u64::from(opencl) == key);
        if let Some(key) = b.module.int_value(value) {
            let found = find(key).or(find(numbering.fallback.into()));
            return Ok(b.module.const_u32(found.map_or(0, |&(_, spirv)| spirv)));
        }
        let name = numbering.names[0];
        self.call(b, name, value, || Lookup {
            name,
            cases: numbering.pairs.to_vec(),
            mask: None,
            default: Some(numbering.fallback),
        })
    }

    /// The OpenCL C number for a SPIR-V one.
    pub fn raise(
        &mut self,
        b: &mut Builder<'_>,
        numbering: &Numbering,
        value: Value,
    ) -> Result<Value> {
        if let Some(key) = b.module.int_value(value) {
            let key = key as u32 & numbering.mask.unwrap_or(u32::MAX);
            let found = numbering.pairs.iter().find(|&&(_, spirv)| spirv == key);
            return Ok(b.module.const_u32(found.map_or(numbering.fallback, |&(opencl, _)| opencl)));
        }
        let [lowering, name] = numbering.names;
        if let (Op::FunctionCall, &[callee, original]) = b.definition(value)
            && let (Some(callee), Some(original)) = (callee.global(), original.value())
            && b.module.name_of(callee) == Some(lowering)
        {
            return Ok(original);
        }
        let cases = numbering.pairs.iter().map(|&(opencl, spirv)| (spirv, opencl));
        self.call(b, name, value, || Lookup {
            name,
            cases: cases.collect(),
            mask: numbering.mask,
            default: None,
        })
    }

    fn call(
        &mut self,
        b: &mut Builder<'_>,
        name: &'static str,
        key: Value,
        lookup: impl FnOnce() -> Lookup,
    ) -> Result<Value> {
        let int = b.module.int_type(32);
        let func = match self.0.get(name) {
            Some(&func) => func,
            None => {
                let (func, lookup) = (b.module.add_function(int, &[int]), lookup());
                b.module.set_name(func, lookup.name);
                if lookup.default.is_none() {
                    b.module.globals.decorate(func.0, Llvm::PRIVATE, &[]);
                }
                b.module.edit(func, |b| lookup.define(b))?;
                *self.0.entry(name).or_insert(func)
            }
        };
        let key = b.convert(Op::UConvert, int, key)?;
        let call = b.call(func, &[key]).into();
        Ok(named(b, call, "call"))
    }
}

impl Lookup {
    fn define(&self, b: &mut Builder<'_>) -> Result<()> {
        let int = b.module.int_type(32);
        let entry = named_block(b, "entry");
        b.start_block(entry);
        let mut key = named(b, b.func.params[0].into(), "key");
        let result = b.variable(int);
        named(b, result, "result");
        if let Some(mask) = self.mask {
            let mask = b.module.const_u32(mask);
            key = b.binary(Op::BitwiseAnd, mask, key)?;
            named(b, key, "key.masked");
        }
        let cases: Vec<_> = self
            .cases
            .iter()
            .map(|&(key, value)| (key, value, named_block(b, &format!("case.{key}"))))
            .collect();
        let listed = cases.iter().find(|&&(key, ..)| Some(key) == self.default);
        let default = listed.map_or_else(|| named_block(b, "default"), |&(.., block)| block);
        let mut switch = OperandList::from_slice(&operands![key, default]);
        switch.extend(cases.iter().flat_map(|&(key, _, block)| operands![key, block]));
        b.effect(Op::Switch, &switch);
        if listed.is_none() {
            b.start_block(default);
            b.effect(Op::Unreachable, &[]);
        }
        let exit = named_block(b, "exit");
        for &(_, value, block) in &cases {
            b.start_block(block);
            let value = b.module.const_u32(value);
            b.effect(Op::Store, &operands![result, value]);
            b.branch(exit);
        }
        b.start_block(exit);
        let value = b.emit(Op::Load, int, &operands![result]);
        named(b, value, "retVal");
        b.effect(Op::ReturnValue, &operands![value]);
        Ok(())
    }
}

fn named_block(b: &mut Builder<'_>, name: &str) -> Block {
    let block = b.new_block();
    b.func.blocks[block].name = Some(b.module.symbol(name));
    block
}
