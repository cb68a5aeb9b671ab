// With AMD's address spaces, what comes back compiles for a GPU as it is, and links with AMD's names.
// RUN: for level in -O0 -O2; do \
// RUN:   clang --target=spir64 -cl-std=CL2.0 $level -c -emit-llvm %s -o %t.bc; rspv %t.bc -o %t.spv; \
// RUN:   rspv -r --spirv-target-env=CL2.0 --spirv-addrspace-map=0:5,2:4,4:0 %t.spv -o %t.amd.bc; \
// RUN:   llvm-dis %t.amd.bc -o - | FileCheck %s --implicit-check-not='addrspace(2)' --implicit-check-not=spir_func; \
// RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %t.amd.bc -o - | FileCheck %s --check-prefix=GPU; \
// RUN: done
// RUN: rspv -r -S --spirv-target-env=SPV-IR --spirv-addrspace-map=0:4,4:0,1:6 %t.spv -o - | FileCheck %s --check-prefix=OTHER
// RUN: rspv -r -S --spirv-addrspace-map=0:4 --spirv-function-program-addrspace=9 %t.spv -o - | FileCheck %s --check-prefix=CODE

// CHECK: target datalayout = "{{.*}}-G1-A5"
// CHECK-DAG: @weights = {{.*}}addrspace(4) constant
// CHECK-DAG: alloca [4 x i32], align 4, addrspace(5)
// CHECK-DAG: declare float @_Z5fractfPf(float, ptr)
// CHECK-DAG: declare <2 x i32> @_Z6vload2mPU3AS4Ki(i64, ptr addrspace(4))
// GPU: ds_write_b32
// GPU: .amdhsa_kernel k
// OTHER: target datalayout = "{{.*}}-G6-A4-P4"
// OTHER: declare spir_func {{.*}}AtomicIAddPU3AS6i{{.*}} addrspace(4)
// CODE: target datalayout = "{{.*}}-G1-A4-P9"

constant int weights[] = {1, 2, 3, 4};

__attribute__((noinline)) int pick(int *from, int at) { return from[at]; }

kernel void k(global int *out, local int *shared, int at) {
  int own[4] = {at, 2 * at, 3, 4};
  float whole;
  shared[at] = vload2(at, weights).y;
  atomic_add(out, pick(own, at) + pick(out, at) + fract(0.5f * at, &whole));
}
