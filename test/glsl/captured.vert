#version 450
// The offsets of a block in a transform feedback buffer are no layout of its members.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK-DAG: OpMemberDecorate [[BLOCK:%[A-Za-z_0-9]+]] 0 Offset 32
// CHECK-DAG: OpMemberDecorate [[BLOCK]] 1 Offset 0
// CHECK-DAG: OpMemberDecorate [[BLOCK]] 2 Offset 16
// CHECK: [[AGE:%[0-9]+]] = OpAccessChain %_ptr_Output_float {{.*}} %uint_0{{$}}
// CHECK: OpStore [[AGE]] %float_2
// CHECK: OpAccessChain %_ptr_Output_v3float {{.*}} %uint_1{{$}}
// CHECK: OpAccessChain %_ptr_Output_int {{.*}} %uint_2 %uint_1{{$}}
layout(location = 0, xfb_buffer = 1) out Spark {
  layout(xfb_offset = 32) float age;
  layout(xfb_offset = 0) vec3 speed;
  layout(xfb_offset = 16) flat int cells[2];
} spark;

void main() {
  spark.age = 2;
  spark.speed = vec3(3, 4, 5);
  spark.cells[1] = gl_VertexIndex;
}
