; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: sed 's/ptr addrspace(1) %p/float %p/' %s | not rspv -o %t.spv 2>&1 | FileCheck %s --check-prefix=FLOAT

; CHECK: OpDecorate %p Restrict
; FLOAT: it is no pointer
; FLOAT-NEXT: in @k

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) !spirv.ParameterDecorations !{!{!{i32 19}}} {
  ret void
}
