//! The algebra of matrices as plain arithmetic, since to LLVM a matrix is an array of columns.

use rspv_ir::{Builder, Error, Inst, Op, Operands, Result, Type, Value, operands};

/// Column by column.
type Entries = Vec<Vec<Value>>;

fn entries(b: &mut Builder<'_>, matrix: Value) -> Result<Entries> {
    let order = b.module.member_count(b.type_of(matrix)?).filter(|order| (2..=4).contains(order));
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
    let (determinant, vector) =
        (expand(b, &entries)?, b.module.member_type(ty, 0).ok_or_else(not_square)?);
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

/// A product whose result has the type `ty`. Each step may be fused if the whole may.
pub fn product(b: &mut Builder<'_>, inst: Inst, ty: Type) -> Result<Value> {
    let old = b.func.insts.get(inst);
    let (left, right) = (old.operands.value(0)?, old.operands.value(1)?);
    let mut steps = Steps { b, inst };
    if old.op == Op::MatrixTimesVector {
        return steps.combine(left, right);
    }
    let mut parts = Vec::new();
    for index in 0..steps.b.module.member_count(ty).unwrap_or(0) as u32 {
        let part =
            steps.b.extract(if old.op == Op::MatrixTimesScalar { left } else { right }, index)?;
        parts.push(match old.op {
            Op::MatrixTimesScalar => steps.scale(part, right)?,
            Op::OuterProduct => steps.scale(left, part)?,
            Op::MatrixTimesMatrix => steps.combine(left, part)?,
            _ => steps.emit(Op::Dot, steps.b.module.scalar_of(ty), left, part),
        });
    }
    Ok(steps.b.construct(ty, &parts))
}

/// Emits the steps of `inst`, each with its decorations.
struct Steps<'a, 'b> {
    b: &'a mut Builder<'b>,
    inst: Inst,
}

impl Steps<'_, '_> {
    fn emit(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Value {
        let step = self.b.append(op, Some(ty), &operands![left, right]);
        self.b.func.insts.copy_decorations(self.inst, step);
        step.into()
    }

    fn scale(&mut self, vector: Value, factor: Value) -> Result<Value> {
        Ok(self.emit(Op::VectorTimesScalar, self.b.type_of(vector)?, vector, factor))
    }

    /// The sum of the columns of `matrix`, each scaled by its lane of `weights`.
    fn combine(&mut self, matrix: Value, weights: Value) -> Result<Value> {
        let mut sum = None;
        for index in 0..self.b.module.vector_len(self.b.type_of(weights)?).unwrap_or(0) {
            let (column, weight) =
                (self.b.extract(matrix, index)?, self.b.extract(weights, index)?);
            let (ty, term) = (self.b.type_of(column)?, self.scale(column, weight)?);
            sum = Some(sum.map_or(term, |sum| self.emit(Op::FAdd, ty, sum, term)));
        }
        sum.ok_or_else(|| Error::invalid("a matrix is multiplied by what is no vector"))
    }
}
