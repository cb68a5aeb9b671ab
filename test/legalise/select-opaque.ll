; A choice between opaque values is a branch, also inside a composite before SPIR-V 1.4.
; RUN: rspv %s --spirv-max-version=1.0 -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK: OpBranchConditional %c
; CHECK: OpPhi %Event
target triple = "spir64"

%job = type { i32, target("spirv.Event") }

define spir_func %job @f(i1 %c, %job %a, %job %b) {
  %r = select i1 %c, %job %a, %job %b
  ret %job %r
}
