// Vulkan has no boolean inputs or outputs, so they travel as integers.
// RUN: . %S/Inputs/hlsl.sh; for level in -O0 -O2; do build vertex %s %t.spv $level; \
// RUN:   spirv-dis %t.spv | FileCheck %s; done
// CHECK-DAG: %SIDES0 = OpVariable %_ptr_Input_v2uint Input
// CHECK-DAG: %FLIPPED0 = OpVariable %_ptr_Output_uint Output
// CHECK: OpINotEqual %v2bool

struct Vertex { float4 place : SV_Position; bool flipped : FLIPPED; };

Vertex main(bool2 sides : SIDES) {
  Vertex vertex = {(float4)sides.x, !sides.y};
  return vertex;
}
