; What feeds a `freeze` gets a result for all operands, and the `freeze` goes.
; RUN: snapshot %s --stop-after=contain-poison
target triple = "spir64"

define i32 @f(i32 %x, i32 %amount) {
  %shifted = shl nsw i32 %x, %amount
  %fixed = freeze i32 %shifted
  ret i32 %fixed
}
