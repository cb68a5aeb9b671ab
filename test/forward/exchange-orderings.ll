; LLVM lets a failed exchange order more than one that succeeds, and SPIR-V does not.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_770 %uint_770
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_776 %uint_770
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_784 %uint_784
; CHECK: OpAtomicCompareExchange %uint %p %uint_0 %uint_772 %uint_0
target triple = "spir64"

define spir_func void @f(ptr addrspace(1) %p, i32 %old, i32 %new) {
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new monotonic acquire
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new release acquire
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new acq_rel seq_cst
  cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new release monotonic
  ret void
}
