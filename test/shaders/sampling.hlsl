// Every way to sample. An offset of zero is left out.
// RUN: . %S/Inputs/hlsl.sh; for level in -O0 -O2; do build pixel %s %t.spv $level; spirv-dis %t.spv | FileCheck %s; done
// CHECK: OpExecutionMode %main OriginUpperLeft
// CHECK-DAG: OpDecorate %colour DescriptorSet 2
// CHECK-DAG: OpDecorate %colour Binding 1
// CHECK: OpImageSampleImplicitLod %v4float %{{[^ ]+}} %{{[^ ]+$}}
// CHECK: OpImageSampleImplicitLod {{.*}} Bias|ConstOffset|MinLod
// CHECK: OpImageSampleExplicitLod {{.*}} Grad|MinLod
// CHECK: OpImageSampleDrefImplicitLod %float
// CHECK: OpImageSampleDrefExplicitLod %float {{.*}} Lod %float_0
// CHECK: OpImageDrefGather %v4float {{.*}} Offset
// CHECK: OpImageQueryLod %v2float

Texture2D<float4> colour : register(t1, space2);
Texture2D<float> depth;
SamplerState plain;
SamplerComparisonState compared;

float4 main(float2 uv : UV, int2 step : STEP) : SV_Target {
  float4 sum = colour.Sample(plain, uv);
  sum += colour.SampleBias(plain, uv, 1, int2(1, 0), 2);
  sum += colour.SampleGrad(plain, uv, uv, uv, int2(0, 0), 3);
  sum += depth.SampleCmp(compared, uv, 0.5);
  sum += depth.SampleCmpLevelZero(compared, uv, 0.5);
  sum += depth.GatherCmp(compared, uv, 0.5, step);
  return sum + colour.CalculateLevelOfDetail(plain, uv);
}
