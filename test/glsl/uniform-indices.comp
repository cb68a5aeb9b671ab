#version 450
// An index that is uniform only within one iteration is used there, and a choice between two
// descriptors stays a branch.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s --check-prefix=SPIRV --implicit-check-not=NonUniform
// RUN: . %S/Inputs/glsl.sh; agree %t.@ '0=buffer=f32*12' 1=combined1=f32:1,0,0,0 1=combined1=f32:2,0,0,0 1=combined1=f32:3,0,0,0 2=uniform=f32:10,0,0,0 2=uniform=f32:20,0,0,0 2=uniform=f32:30,0,0,0 | FileCheck %s
// CHECK: 1 2 3 1 10 20 30 10 10 30 10 30
// SPIRV: OpLoopMerge [[AFTER:%[_a-z0-9]+]]
// SPIRV: OpImageSampleExplicitLod
// SPIRV: [[AFTER]] = OpLabel
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { float sampled[4], loaded[4], chosen[4]; };
layout(binding = 1) uniform sampler2D pictures[3];
layout(binding = 2) uniform Weight { float weight; } weights[3];

float weigh(uint which) { return weights[which].weight; }

void main() {
  uint id = gl_LocalInvocationIndex, wanted = id % 3;
  for (uint turn = 0; turn < 3; turn++) {
    if (turn == wanted) {
      sampled[id] = textureLod(pictures[turn], vec2(0.5), 0).x;
      break;
    }
  }
  float last;
  for (uint turn = 0;; turn++) {
    last = weigh(turn);
    if (turn == wanted) break;
  }
  loaded[id] = last;
  if (id % 2 == 0) last = weights[0].weight; else last = weights[2].weight;
  chosen[id] = last;
}
