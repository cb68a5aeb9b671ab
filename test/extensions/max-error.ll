; A demanded accuracy needs the extension, and keeps every digit on the way back.
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: rspv --spirv-ext=+SPV_INTEL_fp_max_error %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o %t.ll && FileCheck %s < %t.ll
; RUN: rspv --spirv-ext=+SPV_INTEL_fp_max_error %t.ll -o - | rspv -r -S - -o - | FileCheck %s

; REFUSED: --spirv-ext=+SPV_INTEL_fp_max_error

; CHECK: call spir_func float @_Z3sinf(float %x) [[SINE:#[0-9]+]]
; CHECK: fdiv float %sine, %x, !fpbuiltin-max-error [[QUOTIENT:![0-9]+]]
; CHECK: attributes [[SINE]] = {{.*}}"fpbuiltin-max-error"="0.5000001"
; CHECK: [[QUOTIENT]] = !{!"2.500000"}

target triple = "spir64-unknown-unknown"

define spir_func float @f(float %x) {
  %sine = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="0.5000001"
  %quotient = fdiv float %sine, %x, !fpmath !{float 2.5}
  ret float %quotient
}

declare float @llvm.fpbuiltin.sin.f32(float)
