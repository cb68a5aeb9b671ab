; RUN: rspv %s --spirv-ext=+SPV_INTEL_variable_length_array -o - | rspv -r -S - | FileCheck %s
; RUN: rspv %s --spirv-ext=+SPV_INTEL_variable_length_array,+SPV_KHR_untyped_pointers -o - | rspv -r -S - | FileCheck %s
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED

; CHECK: [[TOP:%.+]] = call ptr @llvm.stacksave.p0()
; CHECK: %items = alloca i16, i64 %n, align 8
; CHECK: call void @llvm.stackrestore.p0(ptr [[TOP]])

; REFUSED: --spirv-ext=+SPV_INTEL_variable_length_array

target triple = "spir64"

define spir_func void @f(i64 %n) {
  %top = call ptr @llvm.stacksave.p0()
  %items = alloca i16, i64 %n, align 8
  store i16 1, ptr %items
  call void @llvm.stackrestore.p0(ptr %top)
  ret void
}
