; The instruction for the high half of a product has two results, so it is made lane by lane.
; RUN: rspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK-COUNT-5: OpUMulExtended
target triple = "spirv-unknown-vulkan1.3-compute"

@shared = internal addrspace(3) global i32 undef

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %id = call i32 @llvm.spv.thread.id(i32 0)
  %ids = insertelement <5 x i32> splat (i32 7), i32 %id, i32 %id
  %product = call { <5 x i32>, <5 x i1> } @llvm.umul.with.overflow(<5 x i32> %ids, <5 x i32> %ids)
  %overflows = extractvalue { <5 x i32>, <5 x i1> } %product, 1
  %any = call i1 @llvm.vector.reduce.or(<5 x i1> %overflows)
  %word = zext i1 %any to i32
  store volatile i32 %word, ptr addrspace(3) @shared
  ret void
}
