// A shader with debug info is valid for Vulkan, runs, and needs no more of the device.
// RUN: . %S/../shaders/Inputs/hlsl.sh; FLAGS='-debug-info-kind=standalone -dwarf-version=5' \
// RUN:   everywhere %s 0=buffer=u32:3,4,0,0
// CHECK: 3 4 9 16
// RUN: . %S/../shaders/Inputs/hlsl.sh; build compute %s %t.spv -O0 -debug-info-kind=standalone
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV --implicit-check-not=Int64

// SPIRV: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// SPIRV: %[[#NAME:]] = OpString "side"
// SPIRV: %[[#SIDE:]] = OpExtInst %void %[[#]] DebugLocalVariable %[[#NAME]]
// SPIRV: DebugInlinedAt %uint_[[#@LINE+8]]
// SPIRV: DebugValue %[[#SIDE]]
RWStructuredBuffer<unsigned> numbers : register(u0);

unsigned area(unsigned side) { return side * side; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  numbers[i + 2] = area(numbers[i]);
}
