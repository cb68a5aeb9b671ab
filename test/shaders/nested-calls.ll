; A call inside an inlined function splits its block, and its result reaches a phi and another call.
; RUN: . %S/Inputs/hlsl.sh; translate %s %t.spv
; RUN: run-shader %t.spv 0=buffer=i32:3,0 | FileCheck %s
; The steps double an odd number and add one to an even one: 3, 6, 7, 14, 15, 30, 31.
; CHECK: 31 6

target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %value = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 0)
  %count = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 1)
  %first = load i32, ptr addrspace(11) %value
  %last = call i32 @climb(ptr addrspace(11) %count, i32 %first)
  store i32 %last, ptr addrspace(11) %value
  ret void
}

define internal i32 @climb(ptr addrspace(11) %count, i32 %first) {
entry:
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %half = call i32 @step(ptr addrspace(11) %count, i32 %old)
  %new = call i32 @step(ptr addrspace(11) %count, i32 %half)
  %more = icmp ult i32 %new, 20
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %new
}

define internal i32 @step(ptr addrspace(11) %count, i32 %n) {
  atomicrmw add ptr addrspace(11) %count, i32 1 monotonic
  %is_odd = trunc i32 %n to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %double = shl i32 %n, 1
  ret i32 %double
even:
  %next = add i32 %n, 1
  ret i32 %next
}
