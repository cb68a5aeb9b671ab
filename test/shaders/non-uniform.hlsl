// Each lane reads its own buffer. That the shader needs a capability for this does not make it one
// that states all its needs, so its registers are still shifted.
// RUN: . %S/Inputs/hlsl.sh; for level in -O0 -O2; do build compute %s %t.spv $level; \
// RUN:   run-shader %t.spv '0=buffer=i32*4' 1=buffer=i32:10 1=buffer=i32:20 | FileCheck %s; done
// RUN: rspv -fvk-t-shift 5 all -S %t.spv.bc -o - | FileCheck %s --check-prefix=CODE
// CHECK: 10 20 10 20
// CODE-DAG: Binding 6
// CODE-DAG: OpDecorate {{.*}} NonUniform

__attribute__((clang_builtin_alias(__builtin_hlsl_resource_nonuniformindex)))
uint NonUniformResourceIndex(uint);

RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> sources[2] : register(t1);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  results[lane] = sources[NonUniformResourceIndex(lane % 2)][0];
}
