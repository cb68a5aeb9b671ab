; An untyped access chain may not have a pointer as its base type.
; RUN: rspv %s --spirv-ext=+SPV_KHR_untyped_pointers -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s

; CHECK: getelementptr inbounds i32, ptr addrspace(1) %table, i32 %i

target datalayout = "e-p:32:32"
target triple = "spir"

define spir_func ptr addrspace(1) @f(ptr addrspace(1) %table, i32 %i) {
  %place = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %table, i32 %i
  %entry = load ptr addrspace(1), ptr addrspace(1) %place
  ret ptr addrspace(1) %entry
}
