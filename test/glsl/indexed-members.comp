#version 460
// An index stays within its member, though the optimiser forgets the array's length.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ 0=buffer=u32:$(seq -s, 0 23) push=i32:1
// RUN: spirv-dis %t.plain.spv | FileCheck --implicit-check-not=OpSwitch %s
// RUN: rspv --round-trip %t.original.spv
// CHECK: OpAtomicUMax
struct Bin { uint counts[2]; vec2 mean; };
layout(binding = 0) buffer Data { uint totals[4]; vec4 scale; Bin bins[4]; };
layout(push_constant) uniform Push { int one; };

void main() {
  atomicMax(bins[one].counts[one], 100);
  atomicAdd(totals[one], 7);
  bins[one + 1].mean[one] = 2;
}
