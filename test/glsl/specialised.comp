#version 460
// Specialisation constants stay such, also where they decide the size of a group or an array.
// RUN: . %S/Inputs/glsl.sh; for vulkan in 1.1 1.3; do there_and_back %s %t --target-env vulkan$vulkan; \
// RUN:   agree %t.@ '0=buffer=i32*8' | FileCheck --check-prefix=DEFAULT %s; \
// RUN:   agree %t.@ '0=buffer=i32*8' spec=0=u32:6 spec=1=i32:5 spec=2=u32:0 | FileCheck --check-prefix=GIVEN %s; done
// RUN: rspv -r -S --spec-const='0:i32:6 1:i32:5' %t.original.spv -o - | FileCheck --check-prefix=FIXED %s
// DEFAULT: 33 3 0 0 0 0 0 0
// GIVEN: -75 -135 -195 -255 -315 -15 0 0
// FIXED: addrspace(3) global [6 x [6 x i32]]
// FIXED: "hlsl.numthreads"="6,1,1"
#extension GL_EXT_null_initializer : require

layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const int last = 2;
layout(constant_id = 2) const bool positive = true;
const int width = last + 1;

layout(binding = 0) buffer Results { int results[gl_WorkGroupSize.x]; };
shared int tile[gl_WorkGroupSize.x][width];
int sign = positive ? 1 : -1;

int sum(int row[width]) {
  int total = 0;
  for (int i = 0; i < row.length(); i++) total += row[i];
  return total;
}

void main() {
  uint id = gl_LocalInvocationIndex;
  for (int i = 0; i < width; i++) tile[id][i] = int(id) * 10 + i;
  barrier();
  int zeros[width] = {};
  results[id] = sign * sum(tile[(id + 1) % gl_WorkGroupSize.x]) + zeros[last];
}
