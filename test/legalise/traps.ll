; A trap ends in returns, so the check that leads to it survives a driver's optimiser.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r %t.spv -o - | opt -O2 -S | FileCheck %s --implicit-check-not=llvm.assume --implicit-check-not=unreachable
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; CHECK-LABEL: @checked(
; CHECK: br i1
; CHECK: store i32 1
define spir_kernel void @checked(ptr addrspace(1) %p, i1 %bad) {
  br i1 %bad, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Unoptimised code goes on after a trap.
; CHECK-LABEL: @goes_on(
; CHECK: select i1 %bad, i32 0, i32 %x
define spir_func i32 @goes_on(i32 %x, i1 %bad) {
entry:
  br i1 %bad, label %stop, label %join
stop:
  call void @llvm.ubsantrap(i8 1)
  %y = add i32 %x, 1
  call void @llvm.trap()
  br label %after
after:
  br label %join
join:
  %result = phi i32 [ %x, %entry ], [ %y, %after ]
  ret i32 %result
}

define internal spir_func void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: @asserts(
; CHECK: br i1 %bad
; CHECK: store i32 2
define spir_func { i33, float } @asserts(ptr addrspace(1) %p, i1 %bad) {
  br i1 %bad, label %stop, label %go
stop:
  call spir_func void @fail()
  unreachable
go:
  store i32 2, ptr addrspace(1) %p
  ret { i33, float } zeroinitializer
}

; CHECK-LABEL: @loop(
; CHECK-NOT: store
; CHECK: ret <4 x i32> zeroinitializer
define spir_func <4 x i32> @loop(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @llvm.trap()
  %next = add i32 %i, 1
  store i32 %next, ptr addrspace(1) %p
  %again = icmp ult i32 %next, %n
  br i1 %again, label %body, label %done, !llvm.loop !0
done:
  ret <4 x i32> splat (i32 1)
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
