; A shader's intrinsics become operations.
; RUN: snapshot %s --stop-after=lower-builtins
target triple = "spirv-unknown-vulkan1.3-library"

define float @f(float %x) {
  %part = call float @llvm.spv.frac.f32(float %x)
  ret float %part
}
