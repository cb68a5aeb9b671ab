// Registers of different kinds with one number are refused, until shifts move them apart.
// RUN: . %S/Inputs/hlsl.sh; for triple in spirv-unknown-vulkan1.3-compute dxil-pc-shadermodel6.6-compute; do \
// RUN:   compile $triple %s %t.bc -O2; not rspv %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=CLASH; \
// RUN:   not rspv -fvk-t-shift 1 all -fvk-b-shift 1 0 %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=STILL; \
// RUN:   rspv -fvk-t-shift 4 all -fvk-b-shift 7 0 -fvk-u-shift 9 1 %t.bc -o %t.spv; \
// RUN:   run-shader %t.spv 0=buffer=i32:0 4=buffer=i32:5 1.4=buffer=i32:2 7=uniform=i32:3,0,0,0 | FileCheck %s; done
// CLASH: register) both have binding 0 of set 0{{.*}}-shift 100 all
// STILL-DAG: `amounts` (a `t` register)
// STILL-DAG: `Rates` (a `b` register)
// STILL-DAG: binding 1 of set 0
// CHECK: {{^}}17{{$}}

// RUN: not rspv -fvk-s-shift 1 every %t.bc 2>&1 | FileCheck %s --check-prefix=USAGE
// USAGE: a space's number or `all`

RWStructuredBuffer<int> total : register(u0);
StructuredBuffer<int> amounts : register(t0);
StructuredBuffer<int> fees : register(t0, space1);
cbuffer Rates : register(b0) { int rate; };

[numthreads(1, 1, 1)]
void main() { total[0] = amounts[0] * rate + fees[0]; }
