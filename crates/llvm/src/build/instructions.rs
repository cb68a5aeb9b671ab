//! Makes blocks and instructions.

use super::{Builder, Built, IllTyped, accepted};
use crate::ffi::{Bytes, Slice};
use crate::{Block, CallingConvention, Opcode, Predicate, Type, TypeKind, Value};

unsafe extern "C" {
    safe fn rspv_build_binary<'a>(
        builder: &Builder<'a>,
        opcode: Opcode,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_fneg<'a>(builder: &Builder<'a>, value: Value<'a>) -> Option<Value<'a>>;
    safe fn rspv_build_cast<'a>(
        builder: &Builder<'a>,
        opcode: Opcode,
        value: Value<'a>,
        to: Type<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_compare<'a>(
        builder: &Builder<'a>,
        predicate: Predicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_select<'a>(
        builder: &Builder<'a>,
        condition: Value<'a>,
        then: Value<'a>,
        otherwise: Value<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_freeze<'a>(builder: &Builder<'a>, value: Value<'a>) -> Option<Value<'a>>;
    safe fn rspv_build_extract_element<'a>(
        builder: &Builder<'a>,
        vector: Value<'a>,
        index: Value<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_insert_element<'a>(
        builder: &Builder<'a>,
        vector: Value<'a>,
        element: Value<'a>,
        index: Value<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_shuffle<'a>(
        builder: &Builder<'a>,
        left: Value<'a>,
        right: Value<'a>,
        mask: Slice<'_, i32>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_extract_value<'a>(
        builder: &Builder<'a>,
        aggregate: Value<'a>,
        path: Slice<'_, u32>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_insert_value<'a>(
        builder: &Builder<'a>,
        aggregate: Value<'a>,
        member: Value<'a>,
        path: Slice<'_, u32>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_alloca<'a>(
        builder: &Builder<'a>,
        ty: Type<'a>,
        count: Option<Value<'a>>,
        address_space: u32,
        hoist: bool,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_load<'a>(
        builder: &Builder<'a>,
        ty: Type<'a>,
        from: Value<'a>,
        volatile: bool,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_store<'a>(
        builder: &Builder<'a>,
        value: Value<'a>,
        to: Value<'a>,
        volatile: bool,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_gep<'a>(
        builder: &Builder<'a>,
        source: Type<'a>,
        base: Value<'a>,
        path: Slice<'_, Value<'a>>,
        in_bounds: bool,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_call<'a>(
        builder: &Builder<'a>,
        ty: Type<'a>,
        callee: Value<'a>,
        arguments: Slice<'_, Value<'a>>,
        convention: CallingConvention,
        bundle_tag: Bytes<'_>,
        bundle_input: Option<Value<'a>>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_block<'a>(function: Value<'a>, name: Bytes<'_>) -> Option<Block<'a>>;
    safe fn rspv_build_phi<'a>(
        builder: &Builder<'a>,
        ty: Type<'a>,
        expected: u32,
    ) -> Option<Value<'a>>;
    safe fn rspv_set_incoming<'a>(
        phi: Value<'a>,
        values: Slice<'_, Value<'a>>,
        blocks: Slice<'_, Block<'a>>,
    ) -> bool;
    safe fn rspv_build_branch<'a>(builder: &Builder<'a>, to: Block<'a>) -> Option<Value<'a>>;
    safe fn rspv_build_branch_if<'a>(
        builder: &Builder<'a>,
        condition: Value<'a>,
        then: Block<'a>,
        otherwise: Block<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_switch<'a>(
        builder: &Builder<'a>,
        on: Value<'a>,
        default: Block<'a>,
        cases: Slice<'_, Value<'a>>,
        targets: Slice<'_, Block<'a>>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_return<'a>(
        builder: &Builder<'a>,
        result: Option<Value<'a>>,
    ) -> Option<Value<'a>>;
    safe fn rspv_build_unreachable<'a>(builder: &Builder<'a>) -> Option<Value<'a>>;
}

impl<'a> Builder<'a> {
    /// An arithmetic, bitwise or shift instruction.
    pub fn binary(&self, opcode: Opcode, left: Value<'a>, right: Value<'a>) -> Built<Value<'a>> {
        rspv_build_binary(self, opcode, left, right).ok_or(IllTyped)
    }

    /// `fneg`.
    pub fn fneg(&self, value: Value<'a>) -> Built<Value<'a>> {
        rspv_build_fneg(self, value).ok_or(IllTyped)
    }

    /// A conversion.
    pub fn cast(&self, opcode: Opcode, value: Value<'a>, to: Type<'a>) -> Built<Value<'a>> {
        rspv_build_cast(self, opcode, value, to).ok_or(IllTyped)
    }

    /// `icmp` or `fcmp`.
    pub fn compare(
        &self,
        predicate: Predicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Built<Value<'a>> {
        rspv_build_compare(self, predicate, left, right).ok_or(IllTyped)
    }

    /// `select`.
    pub fn select(
        &self,
        condition: Value<'a>,
        then: Value<'a>,
        otherwise: Value<'a>,
    ) -> Built<Value<'a>> {
        rspv_build_select(self, condition, then, otherwise).ok_or(IllTyped)
    }

    /// `freeze`.
    pub fn freeze(&self, value: Value<'a>) -> Built<Value<'a>> {
        rspv_build_freeze(self, value).ok_or(IllTyped)
    }

    /// `extractelement`.
    pub fn extract_element(&self, vector: Value<'a>, index: Value<'a>) -> Built<Value<'a>> {
        rspv_build_extract_element(self, vector, index).ok_or(IllTyped)
    }

    /// `insertelement`.
    pub fn insert_element(
        &self,
        vector: Value<'a>,
        element: Value<'a>,
        index: Value<'a>,
    ) -> Built<Value<'a>> {
        rspv_build_insert_element(self, vector, element, index).ok_or(IllTyped)
    }

    /// `shufflevector`, with -1 in `mask` for poison.
    pub fn shuffle(&self, left: Value<'a>, right: Value<'a>, mask: &[i32]) -> Built<Value<'a>> {
        rspv_build_shuffle(self, left, right, mask.into()).ok_or(IllTyped)
    }

    /// `extractvalue`.
    pub fn extract_value(&self, aggregate: Value<'a>, path: &[u32]) -> Built<Value<'a>> {
        rspv_build_extract_value(self, aggregate, path.into()).ok_or(IllTyped)
    }

    /// `insertvalue`.
    pub fn insert_value(
        &self,
        aggregate: Value<'a>,
        member: Value<'a>,
        path: &[u32],
    ) -> Built<Value<'a>> {
        rspv_build_insert_value(self, aggregate, member, path.into()).ok_or(IllTyped)
    }

    /// `alloca`. With `hoist` it goes to the entry block, wherever the current block is.
    pub fn alloca(
        &self,
        ty: Type<'a>,
        count: Option<Value<'a>>,
        address_space: u32,
        hoist: bool,
    ) -> Built<Value<'a>> {
        rspv_build_alloca(self, ty, count, address_space, hoist).ok_or(IllTyped)
    }

    /// `load`, with the alignment of its type.
    pub fn load(&self, ty: Type<'a>, from: Value<'a>, volatile: bool) -> Built<Value<'a>> {
        rspv_build_load(self, ty, from, volatile).ok_or(IllTyped)
    }

    /// `store`, with the alignment of its type.
    pub fn store(&self, value: Value<'a>, to: Value<'a>, volatile: bool) -> Built<Value<'a>> {
        rspv_build_store(self, value, to, volatile).ok_or(IllTyped)
    }

    /// `getelementptr`.
    pub fn gep(
        &self,
        source: Type<'a>,
        base: Value<'a>,
        path: &[Value<'a>],
        in_bounds: bool,
    ) -> Built<Value<'a>> {
        rspv_build_gep(self, source, base, path.into(), in_bounds).ok_or(IllTyped)
    }

    /// A call in full. One of a function that is no intrinsic takes its attributes.
    pub fn call_as(
        &self,
        ty: Type<'a>,
        callee: Value<'a>,
        arguments: &[Value<'a>],
        convention: CallingConvention,
        convergence_token: Option<Value<'a>>,
    ) -> Built<Value<'a>> {
        let tag = "convergencectrl".into();
        rspv_build_call(self, ty, callee, arguments.into(), convention, tag, convergence_token)
            .ok_or(IllTyped)
    }

    /// A call without arguments, with one operand bundle of one value.
    pub fn call_with_bundle(
        &self,
        callee: Value<'a>,
        tag: &str,
        input: Value<'a>,
    ) -> Built<Value<'a>> {
        let (ty, convention) = (callee.inner_type().ok_or(IllTyped)?, callee.calling_convention());
        rspv_build_call(self, ty, callee, (&[][..]).into(), convention, tag.into(), Some(input))
            .ok_or(IllTyped)
    }

    /// A call of a function or inline assembly, with its own type and convention.
    pub fn call(&self, callee: Value<'a>, arguments: &[Value<'a>]) -> Built<Value<'a>> {
        let ty = callee.inner_type().ok_or(IllTyped)?;
        self.call_as(ty, callee, arguments, callee.calling_convention(), None)
    }

    /// A call of the overload of an intrinsic, such as `llvm.fabs`, that suits these types.
    pub fn call_intrinsic(
        &self,
        name: &str,
        result: Type<'a>,
        arguments: &[Value<'a>],
    ) -> Built<Value<'a>> {
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        self.call(self.intrinsic(name, self.function_type(result, &parameters, false)?)?, arguments)
    }

    /// Marks where the life of a whole `alloca` starts or ends.
    pub fn mark_lifetime(&self, alloca: Value<'a>, starts: bool) -> Built<Value<'a>> {
        let name = if starts { "llvm.lifetime.start" } else { "llvm.lifetime.end" };
        let void = self.plain_type(TypeKind::Void)?;
        if cfg!(feature = "llvm-19") {
            return self.call_intrinsic(name, void, &[self.int(64, u64::MAX)?, alloca]);
        }
        self.call_intrinsic(name, void, &[alloca])
    }

    /// A new block at the end of a function.
    pub fn block(&self, function: Value<'a>, name: &str) -> Built<Block<'a>> {
        rspv_build_block(function, name.into()).ok_or(IllTyped)
    }

    /// An empty `phi`, with room for `expected` values.
    pub fn phi(&self, ty: Type<'a>, expected: u32) -> Built<Value<'a>> {
        rspv_build_phi(self, ty, expected).ok_or(IllTyped)
    }

    /// Fills an empty `phi`.
    pub fn set_incoming(
        &self,
        phi: Value<'a>,
        values: &[Value<'a>],
        blocks: &[Block<'a>],
    ) -> Built<()> {
        accepted(rspv_set_incoming(phi, values.into(), blocks.into()))
    }

    /// `br` with one target.
    pub fn branch(&self, to: Block<'a>) -> Built<Value<'a>> {
        rspv_build_branch(self, to).ok_or(IllTyped)
    }

    /// `br` with a condition.
    pub fn branch_if(
        &self,
        condition: Value<'a>,
        then: Block<'a>,
        otherwise: Block<'a>,
    ) -> Built<Value<'a>> {
        rspv_build_branch_if(self, condition, then, otherwise).ok_or(IllTyped)
    }

    /// `switch`.
    pub fn switch(
        &self,
        on: Value<'a>,
        default: Block<'a>,
        cases: &[Value<'a>],
        targets: &[Block<'a>],
    ) -> Built<Value<'a>> {
        rspv_build_switch(self, on, default, cases.into(), targets.into()).ok_or(IllTyped)
    }

    /// `ret`.
    pub fn ret(&self, result: Option<Value<'a>>) -> Built<Value<'a>> {
        rspv_build_return(self, result).ok_or(IllTyped)
    }

    /// `unreachable`.
    pub fn unreachable(&self) -> Built<Value<'a>> {
        rspv_build_unreachable(self).ok_or(IllTyped)
    }
}
