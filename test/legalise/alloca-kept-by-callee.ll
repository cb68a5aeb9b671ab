; An alloca in a loop is one variable only if no callee keeps its address.
; RUN: rspv %s --spirv-ext=+SPV_INTEL_variable_length_array -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; CHECK: %filled = OpVariable
; CHECK: %promised = OpVariable
; CHECK: %remembered = OpVariableLengthArrayINTEL
; CHECK: %unknown = OpVariableLengthArrayINTEL
target triple = "spir64"

define spir_func void @fill(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define spir_func void @remember(ptr %list, ptr addrspace(4) %p) {
  %field = getelementptr i8, ptr addrspace(4) %p, i64 2
  store ptr addrspace(4) %field, ptr %list
  ret void
}

declare spir_func void @promising(ptr captures(none))
declare spir_func void @elsewhere(ptr)

define spir_func void @f(ptr %list, i1 %again) {
entry:
  br label %loop
loop:
  %filled = alloca i32
  %promised = alloca i32
  %remembered = alloca i32
  %unknown = alloca i32
  %generic = addrspacecast ptr %remembered to ptr addrspace(4)
  call spir_func void @fill(ptr %filled)
  call spir_func void @promising(ptr %promised)
  call spir_func void @remember(ptr %list, ptr addrspace(4) %generic)
  call spir_func void @elsewhere(ptr %unknown)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
