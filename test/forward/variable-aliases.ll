; An exported alias exports its variable, which SPIR-V can do under one name only.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: sed 's/= internal/=/' %s > %t.ll && not rspv %t.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=TWICE
; CHECK: LinkageAttributes "public" Export
; TWICE: cannot export a second name
; TWICE: in @public
target triple = "spir64"

@hidden = internal addrspace(1) global i32 7
@public = alias i32, ptr addrspace(1) @hidden
