; LLVM's own back end gives an array of no size another length than llvm-spirv does.
; RUN: llc -mtriple=spirv64-amd-amdhsa -filetype=obj %s -o %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
target triple = "spirv64-amd-amdhsa"

; CHECK: @rows = external addrspace(3) global [0 x float]
@rows = external addrspace(3) global [0 x float]

define spir_kernel void @clear(i64 %row) {
  %at = getelementptr [0 x float], ptr addrspace(3) @rows, i64 0, i64 %row
  store float 0.0, ptr addrspace(3) %at
  ret void
}
