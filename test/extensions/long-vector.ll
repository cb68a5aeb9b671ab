; The extension allows the type, but OpenCL's maths functions still do not take it.
; RUN: rspv %s --spirv-ext=+SPV_EXT_long_vector -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s

; CHECK: OpFAdd %v5float
; CHECK-COUNT-5: OpExtInst %float %{{.*}} sqrt

target triple = "spir64"

define spir_func <5 x float> @root(<5 x float> %x) {
  %twice = fadd <5 x float> %x, %x
  %root = call <5 x float> @llvm.sqrt(<5 x float> %twice)
  ret <5 x float> %root
}
