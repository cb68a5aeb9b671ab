// Text says what bitcode does, from an old clang and from the newest.
// RUN: for clang in clang-16 clang-19 clang-23; do for level in -O0 -O2; do \
// RUN:   for form in -S -c; do \
// RUN:     $clang --target=spir64 -cl-std=CL2.0 -g $level $form -emit-llvm %s -o %t.ir; rspv %t.ir -o %t.spv; \
// RUN:     spirv-val %t.spv; spirv-dis %t.spv | grep -c DebugGlobalVariable; \
// RUN:     run-kernel %t.spv k f32:30,0,0; \
// RUN:   done | FileCheck %s; \
// RUN: done; done

// CHECK: [[GLOBALS:[1-9]]]
// CHECK-NEXT: 3 -inf 0
// CHECK-NEXT: [[GLOBALS]]
// CHECK-NEXT: 3 -inf 0

kernel void k(global float *io) {
  local int aligned[4] __attribute__((aligned(16)));
  io[0] *= 0.1f;
  io[1] = -INFINITY;
  io[2] = ((size_t)aligned % 16) * 3;
}
