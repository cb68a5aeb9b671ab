#version 460
// SPV_NV_cooperative_matrix2: layouts and views are values, and operations name functions.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK: OpMemberDecorate [[BLOCK:%[_a-z0-9]+]] 1 Offset 4
// CHECK: [[CLAMP:%[_A-Z0-9]+]] = OpSpecConstant %uint 1
// CHECK: OpTypeTensorLayoutNV %uint_2 [[CLAMP]]
// CHECK: OpTypeTensorViewNV %uint_2 %false %uint_1 %uint_0
// CHECK: OpCooperativeMatrixLoadTensorNV {{.*}} DecodeFunc
// CHECK: OpCooperativeMatrixPerElementOp
// CHECK: OpCooperativeMatrixReduce
// CHECK: OpCooperativeMatrixStoreTensorNV {{.*}} TensorView
// CHECK: OpFunctionParameter %_ptr_PhysicalStorageBuffer_{{_?}}struct
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require

layout(local_size_x = 32) in;
layout(constant_id = 0) const uint CLAMP = 1;
struct Packed { float scale; uint nibbles; };
layout(buffer_reference) buffer Block { float scale; uint nibbles; };
layout(binding = 0) buffer Source { Packed blocks[]; };
layout(binding = 1) buffer Target { uint start; float results[]; };
#define Tile coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator>

float decode(const in Block block, const in uint outer[2], const in uint inner[2]) {
  return block.scale * float(block.nibbles >> 4 * inner[1] & 15);
}
float shift(const in uint row, const in uint column, const in float value, const in float by) {
  return value + by * row;
}
float larger(const in float a, const in float b) { return max(a, b); }

void main() {
  tensorLayoutNV<2, CLAMP> shape = createTensorLayoutNV(2, CLAMP);
  shape = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(shape, 1, 8), 16, 16);
  if (start > 0) shape = sliceTensorLayoutNV(shape, start, 16, 0, 16);
  Tile tile, most;
  coopMatLoadTensorNV(tile, blocks, start, shape, decode);
  coopMatPerElementNV(tile, tile, shift, 0.5);
  coopMatReduceNV(most, tile, gl_CooperativeMatrixReduceRowNV, larger);
  coopMatStoreTensorNV(most, results, 0, shape, createTensorViewNV(2, false, 1, 0));
}
