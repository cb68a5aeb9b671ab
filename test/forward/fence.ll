; A barrier orders only the kinds of memory that it names, so a fence must name them.
; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

; CHECK: OpMemoryBarrier %uint_2 %uint_772
; CHECK: OpMemoryBarrier %uint_0 %uint_784
; CHECK: OpLoad %uint %p Volatile|Aligned|Nontemporal 4

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  fence syncscope("workgroup") release
  fence seq_cst
  %x = load volatile i32, ptr addrspace(1) %p, align 4, !nontemporal !0
  ret void
}

!0 = !{i32 1}
