#version 460
// The shape of a cooperative matrix stays open to specialisation, and a constant may hold one.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; spirv-dis %t.optimised.spv | FileCheck %s
// CHECK: OpDecorate [[ROWS:%.*]] SpecId 7
// CHECK: [[ROWS]] = OpSpecConstant %uint 16
// CHECK: [[TILE:%.*]] = OpTypeCooperativeMatrixKHR %float %uint_3 [[ROWS]] %uint_8 %uint_2
// CHECK: OpConstantComposite [[TILE]] %float_3
// CHECK: OpCooperativeMatrixLoadKHR [[TILE]]
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require

layout(constant_id = 7) const uint rows = 16;
layout(binding = 0) buffer Data { float numbers[]; };

#define Tile coopmat<float, gl_ScopeSubgroup, rows, 8, gl_MatrixUseAccumulator>
struct Sum { Tile tile; int count; };

void main() {
  Sum sum = Sum(Tile(3), 0);
  for (; sum.count < numbers[0]; sum.count++) {
    Tile next;
    coopMatLoad(next, numbers, sum.count * 128, 8, gl_CooperativeMatrixLayoutRowMajor);
    sum.tile += next;
  }
  coopMatStore(sum.tile, numbers, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
