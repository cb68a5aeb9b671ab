#version 460
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t
// RUN: FileCheck --check-prefix=IR --input-file %t.ll %s
// RUN: spirv-dis %t.optimised.spv | FileCheck %s
// IR: getelementptr <{ <3 x float>, target("spirv.Padding", 4), ptr addrspace(5349), i32 }>, ptr addrspace(5349)
// CHECK: OpMemoryModel PhysicalStorageBuffer64 Vulkan
// CHECK: OpLoad {{.*}} MakePointerVisible|NonPrivatePointer
// CHECK: [[SUM:%[0-9]+]] = OpIAdd %ulong {{.*}} %ulong_24
// CHECK: [[COUNT:%[0-9]+]] = OpConvertUToPtr %_ptr_PhysicalStorageBuffer_uint [[SUM]]
// CHECK: OpAtomicIAdd %uint [[COUNT]]
// CHECK: OpLoad %_ptr_PhysicalStorageBuffer_uint {{.*}} Aligned 8
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { vec3 place; Node next; uint visits; };
layout(binding = 0) devicecoherent buffer List { Node head; };

void main() {
  for (Node node = head; uint64_t(node) != 0; node = node.next) {
    atomicAdd(node.visits, 1);
    node.place.z = 0;
  }
}
