#version 450
// Where a shader rounds towards zero or flushes denormals, LLVM computes none of its floats.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t -DMODE=4463 -DNEEDS=4468; both %t %s
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t -DMODE=4460 -DNEEDS=4465; both %t %s
// CHECK: OpFDiv %float %float_2 %float_3
// CHECK: OpConvertUToF %float %uint_16777219
// CHECK: Fma
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(capabilities = [NEEDS], extensions = ["SPV_KHR_float_controls"], MODE, 32);
layout(binding = 0) buffer Results { float results[3]; };

void main() {
  float two = 2, three = 3;
  uint odd = 16777219;
  results[0] = two / three;
  results[1] = float(odd);
  results[2] = fma(two, 1e-9, three);
}
