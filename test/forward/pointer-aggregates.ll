; Arrays of pointers that disagree about their pointee, pointers inside structs, and a pointer to itself.
; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-kernel %t.spv k 'i32*2' | FileCheck %s
; CHECK: 3 9

target triple = "spir64"

%pair = type { i32, ptr addrspace(1) }

@three = addrspace(1) global i32 3
@nine = addrspace(1) global [2 x i32] [i32 8, i32 9]
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @three, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @nine, i64 4)]
@held = addrspace(1) global %pair { i32 0, ptr addrspace(1) @three }

define spir_kernel void @k(ptr addrspace(1) %out) {
  %self = alloca ptr
  store ptr %self, ptr %self
  %copy = alloca [2 x ptr addrspace(1)]
  %floats = getelementptr float, ptr addrspace(1) %out, i64 0
  store ptr addrspace(1) %floats, ptr %copy
  %both = load [2 x ptr addrspace(1)], ptr addrspace(1) @table
  store [2 x ptr addrspace(1)] %both, ptr %copy
  %pair = load %pair, ptr addrspace(1) @held
  %p = extractvalue %pair %pair, 1
  %q = extractvalue [2 x ptr addrspace(1)] %both, 1
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  store i32 %a, ptr addrspace(1) %out
  %next = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %next
  ret void
}
