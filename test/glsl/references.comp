#version 460
// Buffer references need no `Int64`: as parameters, indexed, compared, and with narrow contents.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// RUN: . %S/Inputs/glsl.sh; ENV=vulkan1.1; there_and_back %s %t
// CHECK-DAG: OpMemberDecorate {{.*}} 0 Coherent
// CHECK-DAG: OpDecorate [[STEP:%[_a-zA-Z0-9]+]] ArrayStride 24
// CHECK-DAG: OpTypeStruct %_ptr_PhysicalStorageBuffer_uint %_ptr_PhysicalStorageBuffer_uint %uint
// CHECK: OpPtrAccessChain
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_16bit_storage : require

struct Vertex { vec2 place, speed; float16_t weights[3]; };
layout(buffer_reference) buffer Mesh { coherent uint ready; Vertex vertices[]; };
layout(push_constant) uniform Push { Mesh first, second; uint count; };

float weight(const in Mesh mesh, uint index) { return float(mesh.vertices[index].weights[index % 3]); }

void main() {
  Mesh mesh = uvec2(first) == uvec2(0) ? second : first;
  while (mesh.ready == 0) {}
  for (uint i = 0; i < count; i++) mesh.vertices[i].speed *= weight(first, i) + weight(second, i + 1);
}
