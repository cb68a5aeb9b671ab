//! The algebra of matrices as plain arithmetic, since to LLVM a matrix is an array of columns.

use rspv_ir::{
    Builder, Error, Function, Glsl, Inst, Module, Op, Operands, Result, ReverseOptions, Rewrite,
    Shader, Type, TypeKind, Value, operands,
};

/// Expands each operation on matrices where it stands.
///
/// # Errors
/// If the operands of one are no matrices of fitting shapes.
pub fn expand(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    if !module.globals.keys().any(|global| module.globals.op(global) == Op::TypeMatrix) {
        return Ok(());
    }
    module.definitions().into_iter().try_for_each(|func| {
        module.rewrite(func, |b, inst| match is_algebra(b.module, b.func, inst) {
            true => compute(b, inst).map(Rewrite::Replace),
            false => Ok(Rewrite::Keep),
        })
    })
}

/// Whether `inst` takes or gives a matrix and computes with it. A cooperative one has no columns.
pub(crate) fn is_algebra(module: &Module, body: &Function, inst: Inst) -> bool {
    Shader::MATRIX_ALGEBRA.contains(&body.insts.op(inst))
        && body.insts.ty(inst).is_some_and(|ty| !matches!(module.kind(ty), TypeKind::Other(_)))
}

/// Emits the steps of such an operation. Each may be fused if the whole may.
pub(crate) fn compute(b: &mut Builder<'_>, inst: Inst) -> Result<Value> {
    let (old, ty) = (b.func.insts.get(inst), b.type_of(inst.into())?);
    let (left, right) = (old.operands.value(0)?, || old.operands.value(1));
    let mut steps = Steps { b, inst };
    match old.op {
        Op::Transpose => steps.transpose(left),
        Op::MatrixTimesVector => steps.combine(left, right()?),
        Op::VectorTimesMatrix => {
            let rows = steps.transpose(right()?)?;
            steps.combine(rows, left)
        }
        Op::MatrixTimesScalar => steps.map(ty, left, |it, column| it.scale(column, right()?)),
        Op::OuterProduct => steps.map(ty, right()?, |it, lane| it.scale(left, lane)),
        Op::MatrixTimesMatrix => steps.map(ty, right()?, |it, column| it.combine(left, column)),
        Glsl::Determinant => {
            let entries = steps.square(left)?;
            steps.determinant(&entries)
        }
        _ => steps.inverse(left),
    }
}

/// Column by column.
type Entries = Vec<Vec<Value>>;

fn misshapen() -> Error {
    Error::invalid("an operation on matrices has an operand of the wrong shape")
}

/// Emits the steps of `inst`, each with its decorations.
struct Steps<'a, 'b> {
    b: &'a mut Builder<'b>,
    inst: Inst,
}

impl Steps<'_, '_> {
    fn emit(&mut self, op: Op, left: Value, right: Value) -> Result<Value> {
        let step = self.b.append(op, Some(self.b.type_of(left)?), &operands![left, right]);
        self.b.func.insts.copy_decorations(self.inst, step);
        Ok(step.into())
    }

    fn scale(&mut self, vector: Value, factor: Value) -> Result<Value> {
        self.emit(Op::VectorTimesScalar, vector, factor)
    }

    /// A sum starts with its first term: starting from +0.0 would lose a -0.0.
    fn sum(&mut self, terms: &[Value]) -> Result<Value> {
        let (&first, rest) = terms.split_first().ok_or_else(misshapen)?;
        rest.iter().try_fold(first, |sum, &term| self.emit(Op::FAdd, sum, term))
    }

    fn parts(&mut self, whole: Value) -> Result<Vec<Value>> {
        let count = self.b.module.member_count(self.b.type_of(whole)?).ok_or_else(misshapen)?;
        rspv_ir::limits::NESTING.check(count)?;
        (0..count as u32).map(|index| self.b.extract(whole, index)).collect()
    }

    /// Inserts the parts one by one, since a kernel would construct an array in memory.
    fn whole(&mut self, ty: Type, parts: &[Value]) -> Value {
        (0..).zip(parts).fold(self.b.module.poison(ty), |whole, (index, &part)| {
            self.b.emit(Op::CompositeInsert, ty, &operands![part, whole, index])
        })
    }

    /// The `ty` whose every part is `each` of that part of `source`.
    fn map(
        &mut self,
        ty: Type,
        source: Value,
        each: impl Fn(&mut Self, Value) -> Result<Value>,
    ) -> Result<Value> {
        let parts = self.parts(source)?.into_iter().map(|part| each(self, part));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        Ok(self.whole(ty, &parts))
    }

    /// The sum of the columns of `matrix`, each scaled by its lane of `weights`.
    fn combine(&mut self, matrix: Value, weights: Value) -> Result<Value> {
        let pairs = self.parts(matrix)?.into_iter().zip(self.parts(weights)?);
        let terms = pairs.map(|(column, weight)| self.scale(column, weight));
        let terms = terms.collect::<Result<Vec<_>>>()?;
        self.sum(&terms)
    }

    fn entries(&mut self, matrix: Value) -> Result<Entries> {
        self.parts(matrix)?.into_iter().map(|column| self.parts(column)).collect()
    }

    /// The matrix whose rows are the columns of `entries`.
    fn with_rows(&mut self, entries: &Entries) -> Result<Value> {
        let first = entries.first().ok_or_else(misshapen)?;
        let lane = self.b.type_of(*first.first().ok_or_else(misshapen)?)?;
        let column = self.b.module.vector_type(lane, entries.len() as u32);
        let columns: Vec<_> = (0..first.len())
            .map(|row| entries.iter().map(|lanes| lanes[row]).collect::<Vec<_>>())
            .map(|lanes| self.whole(column, &lanes))
            .collect();
        let ty = match self.b.type_of(self.inst.into())? {
            ty if self.b.module.member_type(ty, 0) == Some(column) => ty,
            _ => self.b.module.array_type(column, columns.len() as u64),
        };
        Ok(self.whole(ty, &columns))
    }

    fn transpose(&mut self, matrix: Value) -> Result<Value> {
        let entries = self.entries(matrix)?;
        self.with_rows(&entries)
    }

    fn square(&mut self, matrix: Value) -> Result<Entries> {
        let entries = self.entries(matrix)?;
        let fits = (2..=4).contains(&entries.len()) && entries[0].len() == entries.len();
        fits.then_some(entries).ok_or_else(misshapen)
    }

    /// The determinant of what is left without one column and one row, with the sign of its place.
    fn cofactor(&mut self, entries: &Entries, column: usize, row: usize) -> Result<Value> {
        let mut minor = entries.clone();
        minor.remove(column);
        minor.iter_mut().for_each(|lanes| _ = lanes.remove(row));
        let value = self.determinant(&minor)?;
        Ok(if (column + row).is_multiple_of(2) {
            value
        } else {
            self.b.emit(Op::FNegate, self.b.type_of(value)?, &[value.into()])
        })
    }

    /// Laplace's expansion along the first column.
    fn determinant(&mut self, entries: &Entries) -> Result<Value> {
        if let [only] = entries[0][..] {
            return Ok(only);
        }
        let mut terms = Vec::new();
        for (row, &entry) in entries[0].iter().enumerate() {
            let factor = self.cofactor(entries, 0, row)?;
            terms.push(self.emit(Op::FMul, entry, factor)?);
        }
        self.sum(&terms)
    }

    /// The transposed cofactors over the determinant.
    fn inverse(&mut self, matrix: Value) -> Result<Value> {
        let entries = self.square(matrix)?;
        let (determinant, mut quotients) = (self.determinant(&entries)?, entries.clone());
        for (column, lanes) in quotients.iter_mut().enumerate() {
            for (row, lane) in lanes.iter_mut().enumerate() {
                let cofactor = self.cofactor(&entries, column, row)?;
                *lane = self.emit(Op::FDiv, cofactor, determinant)?;
            }
        }
        self.with_rows(&quotients)
    }
}
