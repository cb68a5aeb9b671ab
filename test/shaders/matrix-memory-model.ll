; Vulkan allows a cooperative matrix only under its own memory model.
; RUN: rspv %s -o a.spv && spirv-val a.spv
; RUN: sed '/^!spirv/d' %s | not rspv -o b.spv 2>&1 | FileCheck %s
; CHECK: a shader with a cooperative matrix needs Vulkan's memory model
target triple = "spirv-unknown-vulkan1.3-library"

%tile = type target("spirv.CooperativeMatrixKHR", float, 3, 16, 16, 2)

define %tile @same(%tile %matrix) {
  ret %tile %matrix
}

!spirv.MemoryModel = !{!0}
!0 = !{i32 0, i32 3}
