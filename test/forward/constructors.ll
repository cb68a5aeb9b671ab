; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: not rspv %s --spirv-max-version=1.0 -o %t.old.spv 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: rspv -r -S %t.spv -o - | grep "global_ctors.*@first.*@set_up"
; RUN: sed "s/ptr @tear_down/ptr @set_up/" %s | not rspv -o %t.twice.spv 2>&1 | grep "lists @set_up again"

; CHECK-DAG: OpExecutionMode %set_up Initializer
; CHECK-DAG: OpExecutionMode %tear_down Finalizer
; OLD: requires SPIR-V 1.1

target triple = "spir64"

@state = addrspace(1) global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @set_up, ptr null }, { i32, ptr, ptr } { i32 101, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @tear_down, ptr null }]

define internal spir_kernel void @set_up() {
  store i32 1, ptr addrspace(1) @state
  ret void
}

define internal spir_func void @first() {
  store i32 2, ptr addrspace(1) @state
  ret void
}

define internal spir_func void @tear_down() {
  store i32 0, ptr addrspace(1) @state
  ret void
}
