; Code that is out of sight may hold a barrier or a sum that must not be fused.
; RUN: rspv --spirv-ext=+SPV_INTEL_function_pointers %s -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=ContractionOff
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
target triple = "spir64"

; CHECK: OpExecutionMode %mangled ContractionOff
; CHECK: OpExecutionMode %reserved ContractionOff
; CHECK: OpExecutionMode %pointer ContractionOff

; BACK: declare spir_func float @_Z5blendff(float, float) #[[#CONVERGENT:]]
declare spir_func float @_Z5blendff(float, float)
declare spir_func void @__wait()
declare spir_func float @_Z4sqrtf(float)

; BACK: define internal spir_func void @waits() #[[#CONVERGENT]]
define internal spir_func void @waits() {
  call spir_func void @__wait()
  ret void
}

; BACK: define internal spir_func void @calls(ptr %callee) #[[#CONVERGENT]]
; BACK: call spir_func void %callee() #[[#CALL:]]
define internal spir_func void @calls(ptr %callee) {
  call spir_func void %callee()
  ret void
}

define spir_kernel void @mangled(float %x) {
  %y = call spir_func float @_Z5blendff(float %x, float %x)
  ret void
}

define spir_kernel void @reserved() {
  call spir_func void @waits()
  ret void
}

define spir_kernel void @pointer() {
  call spir_func void @calls(ptr @waits)
  ret void
}

define spir_kernel void @builtin(float %x) {
  %y = call spir_func float @_Z4sqrtf(float %x)
  ret void
}

; BACK-DAG: attributes #[[#CONVERGENT]] = { convergent nounwind }
; BACK-DAG: attributes #[[#CALL]] = { convergent
