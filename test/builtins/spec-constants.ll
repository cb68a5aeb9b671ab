; Calls of __spirv_SpecConstant become one constant for each id.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: rspv -r -S --spec-const=5:i32:9 %t.spv -o - | FileCheck %s --check-prefix=BACK
target triple = "spir64"

; CHECK: SpecId 5
; CHECK-NOT: SpecId 5
; BACK: ret {{.*}} { i32 9, i32 9, i1 true }
define spir_func { i32, i32, i1 } @f() {
  %a = call i32 @_Z20__spirv_SpecConstantii(i32 5, i32 1)
  %b = call i32 @_Z20__spirv_SpecConstantii(i32 5, i32 1)
  %c = call i1 @_Z20__spirv_SpecConstantib(i32 6, i1 true)
  %all = call { i32, i32, i1 } @_Z29__spirv_SpecConstantCompositeiib(i32 %a, i32 %b, i1 %c)
  ret { i32, i32, i1 } %all
}

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare { i32, i32, i1 } @_Z29__spirv_SpecConstantCompositeiib(i32, i32, i1)
