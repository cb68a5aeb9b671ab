#version 450
// Matrix algebra, remainders and functions with several callers come back no longer than they were.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; spirv-dis %t.plain.spv | FileCheck %s
// RUN: test $(wc -c < %t.plain.spv) -le $((3 * $(wc -c < %t.original.spv) / 2))
// RUN: FileCheck --check-prefix=IR --input-file %t.ll %s
// CHECK-COUNT-3: OpFunctionCall
// CHECK: MatrixInverse
// CHECK: OpMatrixTimesMatrix
// CHECK: OpFMod
// IR: define weak spir_func [3 x <3 x float>] @__spirv_glsl_MatrixInverse.a3v3f32(

// Under other names the default definitions are ordinary functions, and compute the same.
// RUN: . %S/Inputs/glsl.sh; sed 's/@__spirv_/@default_/; s/define weak/define internal/' %t.ll > %t.inlined.ll; forward %t.inlined.ll %t.spv
// RUN: for module in %t.spv %t.original.spv; do run-shader $module 0=buffer=f32:2,0,0,0,0,4,0,0,1,0,1,0,1,2,3,0 | FileCheck --check-prefix=VALUES %s; done
// VALUES: 2 0 0 0 0 4 0 0 1 0 1 0 {{[-0-9. ]+$}}
// RUN: diff <(run-shader %t.spv 0=buffer=f32:2,0,0,0,0,4,0,0,1,0,1,0,1,2,3,0) <(run-shader %t.original.spv 0=buffer=f32:2,0,0,0,0,4,0,0,1,0,1,0,1,2,3,0)
layout(binding = 0) buffer Data { layout(row_major) mat3 m; vec3 v; };

void turn(inout vec3 point, float by) {
  mat3 normal = transpose(inverse(m)) * (m * by);
  point = mod(point * normal + outerProduct(point, point) * point * determinant(m), 64);
}

void main() {
  vec3 point = v;
  turn(point, 1);
  turn(point, -2);
  turn(point, 0.5);
  v = point;
}
