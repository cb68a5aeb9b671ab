; A boolean has no size in SPIR-V, so a kernel takes the bytes that hold one.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: run-kernel %t.spv k 'u8*1' u8=1 u8=4 u8:0,0,1 u8:0,1 | FileCheck %s --check-prefix=RESULT
; RESULT: 15
target triple = "spir64"

; CHECK: %flag = OpFunctionParameter %uchar
; CHECK: %mask = OpFunctionParameter %uchar
; CHECK: %list = OpFunctionParameter %_ptr_CrossWorkgroup_uchar
define spir_kernel void @k(ptr addrspace(1) %out, i1 zeroext %flag, <4 x i1> %mask, ptr addrspace(1) %list, ptr addrspace(1) %record) {
  %lanes = select <4 x i1> %mask, <4 x i8> <i8 0, i8 0, i8 2, i8 0>, <4 x i8> zeroinitializer
  %lane = extractelement <4 x i8> %lanes, i32 2
  %at = getelementptr i1, ptr addrspace(1) %list, i64 2
  %element = load i1, ptr addrspace(1) %at
  %whole = load { i1, i1 }, ptr addrspace(1) %record
  %member = extractvalue { i1, i1 } %whole, 1
  %a = zext i1 %flag to i8
  %b = select i1 %element, i8 4, i8 0
  %c = select i1 %member, i8 8, i8 0
  %low = or i8 %a, %lane
  %high = or i8 %b, %c
  %all = or i8 %low, %high
  store i8 %all, ptr addrspace(1) %out
  ret void
}
