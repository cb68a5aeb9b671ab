// What Vulkan forbids is refused, with its place.
// RUN: . %S/Inputs/hlsl.sh; compile spirv-unknown-vulkan1.3-compute %s %t.bc -DOFFSET -debug-info-kind=line-tables-only
// RUN: not rspv %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=OFFSET
// RUN: . %S/Inputs/hlsl.sh; compile spirv-unknown-vulkan1.3-compute %s %t.bc -DDERIVATIVE
// RUN: not rspv %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=DERIVATIVE
// RUN: . %S/Inputs/hlsl.sh; compile spirv-unknown-vulkan1.3-compute %s %t.bc -DDISCARD -debug-info-kind=line-tables-only
// RUN: not rspv %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=DISCARD

Texture2D<float4> picture;
SamplerState nearest;
RWBuffer<float4> result;

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
#if defined(OFFSET)
  // OFFSET: a texel offset must be a constant
  // OFFSET: in @main, {{.*}}refused.hlsl:
  result[0] = picture.SampleLevel(nearest, float2(0, 0), 0, int2(i, 0));
#elif defined(DERIVATIVE)
  // DERIVATIVE: need a pixel shader or a group that is made of quads
  result[0] = picture.Sample(nearest, float2(0, 0));
#else
  // DISCARD: Only a pixel shader can discard
  // DISCARD: in @main, {{.*}}refused.hlsl:[[@LINE+1]]:3
  __builtin_hlsl_elementwise_clip(result[0].x);
#endif
}
