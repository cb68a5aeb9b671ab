// Control-flow hints reach the merge instructions, and precise arithmetic is not fused.
// RUN: . %S/Inputs/hlsl.sh; build compute %s %t.spv -O0; spirv-dis %t.spv | FileCheck %s --implicit-check-not=NoContraction
// RUN: . %S/Inputs/hlsl.sh; compile spirv-unknown-vulkan1.3-compute %s %t.ll -emit-llvm
// RUN: sed 's/reassoc//' %t.ll | rspv - -S -o - | FileCheck %s --check-prefix=PRECISE
// CHECK: OpSelectionMerge {{.*}} DontFlatten
// CHECK: OpSelectionMerge {{.*}} Flatten
// PRECISE: NoContraction

RWStructuredBuffer<float> values : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  [branch] if (i == 1) values[0] = values[1] * values[2] + 1;
  [flatten] if (i == 2) values[3] = 0;
}
