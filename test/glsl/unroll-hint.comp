#version 450
// The driver, which knows the count, decides how far to unroll.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// RUN: test $(wc -c < %t.optimised.spv) -le $(wc -c < %t.original.spv)
// CHECK-COUNT-2: OpLoopMerge {{.*}} Unroll{{$}}
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const uint ROWS = 4;
layout(binding = 0) buffer Data { float values[]; };

void main() {
  [[unroll]] for (uint row = 0; row < ROWS; row++) {
    [[unroll]] for (uint column = 0; column < 200; column++) {
      values[row * 200 + column] += sin(values[column]);
    }
  }
}
