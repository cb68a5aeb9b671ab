// A library keeps its exported functions. Its handles resolve to their bindings, so the constructor
// that stored them goes.
// RUN: . %S/Inputs/hlsl.sh; for triple in spirv-unknown-vulkan1.3-library dxil-pc-shadermodel6.6-library; do \
// RUN:   for level in -disable-llvm-passes -O0 -O2; do compile $triple %s %t.bc $level; rspv %t.bc -o %t.spv; \
// RUN:     rspv --round-trip %t.bc; spirv-val %t.spv; spirv-dis %t.spv | FileCheck %s --implicit-check-not=GLOBAL --implicit-check-not=OpEntryPoint; \
// RUN:   done; done
// CHECK-DAG: OpDecorate %weights Binding 3
// CHECK-DAG: OpDecorate %Settings Binding 4
// CHECK-DAG: LinkageAttributes "_Z5weighj" Export
// CHECK-DAG: LinkageAttributes "_Z4swapR4Pair" Export

struct Pair { float first; int second; };
StructuredBuffer<float> weights : register(t3);
cbuffer Settings : register(b4) { float scale; };

static float scaled(float x) { return x * scale; }
export float weigh(uint i) { return scaled(weights[i]); }
export void swap(inout Pair pair) {
  float first = pair.first;
  pair.first = pair.second;
  pair.second = first;
}
