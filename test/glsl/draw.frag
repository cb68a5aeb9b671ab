#version 460
// Both stages of a draw, and each paired with the other's original, give the same pixels.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t.v -S vert -DVERTEX; there_and_back %s %t.f; \
// RUN:   for stages in "%t.v.@ %t.f.@" "%t.v.original.spv %t.f.@" "%t.v.@ %t.f.original.spv"; do \
// RUN:   agree $stages attribute=f32:-1,-1,0,1,3,-1,0,1,-1,3,0,1 0=combined2=f32:$(seq -s, 16) | FileCheck %s; done
// RUN: spirv-dis %t.f.optimised.spv | FileCheck --check-prefix=SPIRV %s
// CHECK: 2 0 6 4.5 6 4 10 8.5
// CHECK: 10 8 14 12.5 0 0 0 0

// SPIRV-DAG: OpDecorate {{.*}} Block
// SPIRV-DAG: OpMemberDecorate {{.*}} 1 Flat
// SPIRV-DAG: OpMemberDecorate {{.*}} 2 Location 5
// SPIRV-DAG: OpTypeStruct %v2float %v2int %mat2v2float
// SPIRV-DAG: OpDemoteToHelperInvocation

#ifdef VERTEX
#define BETWEEN out
#else
#define BETWEEN in
#endif

layout(location = 1) BETWEEN Between {
  noperspective vec2 uv;
  flat ivec2 tint;
  layout(location = 5) flat mat2 turn;
} between;

#ifdef VERTEX
layout(location = 0) in vec4 corner;

void main() {
  gl_Position = corner;
  between.uv = corner.xy * 0.5 + 0.5;
  between.tint = ivec2(1, -2);
  between.turn = mat2(1, 2, 3, 4);
}
#else
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;

void hideCorner() {
  if (all(greaterThan(gl_FragCoord.xy, vec2(1)))) discard;
}

void main() {
  colour = texture(picture, between.uv) + vec4(between.tint, between.turn[between.tint.x].x, dFdx(between.uv.x));
  hideCorner();
}
#endif
