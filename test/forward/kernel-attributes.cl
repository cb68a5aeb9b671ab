// RUN: clang --target=spir64 -cl-std=CL2.0 -O1 -cl-kernel-arg-info -c -emit-llvm %s -o %t.bc
// RUN: rspv %t.bc -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK-DAG: OpExecutionMode %sized LocalSize 4 2 1
// CHECK-DAG: OpExecutionMode %sized VecTypeHint 262149
// CHECK-DAG: OpExecutionMode %unfused ContractionOff
// CHECK-NOT: OpExecutionMode
// CHECK: OpSource OpenCL_C 200000
// CHECK-DAG: OpDecorate %changing Volatile
// CHECK-DAG: OpDecorate %only FuncParamAttr NoAlias
// CHECK: OpLoopMerge %{{.*}} DontUnroll

__attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(float4)))
kernel void sized(global float *restrict only, volatile global int *changing) {
#pragma nounroll
    for (int i = 0; i < *changing; i++)
        only[i] = only[i] * 3.0f + 1.0f;
}

kernel void unfused(global float *p) {
#pragma OPENCL FP_CONTRACT OFF
    p[0] = p[1] * p[2] + p[3];
}
