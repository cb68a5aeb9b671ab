; A pointer that steps over whole elements of a structured buffer reaches the element that it names.
; RUN: . %S/Inputs/hlsl.sh; translate %s %t.spv
; RUN: run-shader %t.spv '0=buffer=u32:2,0,0,0,0,0,0,0' | FileCheck %s
; CHECK: 2 0 0 7 8 0 9 0

target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("spirv.VulkanBuffer", [0 x { i32, i32 }], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x { i32, i32 }], 12, 1) %buffer, i32 0)
  %two = load i32, ptr addrspace(11) %first
  %ahead = getelementptr i8, ptr addrspace(11) %first, i32 12
  store i32 7, ptr addrspace(11) %ahead
  %third = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x { i32, i32 }], 12, 1) %buffer, i32 3)
  %behind = getelementptr i8, ptr addrspace(11) %third, i32 -8
  store i32 8, ptr addrspace(11) %behind
  %second = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x { i32, i32 }], 12, 1) %buffer, i32 1)
  %further = getelementptr { i32, i32 }, ptr addrspace(11) %second, i32 %two
  %old = atomicrmw add ptr addrspace(11) %further, i32 9 monotonic
  ret void
}
