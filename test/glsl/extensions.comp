#version 460
// Operations that LLVM knows nothing of travel as __spirv_* calls.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; spirv-dis %t.optimised.spv | FileCheck %s
// CHECK: OpString "hit %f"
// CHECK: OpRayQueryInitializeKHR
// CHECK: OpRayQueryGetIntersectionObjectToWorldKHR %mat4v3float
// CHECK: DebugPrintf
// CHECK: OpCooperativeMatrixLoadKHR
// CHECK: OpAccessChain %_ptr_Function_float
// CHECK: OpCooperativeMatrixStoreKHR
// CHECK: OpImageTexelPointer %_ptr_Image_int
// CHECK: OpImageSampleExplicitLod {{.*}} Lod|ConstOffset
// CHECK: FMin3AMD
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_ray_query : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require

layout(constant_id = 0) const int shift = 1;
layout(binding = 0) buffer Data { vec4 ray; int pick; float numbers[]; };
layout(binding = 1) uniform accelerationStructureEXT scene;
layout(binding = 2, r32i) uniform iimage2DMS samples;
layout(binding = 3) uniform sampler2D picture;

void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 255, ray.xyz, 0, ray.yzw, 10);
  while (rayQueryProceedEXT(query)) {}
  debugPrintfEXT("hit %f", rayQueryGetIntersectionObjectToWorldEXT(query, true)[3].x);

  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> tile;
  coopMatLoad(tile, numbers, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  tile[pick] += 1;
  coopMatStore(tile * 2.0, numbers, 0, 16, gl_CooperativeMatrixLayoutRowMajor);

  imageAtomicAdd(samples, ivec2(1, 2), 3, -1);
  ray = min3(textureLodOffset(picture, ray.xy, 0, ivec2(shift, shift + 1)), ray, ray.wzyx);
}
