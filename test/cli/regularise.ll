; -s gives LLVM IR that holds only what SPIR-V can express, and that means the same.
; RUN: rspv -s -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=i33 < %t.ll
; RUN: rspv %t.ll -o %t.spv && run-kernel %t.spv k u64:4294967295 | FileCheck %s --check-prefix=RESULT

; CHECK: define {{.*}}spir_kernel void @k(
; RESULT: 4294967293

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %wide = load i64, ptr addrspace(1) %p
  %odd = trunc i64 %wide to i33
  %product = mul i33 %odd, 3
  %result = zext i33 %product to i64
  store i64 %result, ptr addrspace(1) %p
  ret void
}
