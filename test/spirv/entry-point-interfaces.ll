; Each entry point lists just the variables that it reaches: through a shared callee, through
; mutual recursion entered from either side, and through another variable's initialiser.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --match-full-lines
; CHECK: OpEntryPoint Kernel %{{[^ ]+}} "from_ping" %a %b
; CHECK: OpEntryPoint Kernel %{{[^ ]+}} "from_pong" %a %b
; CHECK: OpEntryPoint Kernel %{{[^ ]+}} "indirect" %c %to_c
; CHECK: OpEntryPoint Kernel %{{[^ ]+}} "none"

target triple = "spirv64v1.4"

@a = addrspace(1) global i32 0
@b = addrspace(1) global i32 0
@c = addrspace(1) global i32 0
@to_c = addrspace(1) global ptr addrspace(1) @c

define spir_func void @ping() {
  store i32 1, ptr addrspace(1) @a
  call spir_func void @pong()
  ret void
}

define spir_func void @pong() {
  store i32 1, ptr addrspace(1) @b
  call spir_func void @ping()
  ret void
}

define spir_kernel void @from_ping() {
  call spir_func void @ping()
  ret void
}

define spir_kernel void @from_pong() {
  call spir_func void @pong()
  ret void
}

define spir_kernel void @indirect() {
  store ptr addrspace(1) null, ptr addrspace(1) @to_c
  ret void
}

define spir_kernel void @none() {
  ret void
}
