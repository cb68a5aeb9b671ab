#version 450
// `precise` and `mediump` stay on the operations that had them, and on no others.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; both %t %s
// CHECK-DAG: OpDecorate [[DOT:%[0-9]+]] NoContraction
// CHECK-DAG: OpDecorate [[QUOTIENT:%[0-9]+]] NoContraction
// CHECK-DAG: OpDecorate [[PRODUCT:%[0-9]+]] NoContraction
// CHECK-NOT: NoContraction
// CHECK: OpDecorate {{%[0-9]+}} RelaxedPrecision
// CHECK-NEXT: OpDecorate [[ROOT:%[0-9]+]] RelaxedPrecision
// CHECK: OpTypeVoid
// CHECK: [[DOT]] = OpDot
// CHECK: [[QUOTIENT]] = OpFDiv
// CHECK: [[PRODUCT]] = OpMatrixTimesVector
// CHECK: OpDot
// CHECK: [[ROOT]] = OpExtInst {{.*}} Sqrt
layout(binding = 0) buffer Data { vec4 a, b; mat4 m; vec4 moved; float loose; mediump float rough; };

void main() {
  precise float exact = dot(a, b) / a.x;
  precise vec4 product = m * vec4(exact);
  moved = product;
  loose = dot(a, a);
  rough = sqrt(rough);
}
