; A list of constructors points to functions, whatever number private memory has.
; RUN: rspv --spirv-ext=+SPV_INTEL_function_pointers %s -o %t.spv
; RUN: rspv -r -S --spirv-addrspace-map=0:5,4:0 %t.spv -o - | FileCheck %s

; CHECK: @llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{{.*}} { i32 7, ptr @start, ptr null }]

target triple = "spir64"

@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr addrspace(4) }] [{ i32, ptr, ptr addrspace(4) } { i32 7, ptr @start, ptr addrspace(4) null }]

define spir_func void @start() {
  ret void
}
