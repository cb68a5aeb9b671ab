; `@word` points to a word of the byte-address buffer at binding 0.
target triple = "spirv-unknown-vulkan1.3-compute"

define internal ptr addrspace(11) @word(i32 %index) {
  %offset = mul i32 %index, 4
  %buffer = call target("spirv.VulkanBuffer", [0 x i8], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %buffer, i32 %offset)
  ret ptr addrspace(11) %word
}
