// A shader comes back in the forms of each LLVM that can hold one, and goes forward from them.
// RUN: glslang -V --target-env vulkan1.1 %s -o a.spv
// RUN: for release in 17 18 19 20 21 22 23; do \
// RUN:   rspv -r --llvm-version=$release a.spv -o $release.bc; rspv $release.bc; spirv-val $release.spv; \
// RUN:   spirv-dis $release.spv | FileCheck %s; \
// RUN: done
// RUN: opt-19 -disable-output 19.bc
// RUN: clang-23 -cc1 -triple spirv64 -Wno-override-module -emit-llvm-bc 23.bc -o /dev/null
// RUN: not rspv -r --llvm-version=16 a.spv 2>&1 | FileCheck %s --check-prefix=OLD
// CHECK: Binding 3
// CHECK: Tanh
// OLD: A shader needs the convergence tokens of LLVM 17, which LLVM 16 lacks
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 3) buffer Values { float values[]; };

void main() {
  values[gl_LocalInvocationIndex] = subgroupAdd(tanh(values[0]));
}
