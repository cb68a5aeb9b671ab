; A name alone does not make a builtin.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
target triple = "spir64"

; It has a body.
define spir_func float @_Z3sinf(float %x) {
  ret float %x
}

; Other parameters, a template, a namespace, no such operation, and no part of a block.
declare spir_func float @_Z3cosff(float, float)
declare spir_func float @_Z6lengthP4Path(ptr)
declare spir_func float @_Z3tanIfET_S0_(float)
declare spir_func float @_ZN4mine3expEf(float)
declare spir_func float @_Z14__spirv_Wobblef(float)
declare spir_func float @_Z19__spirv_ReturnValuef(float)

; CHECK-COUNT-7: OpFunctionCall
define spir_func float @all(float %x, ptr %path) {
  %a = call spir_func float @_Z3sinf(float %x)
  %b = call spir_func float @_Z3cosff(float %a, float %a)
  %c = call spir_func float @_Z6lengthP4Path(ptr %path)
  %d = call spir_func float @_Z3tanIfET_S0_(float %b)
  %e = call spir_func float @_ZN4mine3expEf(float %d)
  %f = call spir_func float @_Z14__spirv_Wobblef(float %e)
  %g = call spir_func float @_Z19__spirv_ReturnValuef(float %f)
  ret float %g
}
