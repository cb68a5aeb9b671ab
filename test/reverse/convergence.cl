// A function that leads to a barrier comes back convergent, and one that does not stays plain.
// RUN: clang -cl-std=CL1.2 -target spir64 -O0 -c -emit-llvm %s -o %t.bc
// RUN: rspv %t.bc -o - | rspv -r -S - | FileCheck %s

// CHECK: define spir_func void @waits() [[CONVERGENT:#[0-9]+]]
// CHECK: define spir_func void @outer() [[CONVERGENT]]
// CHECK: define spir_func void @plain() [[PLAIN:#[0-9]+]]
// CHECK-DAG: attributes [[CONVERGENT]] = { convergent noinline nounwind }
// CHECK-DAG: attributes [[PLAIN]] = { noinline nounwind }

void waits(void) { barrier(CLK_LOCAL_MEM_FENCE); }
void outer(void) { waits(); }
void plain(void) {}
