; An ordering covers global and local memory, wherever the atomic itself is. A relaxed one names none.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
target triple = "spir64"

; CHECK: OpAtomicLoad %uint %global %uint_1 %uint_770
; CHECK: OpAtomicIAdd %uint %local %uint_2 %uint_776
; CHECK: OpAtomicUMax %uint %global %uint_0 %uint_0
; CHECK: OpAtomicCompareExchange %uint {{%[0-9a-z]+}} %uint_0 %uint_784 %uint_0
define spir_kernel void @k(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %seen = load atomic i32, ptr addrspace(1) %global syncscope("device") acquire, align 4
  %old = atomicrmw add ptr addrspace(3) %local, i32 %seen syncscope("workgroup") acq_rel
  %most = atomicrmw umax ptr addrspace(1) %global, i32 %old monotonic
  %looped = atomicrmw nand ptr addrspace(1) %global, i32 %most seq_cst
  ret void
}
