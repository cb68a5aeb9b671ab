; An element of a cooperative matrix is picked through a variable.
; RUN: snapshot %s --stop-after=address-elements
target triple = "spirv-unknown-vulkan1.3-library"

%tile = type target("spirv.CooperativeMatrixKHR", float, 3, 16, 16, 2)

declare float @__spirv_VectorExtractDynamic(%tile, i32)

define float @f(%tile %matrix, i32 %index) {
  %element = call float @__spirv_VectorExtractDynamic(%tile %matrix, i32 %index)
  ret float %element
}
