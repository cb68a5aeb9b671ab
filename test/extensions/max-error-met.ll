; DPC++ demands OpenCL's own accuracy of divisions and roots, and does not allow the extension.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: sed s/=.2.5./=\"1.0\"/ %s > %t.ll && not rspv %t.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=STRICTER
; CHECK-NOT: FPMaxError
; CHECK: OpFDiv
; CHECK: sqrt
; STRICTER: --spirv-ext=+SPV_INTEL_fp_max_error
target triple = "spir64-unknown-unknown"

define spir_func float @f(float %x, float %y) {
  %quotient = call float @llvm.fpbuiltin.fdiv.f32(float %x, float %y) "fpbuiltin-max-error"="2.5"
  %root = call float @llvm.fpbuiltin.sqrt.f32(float %quotient) "fpbuiltin-max-error"="3.0"
  ret float %root
}

declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare float @llvm.fpbuiltin.sqrt.f32(float)
