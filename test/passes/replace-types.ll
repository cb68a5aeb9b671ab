; An `i24` lives in 32 bits, and is masked where its high bits would show.
; RUN: snapshot %s --stop-after=replace-types
target triple = "spir64"

define i32 @f(i32 %x) {
  %narrow = trunc i32 %x to i24
  %sum = add i24 %narrow, 1
  %wide = zext i24 %sum to i32
  ret i32 %wide
}
