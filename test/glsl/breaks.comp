// Two ways out of a loop need no guard after it, so a second trip adds nothing.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; rspv --round-trip %t.original.spv
// RUN: spirv-dis %t.plain.spv | FileCheck --check-prefix=CODE --implicit-check-not=OpIEqual %s
// RUN: . %S/Inputs/glsl.sh; agree %t.@ 0=buffer=u32:0,5,6,70,8 | FileCheck %s
// CODE: OpLoopMerge
// CHECK: 11 5 6 70 8
#version 450
layout(binding = 0) buffer Data { uint sum; uint values[]; };

void main() {
  uint total = 0;
  for (uint i = 0; i < 4; i++) {
    if (values[i] > 10) break;
    total += values[i];
  }
  sum = total;
}
