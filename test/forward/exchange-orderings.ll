; LLVM lets a failed exchange order more than one that succeeds, and SPIR-V does not.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_2 %uint_2
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_8 %uint_2
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_16 %uint_16
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_4 %uint_0
target triple = "spir64"

define spir_func void @f(ptr addrspace(1) %p, i32 %old, i32 %new) {
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new monotonic acquire
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new release acquire
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new acq_rel seq_cst
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new release monotonic
  ret void
}
