// A triangle covers the target with a mirrored texture. The pixel shader tints it by a flat input,
// adds the pixel's row to alpha, and discards one corner.
// RUN: . %S/Inputs/hlsl.sh; for level in -disable-llvm-passes -O0 -O2; do \
// RUN:   build vertex %s %t.vert.spv $level -DVERTEX; build pixel %s %t.frag.spv $level; \
// RUN:   run-shader %t.vert.spv %t.frag.spv attribute=f32:-1,-1,0,1,3,-1,0,1,-1,3,0,1 1=sampler \
// RUN:     0=texture2=f32:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 | FileCheck --match-full-lines %s; done
// CHECK:      10 12 14 16.5 2 4 6 8.5
// CHECK-NEXT: 26 28 30 33.5 0 0 0 0

struct Between {
  float4 position : SV_Position;
  float2 uv : UV;
  int tint : TINT;
};

#ifdef VERTEX
Between main(float4 corner : POSITION, uint id : SV_VertexID) {
  Between result;
  result.position = corner;
  result.uv = corner.xy * float2(-0.5, 0.5) + 0.5;
  result.tint = id + 2;
  return result;
}
#else
Texture2D<float4> picture : register(t0);
SamplerState nearest : register(s1);

float4 main(Between input) : SV_Target {
  float4 colour = picture.Sample(nearest, input.uv) * input.tint;
  __builtin_hlsl_elementwise_clip(2.5 - input.position.x - input.position.y);
  colour.a += input.position.y;
  return colour;
}
#endif
