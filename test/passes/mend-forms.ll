; To SPIR-V a boolean is no integer.
; RUN: snapshot %s --stop-after=mend-forms
target triple = "spir64"

define i32 @f(i1 %x, i1 %y) {
  %sum = add i1 %x, %y
  %wide = sext i1 %sum to i32
  ret i32 %wide
}
