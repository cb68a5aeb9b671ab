// The host fills a `__constant__` variable, so a driver's optimiser must not use its initialiser.
// RUN: for target in --offload-arch=amdgcnspirv --offload=spirv64; do for allowed in +all -all; do \
// RUN:   clang -x hip $target --offload-device-only --no-gpu-bundle-output -nogpuinc -nogpulib \
// RUN:     -O2 -c -emit-llvm %s -o %t.bc && rspv --spirv-ext=$allowed %t.bc -o %t.spv \
// RUN:   && rspv -r %t.spv -o - | opt -O2 -S | FileCheck %s || exit; done; done
// CHECK: load i32, {{.*}}@table

__attribute__((constant)) int table[4];

__attribute__((global)) void read(int *out) { *out = table[1]; }
