#version 450
// A loop that waits for coherent memory keeps its load, and a store before it is not taken for dead.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s --implicit-check-not=Volatile
// RUN: FileCheck --check-prefix=IR --input-file %t.ll %s
// CHECK: OpStore {{.*}} %uint_1
// CHECK: OpLoopMerge
// CHECK: OpLoad %uint
// CHECK: OpStore {{.*}} %uint_2
// CHECK: OpLoopMerge
// CHECK: OpLoad %uint
// CHECK: OpBranchConditional

// Shared memory that decides no branch is left to the optimiser.
// IR: load volatile i32, ptr addrspace(3) @turn
// IR: load i32, ptr addrspace(3) @payload
layout(binding = 0) buffer Flags { coherent uint request; coherent uint answer; uint result; };
shared uint turn, payload;

void main() {
  request = 1;
  while (answer == 0) {}
  request = 2;
  uint seen;
  do { seen = turn; } while (seen != gl_LocalInvocationIndex);
  result = payload;
}
