// spirv-val lets no untyped variable be declared. Its declaration comes back all the same.
// RUN: clang --target=spir64 -g -O0 -c -emit-llvm %s -o %t.bc
// RUN: . %S/Inputs/dialects.sh; trip ocl-100 %t.bc --spirv-ext=+SPV_KHR_untyped_pointers
// RUN: spirv-dis trip.spv | FileCheck %s --check-prefix=SPIRV
// RUN: FileCheck %s --input-file trip.ll

// SPIRV: OpUntypedVariableKHR
// CHECK: %[[SLOT:.*]] = alloca i32
// CHECK: #dbg_declare(ptr %[[SLOT]],
int same(int n) { return n; }
