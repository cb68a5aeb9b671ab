; `dereferenceable` and `MaxByteOffset` claim different things, so neither gives the other. A result
; takes an extension and no other attribute.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=MaxByteOffset --implicit-check-not=NoAlias
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK --implicit-check-not=dereferenceable
target triple = "spir64"

; CHECK-DAG: OpDecorate %bounded MaxByteOffset 64
; CHECK-DAG: OpDecorate %narrow FuncParamAttr Sext
; BACK: !{i32 45, i32 64}
declare spir_func noalias ptr addrspace(1) @allocate(i32)
declare spir_func signext i8 @narrow()

define spir_func void @f(ptr dereferenceable(16) %readable, ptr %bounded) !spirv.ParameterDecorations !0 {
  ret void
}

!0 = !{!1, !2}
!1 = !{}
!2 = !{!3}
!3 = !{i32 45, i32 64}
