; A constant in private memory is copied into each function, unless its address would outlive the copy.
; RUN: split-file %s %t
; RUN: rspv %t/read.ll -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-kernel %t.spv k 'i32*1' u32=2 | FileCheck %s
; RUN: not rspv %t/returned.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=RETURNED

; CHECK: 30
; RETURNED: the address of ptr @table, a constant in private memory, outlives its function
; RETURNED: in @entry, instruction 1

;--- read.ll
target triple = "spir64"
@table = private constant [3 x i32] [i32 10, i32 20, i32 30]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %index) {
  %p = getelementptr [3 x i32], ptr @table, i32 0, i32 %index
  %x = load i32, ptr %p
  store i32 %x, ptr addrspace(1) %out
  ret void
}

;--- returned.ll
target triple = "spir64"
@table = private constant [3 x i32] [i32 10, i32 20, i32 30]
define spir_func ptr @entry(i32 %index) {
  %p = getelementptr [3 x i32], ptr @table, i32 0, i32 %index
  ret ptr %p
}
