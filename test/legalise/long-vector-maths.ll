; OpenCL.std takes no odd vector even where the type is allowed, so each lane is computed alone.
; RUN: rspv --spirv-ext=+all,-SPV_KHR_untyped_pointers %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | opt -S -passes=instsimplify | FileCheck %s
; CHECK: call {{.*}}modf{{.*}}, ptr [[WHOLE:%[0-9]+]])
; CHECK: [[SECOND:%[0-9]+]] = getelementptr {{.*}}float, ptr [[WHOLE]], i64 1
; CHECK: call {{.*}}modf{{.*}}, ptr [[SECOND]])
; CHECK-COUNT-3: call {{.*}}modf
target triple = "spir64"

define spir_func <5 x float> @whole_parts(<5 x float> %x) {
  %both = call { <5 x float>, <5 x float> } @llvm.modf(<5 x float> %x)
  %whole = extractvalue { <5 x float>, <5 x float> } %both, 1
  ret <5 x float> %whole
}
