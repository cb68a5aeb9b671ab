; Handles that would give the search for their origins no end are refused.
; RUN: split-file %s %t
; RUN: not rspv %t/counter.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=COUNTER
; RUN: not rspv %t/copy.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=COPY
; COUNTER: A counter is asked for a counter of its own
; COPY: Handles are copied to ever more places

;--- counter.ll
target triple = "spirv-unknown-vulkan1.3-compute"
@slot = internal addrspace(10) global target("spirv.VulkanBuffer", i32, 12, 1) poison

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %first = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store volatile target("spirv.VulkanBuffer", i32, 12, 1) %first, ptr addrspace(10) @slot
  %any = load volatile target("spirv.VulkanBuffer", i32, 12, 1), ptr addrspace(10) @slot
  %counter = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding(target("spirv.VulkanBuffer", i32, 12, 1) %any, i32 1, i32 0)
  store volatile target("spirv.VulkanBuffer", i32, 12, 1) %counter, ptr addrspace(10) @slot
  ret void
}

;--- copy.ll
target triple = "spirv-unknown-vulkan1.3-compute"
@slots = internal addrspace(10) global [2 x target("spirv.VulkanBuffer", i32, 12, 1)] poison

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %first = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", i32, 12, 1) %first, ptr addrspace(10) @slots
  %second = getelementptr i8, ptr addrspace(10) @slots, i64 8
  call void @llvm.memmove(ptr addrspace(10) %second, ptr addrspace(10) @slots, i64 1099511627776, i1 false)
  ret void
}
