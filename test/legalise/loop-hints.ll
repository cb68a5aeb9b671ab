; A loop keeps its hints when an expansion splits its header.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; CHECK: br i1 %again, label %loop, label %exit, !llvm.loop
; CHECK: llvm.loop.unroll.disable
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_func void @f(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %old = atomicrmw nand ptr addrspace(1) %p, i32 3 monotonic
  %again = icmp ne i32 %old, 0
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
