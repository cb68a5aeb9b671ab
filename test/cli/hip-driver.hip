// clang's HIP driver finds rspv under the name llvm-spirv, and gets valid SPIR-V from it.
// RUN: ln -s rspv .bin/llvm-spirv-22
// RUN: clang -v -B .bin -x hip --offload=spirv64 --offload-device-only --no-gpu-bundle-output \
// RUN:   -nogpuinc -nogpulib -O2 -c %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=DRIVER
// RUN: spirv-val --target-env spv1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// DRIVER: .bin/llvm-spirv{{.*}} --spirv-max-version=1.1 --spirv-ext=+all
// CHECK: OpEntryPoint Kernel {{.*}} "scale"
// CHECK: OpFMul

struct Pair {
  float first, second;
};

extern "C" __attribute__((global)) void scale(Pair *pairs, int count, float factor) {
  for (int i = 0; i < count; i++)
    pairs[i].second = pairs[i].first * factor;
}
