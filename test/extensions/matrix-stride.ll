; The stride of a matrix in memory counts pointees, so that type stays even among untyped pointers.
; RUN: rspv %s --spirv-ext=+SPV_KHR_cooperative_matrix,+SPV_KHR_untyped_pointers -o %t.spv
; RUN: spirv-val %t.spv && rspv -r -S %t.spv -o - | FileCheck %s
; CHECK: call {{.*}}__spirv_CooperativeMatrixLoadKHR{{.*}}PU3AS1iil(
target triple = "spir64"

%matrix = type target("spirv.CooperativeMatrixKHR", i8, 3, 8, 8, 2)

declare spir_func %matrix @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil(ptr addrspace(1), i32, i64)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %m = call spir_func %matrix @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil(ptr addrspace(1) %p, i32 0, i64 8)
  ret void
}
