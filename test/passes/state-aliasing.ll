; A parameter that is a device address must say that others may point to its memory.
; RUN: snapshot %s --stop-after=state-aliasing
target triple = "spirv-unknown-vulkan1.3-library"

define void @f(ptr addrspace(5349) %p) {
  store i32 1, ptr addrspace(5349) %p
  ret void
}

!spirv.MemoryModel = !{!0}
!0 = !{i32 5348, i32 1}
