; A product with a splat is one instruction in SPIR-V.
; RUN: snapshot %s --stop-after=lower-idioms
target triple = "spirv-unknown-vulkan1.3-library"

define <2 x float> @f(<2 x float> %vector, float %factor) {
  %lane = insertelement <2 x float> poison, float %factor, i32 0
  %splat = shufflevector <2 x float> %lane, <2 x float> poison, <2 x i32> zeroinitializer
  %scaled = fmul contract <2 x float> %vector, %splat
  ret <2 x float> %scaled
}
