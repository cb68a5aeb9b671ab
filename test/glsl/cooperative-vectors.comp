#version 460
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK: OpCooperativeVectorLoadNV
// CHECK: OpCooperativeVectorMatrixMulAddNV
// CHECK: FMax
// CHECK: OpVectorTimesScalar
// CHECK: OpFConvert
// CHECK: OpCooperativeVectorStoreNV
// CHECK: OpCooperativeVectorReduceSumAccumulateNV
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_cooperative_vector : require

layout(constant_id = 0) const uint WIDTH = 8;
layout(buffer_reference) buffer Far { float16_t biases[]; };
layout(binding = 0) buffer Network { Far far; uint lane; float16_t weights[]; };
layout(binding = 1) buffer Results { float results[]; };

void main() {
  coopvecNV<float16_t, 4> given;
  coopvecNV<float16_t, WIDTH> hidden;
  coopVecLoadNV(given, weights, 256);
  given[lane] = given[1] + 1.0hf;
  coopVecMatMulAddNV(hidden, given, gl_ComponentTypeFloat16NV, weights, 0, gl_ComponentTypeFloat16NV,
      far.biases, 0, gl_ComponentTypeFloat16NV, WIDTH, 4, gl_CooperativeVectorMatrixLayoutRowMajorNV, false, 16);
  hidden = max(hidden, coopvecNV<float16_t, WIDTH>(0.5hf)) * 2.0hf;
  coopVecStoreNV(coopvecNV<float, WIDTH>(hidden), results, 0);
  coopVecReduceSumAccumulateNV(given + coopvecNV<float16_t, 4>(1, 2, 3, 4), weights, 512);
}
