// Drivers embed llvm-spirv 14 and 15, which read only some of the forms that SPIR-V allows.
// RUN: for level in -O0 -O2; do for dialect in ocl-100 legacy; do for version in 14 15; do \
// RUN:   clang --target=spir64 $level -g -c -emit-llvm %s -o %t.bc && \
// RUN:   rspv --spirv-debug-info-version=$dialect %t.bc -o %t.spv && \
// RUN:   llvm-spirv-$version -r %t.spv -o - | llvm-dis | FileCheck %s; done; done; done
// CHECK: define {{.*}}@k({{.*}} !dbg

typedef int int1 __attribute__((ext_vector_type(1)));
typedef short short6 __attribute__((ext_vector_type(6)));

__attribute__((noinline)) int2 widen(int1 single) { return (int2)(single.x, 4) * single.xx; }

__attribute__((noinline)) short6 twice(short6 lanes) { return lanes + lanes; }

kernel void k(global int2 *pairs, global short6 *lanes, global uint *unused, uint choice) {
  switch (choice) {
  case 1:
  case 20:
  case 300:
    break;
  case 4000:
    *lanes = twice(*lanes);
  default:
    choice = pairs->y;
  }
  *pairs = widen((int1)(choice));
}
