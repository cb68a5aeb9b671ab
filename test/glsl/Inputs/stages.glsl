#version 460

#ifdef GEOM
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in V { vec2 a; } v[];
layout(location = 0) out vec2 o;
void main() {
  for (int i = 0; i < 3; i++) {
    gl_Position = gl_in[i].gl_Position;
    o = v[i].a;
    EmitVertex();
  }
  EndPrimitive();
}
#endif

#ifdef TESC
layout(vertices = 3) out;
layout(location = 0) in vec3 a[];
layout(location = 0) out vec3 b[];
layout(location = 1) patch out vec4 p;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  b[gl_InvocationID] = a[gl_InvocationID];
  barrier();
  p = b[0].xyzx;
  gl_TessLevelInner[0] = 1;
  gl_TessLevelOuter[gl_InvocationID] = 2;
}
#endif

#ifdef MESH
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 2) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) perprimitiveEXT out vec4 c[];
struct P { uint a; };
taskPayloadSharedEXT P p;
void main() {
  SetMeshOutputsEXT(3, 1);
  gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = vec4(p.a);
  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
  c[0] = vec4(1);
  gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = false;
}
#endif

#ifdef TASK
#extension GL_EXT_mesh_shader : require
struct P { uint a; };
taskPayloadSharedEXT P p;
void main() {
  p.a = 1;
  EmitMeshTasksEXT(1, 1, 1);
}
#endif

#ifdef RGEN
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT as;
struct P { vec4 a; int b; };
layout(location = 0) rayPayloadEXT P p;
layout(binding = 1, rgba8) uniform image2D im;
layout(shaderRecordEXT) buffer R { vec4 r; };
void main() {
  traceRayEXT(as, 0, 255, 0, 0, 0, vec3(gl_LaunchIDEXT), 0., r.xyz, 10., 0);
  imageStore(im, ivec2(gl_LaunchIDEXT), p.a);
}
#endif

#ifdef RAHIT
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 p;
hitAttributeEXT vec2 h;
void main() {
  p.xyz = gl_ObjectToWorldEXT*h.xyxy;
  if(h.x>0) ignoreIntersectionEXT;
}
#endif
