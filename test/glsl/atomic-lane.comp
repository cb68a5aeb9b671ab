#version 460
// An atomic operation on a lane picked at run time, in a struct that ends in padding.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ 0=buffer=u32:1,1,0 | FileCheck %s
// CHECK: 1 1 12
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require

layout(binding = 0) buffer Data { uint cell, lane, result; };
struct Cell { uvec2 counts; int16_t tags[3]; };
shared Cell cells[2];

void main() {
  cells[1].counts = uvec2(3, 5);
  atomicAdd(cells[cell].counts[lane], 7);
  result = cells[1].counts.y;
}
