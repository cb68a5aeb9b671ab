// Each atomic function keeps its reach, whichever memory holds the expected value.
// RUN: clang --target=spir64 -cl-std=CL3.0 -Xclang -cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue \
// RUN:   -O1 -c -emit-llvm %s -o %t.bc
// RUN: rspv %t.bc -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
// RUN: rspv -r %t.spv -o - | rspv - -o - | spirv-dis | FileCheck %s

// CHECK-NOT: Import{{$}}
// CHECK: OpAtomicIAdd %uint %{{[^ ]+}} %uint_1 %uint_512
// CHECK: OpAtomicIAdd %uint %{{[^ ]+}} %uint_2 %uint_256
// CHECK: OpAtomicCompareExchange %uint %{{[^ ]+}} %uint_1 %uint_776 %uint_770
bool claim(global int *all, local int *ours, global atomic_uint *owner) {
  atomic_add(all, 1);
  atomic_add(ours, 1);
  uint nobody = 0;
  return atomic_compare_exchange_strong_explicit(owner, &nobody, 1u, memory_order_acq_rel,
                                                 memory_order_acquire);
}
