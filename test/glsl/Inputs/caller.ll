; Stores what `add` gives for 0, 1 and 2.
target triple = "spirv-unknown-vulkan1.1-compute"

declare spir_func i32 @add(i32)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %results = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 1) %buffer, i32 0)
  %a = call spir_func i32 @add(i32 0)
  %b = call spir_func i32 @add(i32 1)
  %c = call spir_func i32 @add(i32 2)
  %first = insertelement <3 x i32> poison, i32 %a, i32 0
  %second = insertelement <3 x i32> %first, i32 %b, i32 1
  %all = insertelement <3 x i32> %second, i32 %c, i32 2
  store <3 x i32> %all, ptr addrspace(11) %results, align 4
  ret void
}
