; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s

; CHECK: @tentative = common addrspace(1) global i32 0
; CHECK: @zero = addrspace(1) global i32 0
; CHECK: @own = internal addrspace(1) global i32 4
; CHECK: @elsewhere = external addrspace(1) global i32

target triple = "spir64"

@tentative = common addrspace(1) global i32 0
@zero = addrspace(1) global i32 0
@own = internal addrspace(1) global i32 4
@elsewhere = available_externally addrspace(1) global i32 9
