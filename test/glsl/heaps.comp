#version 460
// SPV_EXT_descriptor_heap: each view of a heap keeps its offset, its stride and its kind of access.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s --implicit-check-not=Binding
// CHECK-DAG: BuiltIn ResourceHeapEXT
// CHECK-DAG: BuiltIn SamplerHeapEXT
// CHECK-DAG: ArrayStrideIdEXT %uint_64
// CHECK-DAG: OpConstantSizeOfEXT
// CHECK-DAG: OpTypeBufferEXT Uniform
// CHECK: OpBufferPointerEXT %_ptr_Uniform
// CHECK: OpImageSampleExplicitLod
// CHECK: OpArrayLength
// CHECK: OpUntypedImageTexelPointerEXT
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require

layout(descriptor_heap) uniform texture2D pictures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap, descriptor_stride = 64, r32ui) uniform uimage2D counters[];
layout(descriptor_heap) uniform Camera { mat4 view; } cameras[];
layout(descriptor_heap) coherent buffer Results { uint count; vec4 colours[]; } results[];
layout(push_constant) uniform Push { uint slot; };

void main() {
  uint own = gl_LocalInvocationIndex;
  results[1].colours[own] = cameras[slot].view * textureLod(sampler2D(pictures[own], samplers[3]), vec2(0.5), 0);
  atomicAdd(results[slot].count, results[2].colours.length());
  imageAtomicAdd(counters[slot], ivec2(0), 1u);
}
