; A fill copies from an initialised variable, whose alignment the gate must expect of its store.
; RUN: rspv --round-trip %s

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 16 %p, i8 0, i64 64, i1 false)
  ret void
}
