#version 460
// The array that stood for a view of the heap becomes an access chain through the heap.
// RUN: glslang -V --target-env vulkan1.3 %s -o shader.spv && rspv -r shader.spv -o shader.bc
// RUN: snapshot shader.bc --stop-after=lower-heaps
#extension GL_EXT_descriptor_heap : require

layout(descriptor_heap) buffer Result { uint count; } results[];

void main() { results[2].count = 1; }
