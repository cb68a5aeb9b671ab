; An offset in bytes becomes a typed path into the variable.
; RUN: snapshot %s --stop-after=resolve-addresses
target triple = "spirv-unknown-vulkan1.3-library"

@shared = external addrspace(3) global [4 x float]

define void @f(i32 %index) {
  %bytes = shl i32 %index, 2
  %element = getelementptr i8, ptr addrspace(3) @shared, i32 %bytes
  store float 1.0, ptr addrspace(3) %element
  ret void
}
