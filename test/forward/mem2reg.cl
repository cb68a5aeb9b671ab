// --spirv-mem2reg turns scalars, small aggregates and pointers to them into values. An array with
// a variable index stays in memory.
// RUN: clang --target=spir64 -O0 -c -emit-llvm %s -o %t.bc
// RUN: for pointers in -all +SPV_KHR_untyped_pointers; do rspv --spirv-mem2reg --spirv-ext=$pointers %t.bc -o %t$pointers.spv; \
// RUN:   spirv-val %t$pointers.spv; done
// RUN: spirv-dis %t-all.spv | FileCheck --implicit-check-not=OpVariable %s
// RUN: run-kernel %t-all.spv k i32:5,0 | FileCheck --check-prefix=RESULT %s
// CHECK: OpVariable %_ptr_Function__arr_uint
// CHECK: OpPhi %uint
// RESULT: 8 13

typedef struct { int older, newer; } Pair;

kernel void k(global int *data) {
  Pair pair;
  int *newest = &pair.newer, last[2];
  pair.older = pair.newer = 1;
  for (int i = 0; i < data[0]; i++) {
    int sum = pair.older + *newest;
    pair.older = *newest;
    *newest = sum;
    last[~i & 1] = sum;
  }
  data[0] = last[0];
  data[1] = last[1];
}
