; SPIR-V compares no device addresses, so their numbers are compared.
; RUN: snapshot %s --stop-after=lower-device-addresses
target triple = "spirv-unknown-vulkan1.3-library"

define i1 @f(ptr addrspace(5349) %p, ptr addrspace(5349) %q) {
  %same = icmp eq ptr addrspace(5349) %p, %q
  ret i1 %same
}

!spirv.MemoryModel = !{!0}
!0 = !{i32 5348, i32 1}
