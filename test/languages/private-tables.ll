; A table that shares a pointer with private memory is copied there, unless its address outlives the copy.
; RUN: rspv %s -o %t.spv && bash %S/Inputs/twice.sh %t.spv k 'i32*1' i32=1 | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=COPIED --implicit-check-not=Generic
; RUN: sed 's/^  %%row = .*/%%row = call spir_func ptr @same(ptr getelementptr (i32, ptr @table, i32 1))/' %s | rspv - -o %t.spv
; RUN: bash %S/Inputs/twice.sh %t.spv k 'i32*1' i32=1 | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SHARED

; CHECK: 25
; COPIED: OpVariable {{.*}} Function %
; SHARED: %table = OpVariable {{.*}} CrossWorkgroup

target triple = "spir64"

@table = private constant [2 x i32] [i32 10, i32 20]

define internal spir_func ptr @same(ptr %p) noinline {
  ret ptr %p
}

define internal spir_func i32 @read(ptr %p) noinline {
  %x = load i32, ptr %p
  ret i32 %x
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %at) {
  %own = alloca i32
  store i32 5, ptr %own
  %row = getelementptr i32, ptr @table, i32 %at
  %x = call spir_func i32 @read(ptr %row)
  %y = call spir_func i32 @read(ptr %own)
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
