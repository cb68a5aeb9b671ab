//! The sizes and formats of images.

use rspv_ir::{Dim, Extension, ForwardOptions, Func, Module, Op, Operand, Result, Value, operands};

use super::Family;
use super::images::{Shape, resize};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// OpenCL C's number for the first channel data type.
const FIRST_DATA_TYPE: u32 = 0x10d0;

/// A query that gives one number.
#[derive(Clone, Copy)]
struct Property {
    name: &'static str,
    op: Op,
    /// What OpenCL C adds to SPIR-V's answer.
    offset: u32,
}

const PROPERTIES: [Property; 4] = [
    Property { name: "channel_order", op: Op::ImageQueryOrder, offset: 0x10b0 },
    Property { name: "channel_data_type", op: Op::ImageQueryFormat, offset: FIRST_DATA_TYPE },
    Property { name: "num_mip_levels", op: Op::ImageQueryLevels, offset: 0 },
    Property { name: "num_samples", op: Op::ImageQuerySamples, offset: 0 },
];

fn dimensions(shape: Shape) -> u32 {
    match shape.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D => 3,
        _ => 2,
    }
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?.strip_prefix("get_image_")?;
    if let Some(&Property { op, offset, .. }) = PROPERTIES.iter().find(|it| it.name == name) {
        return lowering(move |call| {
            call.shared.queries_data_type |= op == Op::ImageQueryFormat;
            let (value, added) = (call.forward(op)?, call.b.module.const_u32(offset));
            if offset == 0 { Ok(value) } else { call.b.binary(Op::IAdd, value, added) }
        });
    }
    match name {
        "width" => lowering(|call| lower_extent(call, 0)),
        "height" => lowering(|call| lower_extent(call, 1)),
        "depth" => lowering(|call| lower_extent(call, 2)),
        "array_size" => lowering(|call| lower_extent(call, dimensions(Shape::of_argument(call)?))),
        "dim" => lowering(lower_dim),
        _ => None,
    }
}

/// All sizes of the image, the array's last, and how many there are.
fn query_size(call: &mut Call<'_, '_>) -> Result<(Value, u32)> {
    let shape = Shape::of_argument(call)?;
    let (count, scalar) =
        (dimensions(shape) + u32::from(shape.is_array), call.b.module.scalar_of(call.ty));
    let ty = if count == 1 { scalar } else { call.b.module.vector_type(scalar, count) };
    let args = [call.arg(0)?, call.b.module.const_u32(0)];
    let size = match shape.dim == Dim::Buffer || shape.is_multisampled {
        true => call.typed_operation(Op::ImageQuerySize, ty, &args[..1]),
        false => call.typed_operation(Op::ImageQuerySizeLod, ty, &args),
    };
    Ok((size?, count))
}

fn lower_extent(call: &mut Call<'_, '_>, index: u32) -> Result<Value> {
    match query_size(call)? {
        (_, count) if index >= count => Err(call.error("The image has no such dimension")),
        (size, 1) => Ok(size),
        (size, _) => call.b.extract(size, index),
    }
}

fn lower_dim(call: &mut Call<'_, '_>) -> Result<Value> {
    let (size, _) = query_size(call)?;
    resize(call.b, size, call.ty)
}

/// Declares the extension for the raw data types if `func` compares an image's data type with one.
pub fn require_raw_formats(
    module: &mut Module,
    func: Func,
    options: &ForwardOptions,
) -> Result<()> {
    let body = &module.functions[&func];
    let is_data_type = |operand: &Operand| {
        let Some((Op::IAdd, &[Operand::Value(format), _])) =
            operand.value().map(|sum| body.definition(module, sum))
        else {
            return false;
        };
        body.definition(module, format).0 == Op::ImageQueryFormat
    };
    let is_raw = |operand: &Operand| {
        let number = operand.word().map(u64::from).or_else(|| module.int_value(operand.value()?));
        matches!(
            number.and_then(|number| number.checked_sub(FIRST_DATA_TYPE.into())),
            Some(19 | 20)
        )
    };
    let tests = body
        .body()
        .filter(|&inst| matches!(body.insts.op(inst), Op::Switch | Op::IEqual | Op::INotEqual));
    if tests
        .map(|inst| body.insts.operands(inst))
        .any(|all| all.iter().any(is_data_type) && all.iter().any(is_raw))
    {
        options.require(
            Extension::SPV_EXT_image_raw10_raw12,
            "a channel data type is compared with a raw one",
        )?;
        module.extensions.insert(Extension::SPV_EXT_image_raw10_raw12);
    }
    Ok(())
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if let Some(&Property { name, offset, .. }) = PROPERTIES.iter().find(|it| it.op == raising.op) {
        let int = raising.b.module.int_type(32);
        let (value, added) = (
            raising.forward(callee!["get_image_", name].returning(int))?,
            raising.b.module.const_u32(offset),
        );
        let value = if offset == 0 { value } else { raising.b.binary(Op::ISub, value, added)? };
        return raising.b.convert(Op::UConvert, raising.ty, value).map(Some);
    }
    if raising.op != Op::ImageQuerySize
        && (raising.op != Op::ImageQuerySizeLod || raising.number(1) != Some(0))
    {
        return Ok(None);
    }
    Shape::of(raising.b.module, raising.arg_type(0)?)
        .map(|shape| raise_size(raising, shape))
        .transpose()
}

fn raise_size(raising: &mut Raising<'_, '_>, shape: Shape) -> Result<Value> {
    let (image, ty, count) = (raising.arg(0)?, raising.ty, dimensions(shape));
    let module = &mut *raising.b.module;
    let (int, size_t, scalar) = (module.int_type(32), module.size_type(), module.scalar_of(ty));
    let (name, answer) = match count {
        1 => ("get_image_width", int),
        _ => ("get_image_dim", module.vector_type(int, count.next_power_of_two())),
    };
    let converted = module.shaped_like(answer, scalar);
    let size = raising.call(callee![name].returning(answer), &[image])?;
    let size = raising.b.convert(Op::UConvert, converted, size)?;
    let size = match count {
        1 if shape.is_array => {
            let undefined = raising.b.module.poison(ty);
            raising.b.emit(Op::CompositeInsert, ty, &operands![size, undefined, 0])
        }
        _ => resize(raising.b, size, ty)?,
    };
    if !shape.is_array {
        return Ok(size);
    }
    let layers = raising.call(callee!["get_image_array_size"].returning(size_t), &[image])?;
    let layers = raising.b.convert(Op::UConvert, scalar, layers)?;
    Ok(raising.b.emit(Op::CompositeInsert, ty, &operands![layers, size, count]))
}
