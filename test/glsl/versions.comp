#version 450
// Each version comes back as itself, and one before 1.3 with its `BufferBlock`.
// RUN: . %S/Inputs/glsl.sh; for ENV in vulkan1.0 vulkan1.1 vulkan1.1spv1.4 vulkan1.2; do there_and_back %s %t.$ENV; done
// RUN: . %S/Inputs/glsl.sh; for v in 1 2; do ENV=vulkan1.1 there_and_back %s %t.$v --target-env spirv1.$v; done
// RUN: . %S/Inputs/glsl.sh; agree %t.vulkan1.0.@ 0=buffer=u32:5,0 | FileCheck %s
// CHECK: 5 15

// A triple for another Vulkan overrules the version that the module had.
// RUN: rspv --mtriple=spirv-unknown-vulkan1.3-compute %t.vulkan1.1spv1.4.ll -o - | spirv-dis | FileCheck --check-prefix=NEWER %s
// NEWER: Version: 1.6
layout(binding = 0) buffer Data { uint given; uint results[]; };

void main() { results[0] = 3 * given; }
