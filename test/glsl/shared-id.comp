#version 450
// Constants with one id keep a default each, and the builtin that sizes the group stays one.
// RUN: . %S/Inputs/glsl.sh; ENV=vulkan1.1; there_and_back %s %t; agree %t.@ '0=buffer=u32*4' | FileCheck %s
// RUN: . %S/Inputs/glsl.sh; agree %t.@ '0=buffer=u32*4' spec=5=u32:3 | FileCheck --check-prefix=SET %s
// CHECK: 9 0 0 0
// SET: 3 3 3 0
layout(local_size_x_id = 5) in;
layout(constant_id = 5) const uint WIDTH = 9;
layout(binding = 0) buffer Results { uint results[]; };

void main() { results[gl_LocalInvocationIndex] = WIDTH; }
