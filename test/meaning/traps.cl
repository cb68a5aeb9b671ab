// Nothing runs after a trap, however many calls lie between it and the kernel.
// RUN: for level in -O0 -O2; do for ext in -all +SPV_KHR_untyped_pointers; do \
// RUN:   clang --target=spir64 $level -g -c -emit-llvm %s -o %t.bc && \
// RUN:   rspv --spirv-ext=$ext %t.bc -o %t.spv && spirv-val %t.spv && \
// RUN:   rspv -r %t.spv -o - | opt -O2 | rspv - -o %t.again.spv && \
// RUN:   run-kernel %t.again.spv k --items=3 'i32*12' i32:4,2,0 | FileCheck %s; done; done
// RUN: rspv %t.bc -o %t.spv && run-kernel %t.spv k --items=3 'i32*12' i32:4,2,0 | FileCheck %s
// CHECK: 10 11 12 13 10 11 0 0 0 0 0 0

// An export keeps its signature.
// RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
// BACK: define spir_func i32 @checked(i32 %{{[^,]*}}, i32 %{{[^,]*}})
__attribute__((noinline)) int checked(int index, int count) {
  if (index >= count)
    __builtin_trap();
  return index;
}

__attribute__((noinline)) static void fill(global int *row, int count) {
  for (int i = 0; i < 4; i++)
    row[checked(i, count)] = 10 + i;
}

kernel void k(global int *rows, global int *counts) {
  size_t id = get_global_id(0);
  fill(rows + 4 * id, counts[id]);
  rows[4 * id + 3] = 13;
}
