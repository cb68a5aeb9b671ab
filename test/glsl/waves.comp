#version 460
// A wave operation on the way out of a loop sees only the lanes that leave in that iteration, and
// one after the loop sees them all. Convergence tokens say so to LLVM.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ '0=buffer=i32*12' | FileCheck %s
// RUN: FileCheck --check-prefix=IR --input-file %t.ll %s
// CHECK: 9 2 4 9 15 15 15 15 3 3 3 3

// IR: [[ENTRY:%[0-9]+]] = call token @llvm.experimental.convergence.entry()
// IR: [[LOOP:%[0-9]+]] = call token @llvm.experimental.convergence.anchor() [ "spirv.loop"(token [[ENTRY]]) ]
// IR: @llvm.spv.wave.ballot({{.*}} [ "convergencectrl"(token [[LOOP]]) ]
// IR: @llvm.spv.wave.ballot({{.*}} [ "convergencectrl"(token [[ENTRY]]) ]
// IR: @llvm.spv.group.memory.barrier.with.group.sync() {{.*}} [ "convergencectrl"(token [[ENTRY]]) ]
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { uint inside[4]; uint after[4]; uint counted[4]; };
shared uint count;

void main() {
  uint id = gl_LocalInvocationIndex;
  if (id == 0) count = 0;
  for (uint i = 0;; i++) {
    if (i == id % 3) {
      inside[id] = subgroupBallot(true).x;
      break;
    }
  }
  after[id] = subgroupBallot(true).x;
  barrier();
  atomicMax(count, id);
  barrier();
  counted[id] = count;
}
