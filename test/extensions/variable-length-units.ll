; The pointee of a variable-length array is the unit of its length, however the array is used.
; RUN: rspv %s --spirv-ext=+SPV_INTEL_variable_length_array -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; CHECK: alloca double, i32 %n
; CHECK: alloca ptr addrspace(1), i32 %n
; CHECK: alloca i64, i32 %n
target datalayout = "e-i64:64"
target triple = "spir64"

declare spir_func void @use(ptr)

define spir_func void @f(i32 %n) {
  %doubles = alloca double, i32 %n
  store i8 0, ptr %doubles
  %pointers = alloca ptr addrspace(1), i32 %n
  call spir_func void @use(ptr %pointers)
  %odd = alloca i33, i32 %n
  call spir_func void @use(ptr %odd)
  ret void
}
