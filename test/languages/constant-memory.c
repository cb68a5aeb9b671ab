// Tables that are only read go to constant memory, which needs nothing of OpenCL 2.0.
// RUN: for level in -O0 -O2; do \
// RUN:   clang --target=spir64 $level -c -emit-llvm %s -o %t.bc; rspv %t.bc -o %t.spv; \
// RUN:   spirv-dis %t.spv | FileCheck %s --check-prefix=FORM --implicit-check-not=Generic; \
// RUN:   bash %S/Inputs/twice.sh %t.spv k 'i32*2' i32=2 | FileCheck %s; \
// RUN: done

// FORM-DAG: LinkageAttributes "primes" Export
// FORM-DAG: %primes = OpVariable {{.*}} UniformConstant
// CHECK: 5 116

const int primes[] = {2, 3, 5, 7};
static const char *const words[] = {"a", "of", "the"};

__attribute__((device_kernel)) void k(int *out, int at) {
  const int *row = primes;
  out[0] = row[at];
  out[1] = *words[at];
}
