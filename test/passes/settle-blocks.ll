; Each block comes after its dominators, and the trap returns.
; RUN: snapshot %s --stop-after=settle-blocks
target triple = "spir64"

define spir_kernel void @k() {
entry:
  br label %first
second:
  call void @llvm.trap()
  unreachable
first:
  br label %second
}
