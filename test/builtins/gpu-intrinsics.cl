// clang's own builtins for SPIR-V kernels become llvm.spv.* intrinsics.
// RUN: clang -x c --target=spirv64 -ffreestanding -O2 -c -emit-llvm %s -o %t.bc
// RUN: rspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV --implicit-check-not=llvm.spv
// RUN: run-kernel %t.spv k --items=4 'i32*4' | FileCheck %s
#include <gpuintrin.h>

typedef float float2 __attribute__((ext_vector_type(2)));

// CHECK: 4005 4110 4215 4320
__gpu_kernel void k(__gpu_global int *out) {
  int id = __builtin_spirv_global_invocation_id(0);
  float length = __builtin_spirv_length((float2){3, 4} * (float)(id + 1));
  out[id] = __builtin_spirv_global_size(0) * 1000 + id * 100 + (int)(length + 0.5f);
}

// SPIRV: OpControlBarrier %uint_2 %uint_2 %uint_784
// SPIRV: OpGroupNonUniformBallot %v4uint %uint_3
// SPIRV: OpGroupNonUniformShuffle %uint %uint_3
__gpu_kernel void lanes(__gpu_global unsigned *out) {
  __gpu_sync_threads();
  out[0] = __gpu_ballot(-1, out[1] > __gpu_lane_id());
  out[1] = __gpu_shuffle_idx_u32(-1, out[2], out[3], 32);
}
