; Vulkan's remainder is undefined for a negative operand, and LLVM's is not.
; RUN: snapshot %s --stop-after=settle-arithmetic
target triple = "spirv-unknown-vulkan1.3-library"

define i32 @f(i32 %x, i32 %y) {
  %rest = srem i32 %x, %y
  ret i32 %rest
}
