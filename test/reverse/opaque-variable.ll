; An imported variable may have an incomplete type, and a defined one may not.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && rspv -r -S %t.spv -o - | FileCheck %s
; RUN: rspv -S %s -o - | sed 's/ Import$/ Export/' > %t.spvasm
; RUN: not rspv -r %t.spvasm -o %t.bc 2>&1 | FileCheck %s --check-prefix=DEFINED
; CHECK: @elsewhere = external addrspace(1) global %incomplete
; DEFINED: InvalidModule
target triple = "spir64"

%incomplete = type opaque

@elsewhere = external addrspace(1) global %incomplete
