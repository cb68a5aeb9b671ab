; `Restrict` (19) may stand on a pointer, but not on a number.
; RUN: snapshot %s --stop-after=drop-misplaced
target triple = "spir64"

define i32 @f(i32 %x) {
  %sum = add i32 %x, 1, !spirv.Decorations !0
  ret i32 %sum
}

!0 = !{!{i32 19}}
