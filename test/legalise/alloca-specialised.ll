; An alloca whose length is a specialisation constant is an array, and needs no extension.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: rspv -r -S --spec-const=7:i32:40 %t.spv -o - | FileCheck %s --check-prefix=LLVM
; CHECK: [[LENGTH:%.+]] = OpSpecConstant %uint 2
; CHECK: OpTypeArray %float [[LENGTH]]
; LLVM: alloca [40 x float], align 16
target triple = "spir64"

define spir_kernel void @k(i64 %index) {
  %length = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 2)
  %array = alloca float, i32 %length, align 16
  %place = getelementptr float, ptr %array, i64 %index
  store float 1.0, ptr %place
  ret void
}

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
