// Typed buffers and textures, as whole texels and lane by lane.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=texture2=f32:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 1=sampler \
// RUN:   2=texels=i32:-1,-2,-3,-4 3=rwtexels=i32:1,2,3,4,5,6,7,8 '4=rwtexture2=f32*16'
// CHECK:      1 -3 3 4 2 2 1 2
// CHECK-NEXT: 5 6 7 8 10 14 6 2 13 14 15 16 9 10 11 12

Texture2D<float4> picture : register(t0);
SamplerState nearest : register(s1);
Buffer<int4> numbers : register(t2);
RWBuffer<int4> result : register(u3);
RWTexture2D<float4> canvas : register(u4);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  result[0].y = numbers[0][zero + 2];
  uint width, height, levels, length;
  picture.GetDimensions(0, width, height, levels);
  result.GetDimensions(length);
  result[1] = int4(width, height, levels, length);
  canvas[uint2(0, 0)] = picture.SampleLevel(nearest, float2(0.25, 0.25), 0, int2(1, 0));
  canvas[uint2(1, 0)] = picture.GatherGreen(nearest, float2(0.5, 0.5));
  canvas[uint2(0, 1)] = picture.Load(int3(1, 0, 0), int2(0, 1));
  canvas[uint2(1, 1)] = picture[uint2(zero, 1)];
}
