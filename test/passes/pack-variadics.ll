; The further arguments of a call travel in a buffer.
; RUN: snapshot %s --stop-after=pack-variadics
target triple = "spir64"

define internal i32 @first(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %next = va_arg ptr %list, i32
  ret i32 %next
}

define i32 @f() {
  %seven = call i32 (i32, ...) @first(i32 1, i32 7)
  ret i32 %seven
}
