//! The rules of LLVM IR that the model's shape does not already enforce.

mod attributes;
mod debug;
mod flow;
mod operations;

pub(crate) use attributes::check_attribute;
pub use debug::verify_debug_info;
pub(crate) use operations::{check_constraints, check_operation};

use rspv_ir::{Error, Position, Result, limits};
use rustc_hash::FxHashSet;

use crate::fault::{Built, IllFormed, require};
use crate::versions::intrinsics::Row;
use crate::{CallingConvention, Linkage, Module, Opcode, TypeKind, Value, ValueKind};

/// Checks a module, but for its debug info.
pub fn verify(module: &Module) -> Result<()> {
    let mut verifier = Verifier::default();
    for symbol in module.symbols() {
        let checked = check_symbol(symbol).and_then(|()| attributes::check_all(symbol));
        checked
            .map_err(|reason| Error::from(reason).at(|| Position::Global(symbol.name().into())))?;
        if symbol.kind() == ValueKind::Function && !symbol.is_declaration() {
            verifier
                .check_body(symbol)
                .map_err(|(at, reason)| Error::from(reason).at(|| symbol.position_of(at)))?;
        }
    }
    let is_list = |nodes: &Vec<_>| {
        module.list(nodes).all(|node| node.as_text().is_none() && node.as_value().is_none())
    };
    Ok(require(
        module.metadata.named.values().all(is_list),
        "named metadata holds what is not a node",
    )?)
}

/// Tables that serve one function after another.
#[derive(Default)]
struct Verifier {
    flow: flow::Flow,
    /// The lists of attributes that have been found to suit calls of each type, by their addresses.
    suited: FxHashSet<(usize, crate::TypeId)>,
    /// The intrinsic that each callee is, by its position, once that has been asked.
    intrinsics: Vec<Option<Option<&'static Row>>>,
}

type Located<'a> = std::result::Result<(), (Value<'a>, IllFormed)>;

impl Verifier {
    fn check_body<'a>(&mut self, function: Value<'a>) -> Located<'a> {
        self.flow.start(function);
        for block in function.blocks() {
            for instruction in block.instructions() {
                let is_checked = function.module.has_checked_operations;
                let checked = (if is_checked { Ok(()) } else { check_operation(instruction) })
                    .and_then(|()| self.flow.check(function, block, instruction))
                    .and_then(|()| self.check_in_function(function, instruction));
                checked.map_err(|reason| (instruction, reason))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn check_in_function(&mut self, function: Value<'_>, instruction: Value<'_>) -> Built<()> {
        match instruction.opcode() {
            Some(Opcode::Call | Opcode::Invoke) => self.check_call(instruction),
            Some(Opcode::Ret) => {
                let wanted = function.inner_type().and_then(|ty| Some(ty.signature()?.0));
                let given = instruction.operand(0).map_or(instruction.ty(), Value::ty);
                require(Some(given) == wanted, "a function returns a value of the wrong type")
            }
            _ => Ok(()),
        }
    }

    fn check_call(&mut self, call: Value<'_>) -> Built<()> {
        let (Some(data), Some(callee)) = (call.call(), call.callee()) else {
            return Ok(());
        };
        let key = (data.attributes.groups().as_ptr().addr(), data.ty);
        if !data.attributes.groups().is_empty()
            && (self.suited.insert(key) || call.at(data.ty).is_variadic())
        {
            attributes::check_all(call)?;
        }
        if callee.kind() != ValueKind::Function {
            return Ok(());
        }
        self.intrinsics.resize(call.module.global_count(), None);
        let row = match self.intrinsics[callee.id.position()] {
            Some(known) => known,
            None => *self.intrinsics[callee.id.position()].insert(intrinsic(callee)?),
        };
        row.map_or(Ok(()), |row| check_intrinsic_call(call, callee, row))
    }
}

/// The row of a function, which must then have one of its signatures. Those of SPIR-V's intrinsics
/// differ from one release to the next, so whoever reads them checks them.
fn intrinsic(function: Value<'_>) -> Built<Option<&'static Row>> {
    let row = Row::of(function.name()).filter(|row| !row.is_for_target());
    let suits = |row: &Row| function.inner_type().and_then(|ty| row.free_types(ty)).is_some();
    require(row.is_none_or(suits), "an intrinsic is declared with the wrong type").map(|()| row)
}

fn check_intrinsic_call(call: Value<'_>, callee: Value<'_>, row: &Row) -> Built<()> {
    require(call.inner_type() == callee.inner_type(), "an intrinsic is called with another type")?;
    let is_as_needed = |(index, argument): (u32, Value<'_>)| {
        row.constants.unbounded_shr(index) & 1 == 0
            || matches!(argument.kind(), ValueKind::Int | ValueKind::Float)
    };
    require(
        (0..).zip(call.arguments()).all(is_as_needed),
        "an argument of an intrinsic must be a constant",
    )
}

fn check_symbol(symbol: Value<'_>) -> Built<()> {
    let (linkage, ty) = (symbol.linkage(), symbol.inner_type().unwrap_or(symbol.ty()));
    let is_external = matches!(linkage, Linkage::External | Linkage::ExternalWeak);
    require(is_external || !symbol.is_declaration(), "a declaration must be external")?;
    let is_array = symbol.kind() == ValueKind::Variable && ty.kind() == TypeKind::Array;
    require(linkage != Linkage::Appending || is_array, "only an array can have appending linkage")?;
    match symbol.kind() {
        ValueKind::Function => check_function(symbol),
        ValueKind::Variable => {
            require(symbol.is_declaration() || ty.layout().is_some(), "a variable has no size")?;
            let is_zero =
                symbol.initialiser().is_some_and(Value::is_null) && !symbol.is_constant_variable();
            require(
                linkage != Linkage::Common || is_zero,
                "a common variable must be writable, and zero",
            )
        }
        ValueKind::Alias => {
            require(
                symbol.aliasee().map(Value::ty) == Some(symbol.ty()),
                "an alias has another type than its aliasee",
            )?;
            let under = |value: &Value<'_>| value.aliasee().or(value.operand(0)).map(|it| it.id);
            let chain = std::iter::successors(Some(symbol), |value| Some(symbol.at(under(value)?)));
            let last = chain.take(limits::NESTING.most as usize).last().unwrap_or(symbol);
            require(
                under(&last).is_none() && !last.is_declaration(),
                "an alias must lead to a definition",
            )
        }
        _ => Ok(()),
    }
}

fn check_function(function: Value<'_>) -> Built<()> {
    let Some((result, mut parameters)) = function.inner_type().and_then(|ty| ty.signature()) else {
        return Ok(());
    };
    require(function.linkage() != Linkage::Common, "a function cannot have common linkage")?;
    if function.name().starts_with("llvm.") {
        return require(function.is_declaration(), "an intrinsic cannot be defined");
    }
    let takes_metadata = parameters.any(|parameter| parameter.kind() == TypeKind::Metadata);
    require(!takes_metadata, "only an intrinsic can take metadata")?;
    let is_kernel = matches!(
        function.calling_convention(),
        CallingConvention::SPIR_KERNEL | CallingConvention::AMDGPU_KERNEL
    );
    let is_plain = result.kind() == TypeKind::Void
        && !function.inner_type().is_some_and(|ty| ty.is_variadic());
    require(!is_kernel || is_plain, "a kernel must return nothing, and cannot be variadic")
}

impl Value<'_> {
    /// The position of an instruction of this function, with its text.
    #[cold]
    pub fn position_of(self, instruction: Value<'_>) -> Position {
        let index = self.instructions().position(|own| own.id == instruction.id).unwrap_or(0);
        let detail = Some(self.text_of(instruction));
        Position::Instruction { function: self.name().into(), index: index as u32 + 1, detail }
    }
}
