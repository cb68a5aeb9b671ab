; The uses of a pointer as one other type share a cast, but only inside a block.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpBitcast
; RUN: run-kernel %t.spv k i32:1,0 | FileCheck %s --check-prefix=RESULT
; CHECK: OpBranchConditional
; CHECK: [[FIRST:%[0-9]+]] = OpBitcast
; CHECK: OpLoad %float [[FIRST]]
; CHECK: OpStore [[FIRST]]
; CHECK: OpLabel
; CHECK: [[SECOND:%[0-9]+]] = OpBitcast
; CHECK: OpLoad %float [[SECOND]]
; RESULT: -2147483647 1

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %n = load i32, ptr addrspace(1) %p
  %odd = trunc i32 %n to i1
  br i1 %odd, label %negate, label %end
negate:
  %x = load float, ptr addrspace(1) %p
  %minus = fneg float %x
  store float %minus, ptr addrspace(1) %p
  br label %end
end:
  %y = load float, ptr addrspace(1) %p
  %next = getelementptr i32, ptr addrspace(1) %p, i64 1
  store i32 %n, ptr addrspace(1) %next
  ret void
}
