; An export's pointer gets the type that it is used as.
; RUN: snapshot %s --stop-after=type-parameters
target triple = "spirv-unknown-vulkan1.3-library"

define void @f(ptr %out) {
  store float 1.0, ptr %out
  ret void
}
