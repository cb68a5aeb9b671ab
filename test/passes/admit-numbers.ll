; The shader states only `Shader` (1), but an edit has put an `i16` in shared memory.
; RUN: snapshot %s --stop-after=admit-numbers
target triple = "spirv-unknown-vulkan1.3-library"

@shared = external addrspace(3) global i16

define void @f(i16 %x) {
  store i16 %x, ptr addrspace(3) @shared
  ret void
}

!spirv.Capability = !{!0}
!0 = !{i32 1}
