; SPIR-V 1.0 has no `StorageBuffer` class.
; RUN: snapshot %s --stop-after=respell-buffer-blocks
target triple = "spirv-unknown-vulkan1.0-compute"

%buffer = type target("spirv.VulkanBuffer", <{ i32 }>, 12, 1)

define void @main() #0 {
  %handle = call %buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %member = call ptr addrspace(11) @llvm.spv.resource.getpointer(%buffer %handle, i32 0)
  store i32 1, ptr addrspace(11) %member
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!spirv.Capability = !{!0}
!0 = !{i32 1}
