; SPIR-V has no generic variables, so one becomes a global whose address is cast.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -to-assembly %t.spv -o - | FileCheck %s

; CHECK: [[COUNTER:%[0-9]+]] = OpVariable %{{[0-9]+}} CrossWorkgroup
; CHECK: [[ADDRESS:%[0-9]+]] = OpSpecConstantOp %{{[0-9]+}} PtrCastToGeneric [[COUNTER]]
; CHECK: OpStore [[ADDRESS]]

target triple = "spir64-unknown-unknown"

@counter = addrspace(4) global i32 0

define spir_kernel void @k(i32 %value) {
  store i32 %value, ptr addrspace(4) @counter
  ret void
}
