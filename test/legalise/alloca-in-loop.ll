; An alloca whose address reaches the next iteration cannot become one variable.
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=ERROR
; RUN: rspv %s --spirv-ext=+SPV_INTEL_variable_length_array -S -o - | FileCheck %s
; ERROR: outlives an iteration of its loop
; ERROR: in @chain, instruction 4
; CHECK: OpVariable
; CHECK: OpPhi
; CHECK-NOT: OpVariable {{%}}
; CHECK: OpVariableLengthArrayINTEL
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_func i32 @chain(ptr %first) {
entry:
  br label %loop
loop:
  %previous = phi ptr [%first, %entry], [%fresh, %loop]
  %scratch = alloca i32
  %fresh = alloca i32
  store i32 0, ptr %fresh
  store i32 1, ptr %scratch
  %old = load i32, ptr %previous
  %again = icmp ne i32 %old, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %old
}
