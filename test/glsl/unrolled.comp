#version 450
// The optimiser unrolls or removes these loops, and leaves their convergence tokens behind.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ 0=buffer=u32:1,2,3,4 | FileCheck %s
// RUN: . %S/Inputs/glsl.sh; opt -O3 %t.ll -o %t.bc; forward %t.bc %t.spv; run-shader %t.spv 0=buffer=u32:1,2,3,4 | FileCheck %s
// CHECK: 84 84 84 84
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[4]; };
shared uint cells[4];

void main() {
  uint id = gl_LocalInvocationIndex;
  cells[id] = values[id];
  barrier();
  for (uint span = 1; span < 4; span *= 2) {
    uint other = cells[id ^ span];
    barrier();
    cells[id] += other;
    barrier();
  }
  uint total = cells[id];
  do { total = subgroupMax(total) + 1; } while (false);
  for (int outer = 0; outer < 2; outer++) {
    total = subgroupMin(total) + 4;
    for (int inner = 0; inner < 1; inner++) total += subgroupMax(total);
  }
  values[id] = total + 16;
}
