; Dead code may use values in any order, so only its branches stay.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && rspv -r -S %t.spv -o - | FileCheck %s
; CHECK: dead:
; CHECK-NEXT: br label %exit
; CHECK: fork:
; CHECK-NEXT: unreachable
; CHECK: phi i32 [ %a, %entry ], [ undef, %dead ]{{$}}
target triple = "spir64"

define spir_func i32 @f(i32 %a, i1 %c) {
entry:
  br label %exit
dead:
  %itself = add i32 %itself, 1
  br label %exit
fork:
  br i1 %c, label %dead, label %exit
exit:
  %r = phi i32 [%a, %entry], [%itself, %dead], [2, %fork]
  ret i32 %r
}
