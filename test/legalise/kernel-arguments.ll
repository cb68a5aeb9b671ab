; The host passes such a type as the bytes that it has in memory, and unused bits are ignored.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-kernel %t.spv k 'i32*4' u8=255 u64=1,7 u32=1,2,3,4,5,6,0,0 u32=9 | FileCheck %s --match-full-lines
; CHECK: 7 7 21 9
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i3 %narrow, i128 %wide, <6 x i32> %long, <1 x i32> %short) {
  %a = zext i3 %narrow to i32
  %high = lshr i128 %wide, 64
  %b = trunc i128 %high to i32
  %c = call i32 @llvm.vector.reduce.add(<6 x i32> %long)
  %v3 = shufflevector <1 x i32> %short, <1 x i32> poison, <4 x i32> zeroinitializer
  %v0 = insertelement <4 x i32> %v3, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  store <4 x i32> %v2, ptr addrspace(1) %out
  ret void
}
