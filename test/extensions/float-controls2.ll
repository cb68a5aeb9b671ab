; A kernel's default flags must not loosen a strict instruction, and exclude `Fast` and `ContractionOff`.
; RUN: rspv %s --spirv-ext=+SPV_KHR_float_controls2 -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=ContractionOff
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: spirv-dis %t.spv | grep -v 'OpDecorate %exact' > %t.spvasm
; RUN: rspv -r -S %t.spvasm -o - | FileCheck %s --check-prefix=DEFAULT

; CHECK: OpExecutionModeId %k FPFastMathDefault %float %uint_3
; CHECK: OpDecorate %exact FPFastMathMode None
; CHECK: OpDecorate %fused FPFastMathMode AllowContract
; CHECK: OpDecorate %fast FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform
; BACK: %exact = fadd float
; BACK: %fused = fadd contract float
; BACK: %wide = fmul double
; DEFAULT: %exact = fadd nnan ninf float
; DEFAULT: %wide = fmul double

target triple = "spir64"

define spir_kernel void @k(float %x, double %y) {
  %exact = fadd float %x, %x
  %fused = fadd contract float %x, %x
  %fast = fadd fast float %x, %x
  %wide = fmul double %y, %y
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 6028, float poison, i32 3}
