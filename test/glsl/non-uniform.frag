#version 450
// Only the array whose index was non-uniform needs the feature for that.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK: OpDecorate [[CHAIN:%[0-9]+]] NonUniform
// CHECK-NEXT: OpDecorate {{%[0-9]+}} NonUniform
// CHECK-NOT: NonUniform
// CHECK: [[CHAIN]] = OpAccessChain %_ptr_UniformConstant
#extension GL_EXT_nonuniform_qualifier : require

layout(location = 0) flat in uint material;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D pictures[];
layout(binding = 1) readonly buffer Tint { vec4 tint; } tints[];
layout(push_constant) uniform Push { uint frame; };

void main() { colour = texture(pictures[nonuniformEXT(material)], vec2(0)) * tints[frame].tint; }
