; An untyped access chain may not have a pointer as its base type.
; RUN: rspv %s --spirv-ext=+SPV_KHR_untyped_pointers -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; RUN: sed -e 's/e-p:32:32/e-p:64:64/' -e '/^define.*@copy/,/^}/d' %s | rspv - --spirv-ext=+SPV_KHR_untyped_pointers -o %t.wide.spv
; RUN: spirv-val %t.wide.spv
; RUN: rspv -r -S %t.wide.spv -o - | FileCheck %s --check-prefix=WIDE

; CHECK: getelementptr (i32, ptr addrspace(1) @table, i32 3)
; CHECK: getelementptr inbounds i32, ptr addrspace(1) %table, i32 %i
; WIDE: getelementptr (i8, ptr addrspace(1) @table, i32 24)
; WIDE: mul i32 %i, 8

target datalayout = "e-p:32:32"
target triple = "spir"

@table = external addrspace(1) global [4 x ptr addrspace(1)]
@last = addrspace(1) global ptr addrspace(1) getelementptr (ptr addrspace(1), ptr addrspace(1) @table, i32 3)

; Legalising makes chains of its own, for the lanes.
define spir_func void @copy(ptr addrspace(1) %to, <2 x ptr addrspace(1)> %lanes, <2 x i1> %mask) {
  call void @llvm.masked.store(<2 x ptr addrspace(1)> %lanes, ptr addrspace(1) align 4 %to, <2 x i1> %mask)
  ret void
}

define spir_func ptr addrspace(1) @f(ptr addrspace(1) %table, i32 %i) {
  %place = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %table, i32 %i
  %entry = load ptr addrspace(1), ptr addrspace(1) %place
  ret ptr addrspace(1) %entry
}
