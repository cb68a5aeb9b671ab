#version 460
// The LLVM IR is the whole program: changing a constant there changes the result.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ 0=buffer=i32:1,2,3,4 | FileCheck --check-prefix=BEFORE %s
// RUN: FileCheck --check-prefix=IR --input-file %t.ll %s
// RUN: . %S/Inputs/glsl.sh; sed 's/, 1000$/, 7/' %t.ll | opt -O2 -o %t.edited.bc; forward %t.edited.bc %t.edited.spv
// RUN: run-shader %t.edited.spv 0=buffer=i32:1,2,3,4 | FileCheck --check-prefix=AFTER %s
// BEFORE: 1004 2004 3004 4004
// AFTER: 11 18 25 32

// IR: target triple = "spirv-unknown-vulkan1.3-compute"
// IR: define void @main()
// IR: call i32 @llvm.spv.thread.id.i32(i32 0)
// IR: call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding
// IR: call ptr addrspace(11) @llvm.spv.resource.getpointer
// IR: call i32 @llvm.spv.resource.getdimensions.x
// IR: "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute"

layout(local_size_x = 4) in;
layout(binding = 0) buffer Numbers { int numbers[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  numbers[i] = numbers[i] * 1000 + numbers.length();
}
