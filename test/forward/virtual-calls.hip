// A virtual table holds the addresses of functions, cast to global memory.
// RUN: for target in --offload-arch=amdgcnspirv --offload=spirv64; do for level in -O0 -O2; do \
// RUN:   clang -x hip $target --offload-device-only --no-gpu-bundle-output -nogpuinc -nogpulib \
// RUN:     $level -c -emit-llvm %s -o %t.bc && rspv --spirv-ext=+all %t.bc -o %t.spv \
// RUN:   && rspv -r -S %t.spv -o - | FileCheck %s || exit 1; done; done
// RUN: rspv --spirv-ext=+all --round-trip %t.bc
// CHECK: @_ZTV6Square = {{.*}} @_ZNK6Square4areaEv to ptr addrspace(1))

#define DEVICE __attribute__((device, noinline))

struct Shape {
  DEVICE virtual int area() const { return 0; }
};

struct Square : Shape {
  int side;
  DEVICE int area() const override { return side * side; }
};

DEVICE int measure(const Shape *shape) { return shape == nullptr ? -1 : shape->area(); }

extern "C" __attribute__((global)) void k(int *out) {
  Square square;
  square.side = *out;
  *out = measure(&square);
}
