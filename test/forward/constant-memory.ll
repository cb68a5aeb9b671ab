; Constant memory takes no atomics and no stores.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: sed 's/addrspace(1)/addrspace(2)/' %s > %t.ll && not rspv %t.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=STORE
; CHECK: %value = OpLoad %uint %in Aligned 4
; STORE: constant memory cannot be written
; STORE: in @k, instruction 2
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(2) %in, ptr addrspace(1) %out) {
  %value = load atomic i32, ptr addrspace(2) %in acquire, align 4
  store i32 %value, ptr addrspace(1) %out
  ret void
}
