; SPIR 1.2 passes samplers as integers, and leaves an image's access out of mangled names.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
target triple = "spir"

; CHECK-DAG: [[SAMPLER:%.*]] = OpTypeSampler
; CHECK-DAG: OpTypeImage {{.*}} WriteOnly
; CHECK-DAG: [[LINEAR:%.*]] = OpConstantSampler [[SAMPLER]] Repeat 1 Linear
@linear = internal addrspace(2) constant i32 39

; CHECK: OpFunctionCall %void %copy %from %to [[LINEAR]]
define spir_kernel void @k(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %bits = load i32, ptr addrspace(2) @linear
  call spir_func void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to, i32 %bits)
  ret void
}

; CHECK: %sampler = OpFunctionParameter [[SAMPLER]]
; CHECK: OpSampledImage %{{.*}} %sampler
define spir_func void @copy(ptr addrspace(1) %source, ptr addrspace(1) %target, i32 %sampler) {
  %spill = alloca i32
  store i32 %sampler, ptr %spill
  %again = load i32, ptr %spill
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(ptr addrspace(1) %source, i32 %again, <2 x float> zeroinitializer)
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1) %target, <2 x i32> zeroinitializer, <4 x float> %texel)
  ret void
}

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(ptr addrspace(1), i32, <2 x float>)
declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1), <2 x i32>, <4 x float>)
