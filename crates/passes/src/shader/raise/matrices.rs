//! Determinants and inverses as plain arithmetic, since LLVM has no type that `GLSL.std.450` would
//! take for a matrix.

use rspv_ir::{Builder, Error, Op, Result, Value};

/// Column by column.
type Entries = Vec<Vec<Value>>;

fn entries(b: &mut Builder<'_>, matrix: Value) -> Result<Entries> {
    let order = b
        .module
        .member_count(b.type_of(matrix)?)
        .filter(|order| (2..=4).contains(order));
    let order = order.ok_or_else(not_square)? as u32;
    let column = |index| {
        let column = b.extract(matrix, index)?;
        (0..order).map(|row| b.extract(column, row)).collect()
    };
    (0..order).map(column).collect()
}

fn not_square() -> Error {
    Error::invalid("a determinant or an inverse needs a square matrix")
}

/// The determinant of what is left without one column and one row, with the sign of its place.
fn cofactor(b: &mut Builder<'_>, entries: &Entries, column: usize, row: usize) -> Result<Value> {
    let mut minor = entries.clone();
    minor.remove(column);
    minor.iter_mut().for_each(|lanes| _ = lanes.remove(row));
    let value = expand(b, &minor)?;
    Ok(if (column + row).is_multiple_of(2) {
        value
    } else {
        b.emit(Op::FNegate, b.type_of(value)?, &[value.into()])
    })
}

/// Laplace's expansion along the first column.
fn expand(b: &mut Builder<'_>, entries: &Entries) -> Result<Value> {
    let first = entries.first().ok_or_else(not_square)?;
    if let [only] = first[..] {
        return Ok(only);
    }
    let mut sum = None;
    for (row, &entry) in first.iter().enumerate() {
        let factor = cofactor(b, entries, 0, row)?;
        let term = b.binary(Op::FMul, entry, factor)?;
        sum = Some(sum.map_or(Ok(term), |sum| b.binary(Op::FAdd, sum, term))?);
    }
    sum.ok_or_else(not_square)
}

pub fn determinant(b: &mut Builder<'_>, matrix: Value) -> Result<Value> {
    let entries = entries(b, matrix)?;
    expand(b, &entries)
}

/// The transposed cofactors over the determinant.
pub fn inverse(b: &mut Builder<'_>, matrix: Value) -> Result<Value> {
    let (entries, ty) = (entries(b, matrix)?, b.type_of(matrix)?);
    let (determinant, vector) = (
        expand(b, &entries)?,
        b.module.member_type(ty, 0).ok_or_else(not_square)?,
    );
    let divisor = b.splat(vector, determinant);
    let mut columns = Vec::new();
    for column in 0..entries.len() {
        let lanes = (0..entries.len())
            .map(|row| cofactor(b, &entries, row, column))
            .collect::<Result<Vec<_>>>()?;
        let lanes = b.construct(vector, &lanes);
        columns.push(b.binary(Op::FDiv, lanes, divisor)?);
    }
    Ok(b.construct(ty, &columns))
}
