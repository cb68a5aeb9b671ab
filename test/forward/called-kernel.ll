; SPIR-V allows no call of an entry point, and gives a function only one name.
; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: run-kernel %t.spv outer 'i32*1' | FileCheck %s --check-prefix=TWICE
; RUN: run-kernel %t.spv inner 'i32*1' | FileCheck %s --check-prefix=ONCE
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK

; CHECK-DAG: OpEntryPoint Kernel %{{.*}} "inner"
; CHECK-DAG: OpEntryPoint Kernel %{{.*}} "outer"
; CHECK-DAG: LinkageAttributes "add_again" Export
; TWICE: 14
; ONCE: 7
; BACK-DAG: define spir_kernel void @inner(
; BACK-DAG: define spir_func i32 @add_again(

target triple = "spir64"

@add_again = alias i32 (i32), ptr @add

define spir_func i32 @add(i32 %x) {
  %sum = add i32 %x, 7
  ret i32 %sum
}

define spir_kernel void @inner(ptr addrspace(1) %p) {
  %old = load i32, ptr addrspace(1) %p
  %new = call spir_func i32 @add_again(i32 %old)
  store i32 %new, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %p) {
  call spir_kernel void @inner(ptr addrspace(1) %p)
  call spir_kernel void @inner(ptr addrspace(1) %p)
  ret void
}
