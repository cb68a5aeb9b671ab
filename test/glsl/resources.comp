#version 460
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t
// RUN: . %S/Inputs/glsl.sh; agree %t.@ 0=buffer=i32:1+i32*7 0=buffer=i32:40+i32*7 1=combined2=i32:-1,-2,-3,-4,5,6,7,8 \
// RUN:   2=texture1=f32:1,2,3,4 2=texture1=f32:5,6,7,8 3=sampler 4=rwtexture2=i32:1,2,3,4,5,6,7,8 | FileCheck %s
// RUN: spirv-dis %t.optimised.spv | FileCheck --check-prefix=SPIRV %s
// CHECK: 1 0 0 0 4 4 4 4
// CHECK: 39 0 0 0 10 12 14 16
// CHECK: 1 2 3 4 -1 -2 -3 -4
// SPIRV-DAG: OpDecorate {{.*}} Coherent
// SPIRV-DAG: OpDecorate {{.*}} Restrict
// SPIRV-DAG: OpDecorate {{.*}} NonUniform
#extension GL_EXT_nonuniform_qualifier : require

layout(binding = 0) coherent buffer Slot { int pick; ivec4 result; } slots[2];
layout(binding = 1) uniform isampler2D signedTexels;
layout(binding = 2) uniform texture2D textures[2];
layout(binding = 3) uniform sampler nearest;
layout(binding = 4, rgba32i) restrict uniform iimage2D canvas;

vec4 centre(texture2D source) { return textureLod(sampler2D(source, nearest), vec2(0.5), 0); }

void main() {
  int pick = slots[0].pick;
  slots[0].result = texelFetch(signedTexels, ivec2(0), 0) + textureLod(signedTexels, vec2(0.9), 0);
  slots[nonuniformEXT(pick)].result = ivec4(centre(textures[pick])) + imageLoad(canvas, ivec2(pick, 0));
  atomicMin(slots[pick].pick, 39);
  imageStore(canvas, ivec2(imageSize(canvas).x - 1, 0), -imageLoad(canvas, ivec2(0)));
}
