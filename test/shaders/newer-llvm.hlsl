// Clang 23's text and debug info use forms that LLVM 22 lacks. Both give the same results.
// RUN: . %S/Inputs/hlsl.sh; for form in -emit-llvm -emit-llvm-bc; do for level in -disable-llvm-passes -O2; do \
// RUN:   build compute %s %t.spv $form $level -debug-info-kind=standalone -dwarf-version=5; \
// RUN:   run-shader %t.spv 0=buffer=f32:2,0,0 | FileCheck %s; done; done
// CHECK: 0.2 -inf 3

RWStructuredBuffer<float> values : register(u0);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  values[0] *= 0.1f;
  values[1] = __builtin_bit_cast(float, 0xff800000u);
  values[2] = (int)zero + 3;
}
