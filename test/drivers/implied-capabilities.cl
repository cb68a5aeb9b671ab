// A capability is declared if the module uses it, and not if another merely implies it.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc && rspv %t.bc -o %t.spv
// RUN: spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not=DeviceEnqueue

// CHECK-DAG: OpCapability Kernel
// CHECK-DAG: OpCapability Int64{{$}}
// CHECK-DAG: OpCapability Int64Atomics
// CHECK-DAG: OpCapability SubgroupDispatch
__attribute__((intel_reqd_sub_group_size(16))) kernel void count(global long *total) {
  atom_inc(total);
}
