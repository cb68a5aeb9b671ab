; A panic becomes a trap, and what only formats its message goes.
; RUN: snapshot %s --stop-after=drop-panic-messages
target triple = "spir64"

@methods = private constant ptr @format

define internal void @format() {
  ret void
}

declare void @_ZN4core9panicking5panic17h0123456789abcdefE(ptr, i64) noreturn

define spir_kernel void @k() {
  call void @_ZN4core9panicking5panic17h0123456789abcdefE(ptr @methods, i64 1)
  unreachable
}
