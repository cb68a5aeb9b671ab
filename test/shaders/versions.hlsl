// The triple's Vulkan sets the version. A struct is copied whole where OpCopyLogical exists.
// RUN: . %S/Inputs/hlsl.sh; for vulkan in 1.2 1.3; do compile spirv-unknown-vulkan$vulkan-compute %s %t.$vulkan.bc; done
// RUN: rspv %t.1.3.bc -S -o - | FileCheck %s --check-prefixes=V13,WHOLE
// RUN: rspv %t.1.2.bc -S -o - | FileCheck %s --check-prefixes=V12,WHOLE
// RUN: rspv -mtriple=spirv-unknown-vulkan1.0-compute %t.1.3.bc -o %t.spv; spirv-val --target-env vulkan1.0 %t.spv
// RUN: rspv -mtriple=spirv-unknown-vulkan1.1-compute %t.1.3.bc -o %t.spv; spirv-val --target-env vulkan1.1 %t.spv
// RUN: run-shader %t.spv 0=buffer=i32:1,2,3,4,0,0,0,0 | FileCheck %s
// V13: Version: 1.6
// V12: Version: 1.5
// WHOLE: OpCopyLogical
// CHECK: 1 2 3 4 1 2 9 4

struct Row { int index; int cells[3]; };
RWStructuredBuffer<Row> rows : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Row row = rows[0];
  row.cells[row.index] = 9;
  rows[1] = row;
}
