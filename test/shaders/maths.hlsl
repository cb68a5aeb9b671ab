// Intrinsics that are more than one instruction in Vulkan.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=buffer=i64:1099511627776,-2,0 1=buffer=f32:-2.5,0.25 '2=buffer=i32*11'
// CHECK:      1099511627776 -2 0
// CHECK-NEXT: -2.5 0.25
// CHECK-NEXT: 40 1 -1 -1 25 -1 0 1 11 49408 26

StructuredBuffer<long> wide : register(t0);
StructuredBuffer<float> real : register(t1);
RWStructuredBuffer<int> result : register(u2);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  result[0] = __builtin_hlsl_elementwise_firstbitlow(wide[0]);
  result[1] = __builtin_hlsl_elementwise_firstbitlow(wide[1]);
  result[2] = __builtin_hlsl_elementwise_firstbithigh(wide[2]);
  result[3] = __builtin_hlsl_elementwise_sign(real[0]);
  result[4] = __builtin_hlsl_elementwise_saturate(real[1]) * 100;
  result[5] = __builtin_hlsl_dot4add_i8packed(0xff02u + zero, 0x0703u, 0);
  result[6] = __builtin_hlsl_all(float2(real[0], zero));
  result[7] = __builtin_hlsl_any(float2(real[0], zero));
  result[8] = __builtin_hlsl_dot(int2(1, 2) + (int)zero, int2(3, 4));
  result[9] = __builtin_hlsl_elementwise_f32tof16(real[0]);
  result[10] = __builtin_hlsl_mad((int)zero + 4, 5, 6);
}
