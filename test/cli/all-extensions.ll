; `+all` gives only what drivers that embed llvm-spirv can read.
; RUN: rspv %s --spirv-ext=+all -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=float_controls2
; CHECK: OpExtension "SPV_INTEL_fp_fast_math_mode"
; CHECK: OpSource Unknown 0
target triple = "spirv64"

define spir_func float @f(float %x) {
  %square = fmul contract float %x, %x
  ret float %square
}

; As clang writes it for HIP.
!opencl.ocl.version = !{!0}
!0 = !{i32 0, i32 0}
