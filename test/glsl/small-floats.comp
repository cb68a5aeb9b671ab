#version 460
// Floats of 8 bits and `bfloat16` are loaded, converted and stored as themselves.
// LLVM holds the first kind in `i8`, so this shader is one that computes with bytes anyway.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK-DAG: [[BYTE:%[^ ]+]] = OpTypeFloat 8 Float8E4M3EXT
// CHECK-DAG: [[BRAIN:%[^ ]+]] = OpTypeFloat 16 BFloat16KHR
// CHECK-DAG: OpFConvert [[BYTE]]
// CHECK-DAG: OpFConvert [[BRAIN]]
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(binding = 0) buffer Data { float wide; bfloat16_t brain; floate4m3_t bytes[2]; };

void main() {
  bytes[1] = floate4m3_t(wide * float(brain));
  brain = bfloat16_t(float(bytes[0]) + float(int8_t(wide) + int8_t(1)));
}
