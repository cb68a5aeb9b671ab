; A chain of pointers longer than the inference follows, in either order.
; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; CHECK-DAG: @p1 = addrspace(1) global ptr addrspace(1) @p0
; CHECK-DAG: @p20 = addrspace(1) global ptr addrspace(1) @p19

target triple = "spir64"

@p20 = addrspace(1) global ptr addrspace(1) @p19
@p19 = addrspace(1) global ptr addrspace(1) @p18
@p18 = addrspace(1) global ptr addrspace(1) @p17
@p17 = addrspace(1) global ptr addrspace(1) @p16
@p16 = addrspace(1) global ptr addrspace(1) @p15
@p15 = addrspace(1) global ptr addrspace(1) @p14
@p14 = addrspace(1) global ptr addrspace(1) @p13
@p13 = addrspace(1) global ptr addrspace(1) @p12
@p12 = addrspace(1) global ptr addrspace(1) @p11
@p11 = addrspace(1) global ptr addrspace(1) @p10
@p1 = addrspace(1) global ptr addrspace(1) @p0
@p2 = addrspace(1) global ptr addrspace(1) @p1
@p3 = addrspace(1) global ptr addrspace(1) @p2
@p4 = addrspace(1) global ptr addrspace(1) @p3
@p5 = addrspace(1) global ptr addrspace(1) @p4
@p6 = addrspace(1) global ptr addrspace(1) @p5
@p7 = addrspace(1) global ptr addrspace(1) @p6
@p8 = addrspace(1) global ptr addrspace(1) @p7
@p9 = addrspace(1) global ptr addrspace(1) @p8
@p10 = addrspace(1) global ptr addrspace(1) @p9
@p0 = addrspace(1) global i32 7
