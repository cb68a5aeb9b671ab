// Arrays have a stride of 16 bytes, and the next member may follow their last element closely.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=uniform=f32:1,0,0,0,2,0,0,0,3,4,5,6,7,8,0,0,9,10,11,0 \
// RUN:   1=uniform=f32:20,0,0,0,21,22,0,0,23,24,0,0 '2=buffer=f32*8'
// RUN: . %S/Inputs/hlsl.sh; build compute %s %t.spv -O2; spirv-dis %t.spv | FileCheck %s --check-prefix=LAYOUT
// CHECK: 3 4 6 10 11 20 24 22
// LAYOUT-DAG: OpDecorate %_arr_float_uint_3 ArrayStride 16
// LAYOUT-DAG: OpMemberDecorate %__cblayout_Scene 1 Offset 36

struct Light { float power; float2 corners[2]; };
cbuffer Scene : register(b0) {
  float weights[3];
  float close;
  float2 pair;
  matrix<float, 2, 2> turn;
  float last;
};
ConstantBuffer<Light> light : register(b1);
RWStructuredBuffer<float> result : register(u2);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  result[0] = weights[zero + 2];
  result[1] = close;
  result[2] = pair.y;
  result[3] = turn[1][1];
  result[4] = last;
  result[5] = light.power;
  result[6] = light.corners[zero + 1].y;
  result[7] = light.corners[0][zero + 1];
}
