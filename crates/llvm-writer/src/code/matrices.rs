//! Products and transposes. A matrix is an array of its columns.

use rspv_ir::Op;
use rspv_llvm::{IllTyped, Opcode, Type, Value};

use super::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(super) fn product(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let ((left, right), ty) = (self.pair(it)?, self.result_type(it)?);
        let part = ty.element().ok_or(IllTyped)?;
        match it.op {
            Op::VectorTimesScalar => {
                let factor = self.splat(right, ty, "")?;
                self.named("scale", self.llvm.binary(Opcode::FMul, left, factor))
            }
            Op::MatrixTimesScalar => {
                let factor = self.splat(right, part, "")?;
                self.column_by_column(ty, |index| {
                    self.multiply(self.extract(left, &[index])?, factor)
                })
            }
            Op::MatrixTimesVector => self.matrix_times_vector(left, right),
            Op::MatrixTimesMatrix => self.column_by_column(ty, |index| {
                self.matrix_times_vector(left, self.extract(right, &[index])?)
            }),
            Op::OuterProduct => self.column_by_column(ty, |index| {
                self.multiply(left, self.splat(self.extract(right, &[index])?, part, ".splat")?)
            }),
            _ => self.vector_times_matrix(left, right, ty),
        }
    }

    fn multiply(&self, left: Value<'a>, right: Value<'a>) -> Result<Value<'a>> {
        Ok(self.llvm.binary(Opcode::FMul, left, right)?)
    }

    pub(crate) fn splat(&self, scalar: Value<'a>, ty: Type<'a>, name: &str) -> Result<Value<'a>> {
        let (llvm, nothing) = (&self.llvm, self.llvm.poison(ty)?);
        let first =
            self.named(".splatinsert", llvm.insert_element(nothing, scalar, llvm.int(64, 0)?))?;
        self.named(name, llvm.shuffle(first, nothing, &vec![0; ty.length() as usize]))
    }

    fn column_by_column(
        &self,
        ty: Type<'a>,
        column: impl Fn(u32) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        rspv_ir::limits::VECTOR_LANES.check(ty.length())?;
        (0..ty.length() as u32).try_fold(self.llvm.poison(ty)?, |matrix, index| {
            Ok(self.llvm.insert_value(matrix, column(index)?, &[index])?)
        })
    }

    fn matrix_times_vector(&self, matrix: Value<'a>, vector: Value<'a>) -> Result<Value<'a>> {
        let column = matrix.ty().element().ok_or(IllTyped)?;
        (0..vector.ty().length() as u32).try_fold(self.llvm.null(column)?, |sum, index| {
            let factor = self.splat(self.extract(vector, &[index])?, column, ".splat")?;
            let term = self.multiply(factor, self.extract(matrix, &[index])?)?;
            Ok(self.llvm.binary(Opcode::FAdd, sum, term)?)
        })
    }

    fn vector_times_matrix(
        &self,
        vector: Value<'a>,
        matrix: Value<'a>,
        ty: Type<'a>,
    ) -> Result<Value<'a>> {
        (0..vector.ty().length() as u32).try_fold(self.llvm.null(ty)?, |sum, index| {
            let factor = self.splat(self.extract(vector, &[index])?, ty, ".splat")?;
            let row = (0..ty.length() as u32).try_fold(self.llvm.poison(ty)?, |row, lane| {
                let element = self.extract(matrix, &[lane, index])?;
                self.insert(row, element, &[lane])
            })?;
            let term = self.multiply(factor, row)?;
            Ok(self.llvm.binary(Opcode::FAdd, sum, term)?)
        })
    }

    pub(super) fn transpose(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (matrix, ty) = (self.operand(it, 0)?, self.result_type(it)?);
        let (columns, row) = (self.parts(matrix)?, ty.element().ok_or(IllTyped)?);
        self.column_by_column(ty, |index| self.row(&columns, index, row))
    }

    /// One row of a matrix, as a vector of type `ty`.
    fn row(&self, columns: &[Value<'a>], index: u32, ty: Type<'a>) -> Result<Value<'a>> {
        let llvm = &self.llvm;
        let pair = |a: Value<'a>, b| {
            llvm.shuffle(a, b, &[index as i32, (a.ty().length() + u64::from(index)) as i32])
        };
        let is_square = columns.first().is_some_and(|it| it.ty() == ty);
        match *columns {
            [a, b] if is_square => Ok(pair(a, b)?),
            [a, b, c, d] if is_square => {
                Ok(llvm.shuffle(pair(a, b)?, pair(c, d)?, &[0, 1, 2, 3])?)
            }
            _ => (0..).zip(columns).try_fold(llvm.poison(ty)?, |row, (lane, &column)| {
                Ok(llvm.insert_element(
                    row,
                    self.extract(column, &[index])?,
                    llvm.int(64, lane)?,
                )?)
            }),
        }
    }
}
