#version 460
// Blocks of shared memory still overlap, and neighbouring bytes do not race.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ '0=buffer=u32*1' | FileCheck %s
// CHECK: 67305985
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { uint result; };
shared Bytes { uint8_t bytes[8]; };
shared Words { uint unused; uint word; };

void main() {
  bytes[4 + gl_LocalInvocationIndex] = uint8_t(1 + gl_LocalInvocationIndex);
  barrier();
  result = word;
}
