; LLVM's own atomics, with orders and scopes that Vulkan lacks, on a buffer and on a signed texel.
; RUN: . %S/Inputs/hlsl.sh; translate %s %t.spv; run-shader %t.spv 0=buffer=i32:0,7,0 | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=TEXEL
; CHECK: 4 9 1
; TEXEL: OpImageTexelPointer %_ptr_Image_int
; TEXEL: OpAtomicCompareExchange %int

target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %buffer = call target("spirv.VulkanBuffer", [0 x i8], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %count = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %buffer, i32 0)
  %lock = getelementptr i8, ptr addrspace(11) %count, i64 4
  %winners = getelementptr i8, ptr addrspace(11) %count, i64 8
  atomicrmw add ptr addrspace(11) %count, i32 1 seq_cst
  fence seq_cst
  %tried = cmpxchg ptr addrspace(11) %lock, i32 7, i32 9 seq_cst seq_cst
  %won = extractvalue { i32, i1 } %tried, 1
  %one = zext i1 %won to i32
  atomicrmw add ptr addrspace(11) %winners, i32 %one monotonic
  load atomic float, ptr addrspace(11) %count seq_cst, align 4
  ret void
}

define void @texel() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %image = call target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24) %image, i32 3)
  cmpxchg ptr addrspace(11) %texel, i32 7, i32 9 acq_rel monotonic
  ret void
}
