; Scopes come back on loads, stores and calls, and are left out without the extension.
; RUN: rspv %s --spirv-ext=+SPV_INTEL_memory_access_aliasing -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; RUN: rspv %s -S -o - | not grep Alias

; CHECK: load i32, {{.*}} !alias.scope [[A:![0-9]+]], !noalias [[B:![0-9]+]]
; CHECK: store i32 {{.*}} !alias.scope [[B]]
; CHECK: call spir_func void @g(){{.*}} !noalias [[A]]
; CHECK: define spir_func void @renewed
; CHECK-NOT: {{!alias.scope|!noalias}}
; CHECK: [[A]] = !{[[SCOPE:![0-9]+]]}
; CHECK: [[SCOPE]] = distinct !{[[SCOPE]], [[DOMAIN:![0-9]+]]}
; CHECK: [[B]] = !{[[OTHER:![0-9]+]]}
; CHECK: [[OTHER]] = distinct !{[[OTHER]], [[DOMAIN]]}

target triple = "spir64"

declare spir_func void @g()

define spir_func void @f(ptr %p, ptr %q) {
  %x = load i32, ptr %p, !alias.scope !3, !noalias !4
  store i32 %x, ptr %q, !alias.scope !4
  call spir_func void @g(), !noalias !3
  ret void
}

; This scope holds for one call, and a driver may inline several into a loop.
define spir_func void @renewed(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !6)
  %x = load i32, ptr %p, !noalias !6
  store i32 %x, ptr %q, !alias.scope !6
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = distinct !{!5, !0}
!6 = !{!5}
