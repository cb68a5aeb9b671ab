; A variable that is only loaded and stored becomes a phi.
; RUN: snapshot %s --stop-after=promote --spirv-mem2reg
target triple = "spir64"

define i32 @f(i1 %flag) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %flag, label %set, label %done
set:
  store i32 2, ptr %x
  br label %done
done:
  %value = load i32, ptr %x
  ret i32 %value
}
