; A decoration is written only on a target that may have it, in a version that allows it there.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefixes=CHECK,NEW --implicit-check-not=OpDecorate
; RUN: rspv --spirv-max-version=1.2 %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpDecorate
target triple = "spir64"

; NEW: Version: 1.4
; CHECK-DAG: OpDecorate %table Constant
; CHECK-DAG: OpDecorate %own Alignment 4
; NEW-DAG: OpDecorate %own NonWritable
@table = internal addrspace(1) global i32 3, !spirv.Decorations !0

define spir_kernel void @k(ptr addrspace(1) %p) !spirv.ParameterDecorations !{!0} {
  %own = alloca i32, !spirv.Decorations !0
  %at = getelementptr i32, ptr addrspace(1) %p, i64 1, !spirv.Decorations !3
  %value = load i32, ptr addrspace(1) @table, !spirv.Decorations !6
  store i32 %value, ptr addrspace(1) %at
  ret void
}

!0 = !{!1, !2}
!1 = !{i32 22} ; Constant
!2 = !{i32 24} ; NonWritable
!3 = !{!1, !2, !4, !5}
!4 = !{i32 19} ; Restrict
!5 = !{i32 38, i32 4} ; FuncParamAttr NoAlias
!6 = !{!7, !8}
!7 = !{i32 44, i32 8} ; Alignment
!8 = !{i32 4469} ; NoSignedWrap
