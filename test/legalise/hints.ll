; Intrinsics that only inform tools leave no instruction behind.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK: OpLabel
; CHECK-NEXT: OpReturnValue %p
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_func ptr @f(ptr %p) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %anchor = call token @llvm.experimental.convergence.anchor()
  %region = call ptr @llvm.invariant.start(i64 4, ptr %p)
  call void @llvm.invariant.end(ptr %region, i64 4, ptr %p)
  call void (...) @llvm.fake.use(ptr %p)
  call void @llvm.pcmarker(i32 1)
  call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)
  call void @llvm.codeview.annotation(metadata !0)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.instrprof.increment(ptr %p, i64 0, i32 1, i32 0)
  %widenable = call i1 @llvm.experimental.widenable.condition()
  %member = call ptr @llvm.preserve.union.access.index(ptr %p, i32 0)
  %copy = call ptr @llvm.ssa.copy(ptr %member)
  call void @llvm.debugtrap()
  ret ptr %copy
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
