// Flags, scopes and orders are renumbered: at once if they are constants, and else at run time.
// RUN: clang --target=spir64 -cl-std=CL2.0 -w -c -emit-llvm -O2 %s -o %t.bc && rspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: rspv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CL20
// RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=CL12

void constants(global atomic_int *counter) {
  // CHECK: OpControlBarrier %uint_2 %uint_1 %uint_2320
  // CL20: work_group_barrier{{.*}}(i32 5, i32 2)
  // CL12: work_group_barrier{{.*}}(i32 5, i32 2)
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE, memory_scope_device);
  // A sub-group's barrier never becomes the whole work-group's.
  // CL12: @_Z17sub_group_barrier{{.*}}(i32 2
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  // CHECK: OpAtomicISub %uint %{{.*}} %uint_3 %uint_772 %uint_7
  // CL20: atomic_fetch_sub_explicit{{.*}}, i32 7, i32 3, i32 4)
  // CL12: @_Z10atomic_sub
  atomic_fetch_sub_explicit(counter, 7, memory_order_release, memory_scope_sub_group);
}

// CHECK: OpFunctionCall %uint %__translate_ocl_memory_fence
// CL20: [[FLAGS:%.*]] = call spir_func i32 @__translate_spirv_memory_fence
// CL20: work_group_barrier{{.*}}(i32 [[FLAGS]], i32 %1)
void variables(uint flags, memory_scope scope) { work_group_barrier(flags, scope); }

// No flags at all is a case too.
// CL20: define private spir_func i32 @__translate_spirv_memory_fence
// CL20: i32 0, label %case.0
