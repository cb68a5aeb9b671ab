; Types that SPIR-V lacks keep their sizes and offsets in memory, in initialisers too.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-kernel %t.spv k 'u32*32' | FileCheck %s --match-full-lines
; CHECK: 1 0 0 0 0 0 0 0 2 3 4 5 6 7 0 0 5 8 9 0 1 0 13 0 14 0 0 6 64 96 68 4
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%record = type { i8, <6 x i32>, <3 x i1>, [0 x i32], i24, <1 x i32>, i128, i33 }
%list = type { ptr addrspace(1), <5 x i8> }

@record = internal addrspace(2) constant %record {
  i8 1, <6 x i32> <i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>, <3 x i1> <i1 1, i1 0, i1 1>,
  [0 x i32] zeroinitializer, i24 8, <1 x i32> <i32 9>, i128 u0xd0000000000000001, i33 14 }
@fifth = internal addrspace(1) global ptr addrspace(2) getelementptr (%record, ptr addrspace(2) @record, i32 0, i32 1, i32 4)
@tail = internal addrspace(1) global %list { ptr addrspace(1) null, <5 x i8> <i8 0, i8 1, i8 2, i8 3, i8 4> }
@list = internal addrspace(1) global %list { ptr addrspace(1) @tail, <5 x i8> zeroinitializer }

define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @llvm.memcpy(ptr addrspace(1) %out, ptr addrspace(2) @record, i64 104, i1 false)
  %base = ptrtoint ptr addrspace(1) %out to i32
  %a = getelementptr %record, ptr addrspace(1) %out, i32 0, i32 2
  %b = getelementptr %record, ptr addrspace(1) %out, i32 0, i32 7
  %c = getelementptr %record, ptr addrspace(1) %out, i32 0, i32 3, i32 0
  %p0 = insertelement <4 x ptr addrspace(1)> poison, ptr addrspace(1) %a, i32 0
  %p1 = insertelement <4 x ptr addrspace(1)> %p0, ptr addrspace(1) %b, i32 1
  %p2 = insertelement <4 x ptr addrspace(1)> %p1, ptr addrspace(1) %c, i32 2
  %addresses = ptrtoint <4 x ptr addrspace(1)> %p2 to <4 x i32>
  %base1 = insertelement <1 x i32> poison, i32 %base, i32 0
  %bases = shufflevector <1 x i32> %base1, <1 x i32> poison, <4 x i32> zeroinitializer
  %offsets = sub <4 x i32> %addresses, %bases
  %next = load ptr addrspace(1), ptr addrspace(1) @list
  %node = load %list, ptr addrspace(1) %next
  %bytes = extractvalue %list %node, 1
  %byte = extractelement <5 x i8> %bytes, i32 4
  %last = zext i8 %byte to i32
  %all = insertelement <4 x i32> %offsets, i32 %last, i32 3
  %end = getelementptr i32, ptr addrspace(1) %out, i32 28
  store <4 x i32> %all, ptr addrspace(1) %end, align 4
  %inside = load ptr addrspace(2), ptr addrspace(1) @fifth
  %lane = load i32, ptr addrspace(2) %inside
  %spare = getelementptr i32, ptr addrspace(1) %out, i32 27
  store i32 %lane, ptr addrspace(1) %spare
  ret void
}
