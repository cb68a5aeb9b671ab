// The command lines of real clients of llvm-spirv give what each client needs.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -g -c -emit-llvm %s -o in.bc

// clang's HIP driver, and the same for AMD's targets.
// RUN: llvm-spirv --spirv-max-version=1.1 --spirv-ext=+all in.bc -o hip.spv
// RUN: spirv-val --target-env spv1.1 hip.spv
// RUN: llvm-spirv --spirv-max-version=1.6 --spirv-ext=+all --spirv-allow-unknown-intrinsics \
// RUN:   --spirv-lower-const-expr --spirv-preserve-auxdata \
// RUN:   --spirv-debug-info-version=nonsemantic-shader-200 in.bc -o amd.spv
// RUN: rspv -to-text amd.spv -o - | FileCheck %s --check-prefix=AMD
// RUN: rspv -r --spirv-preserve-auxdata amd.spv -o - | opt -passes=verify -disable-output
// AMD-DAG: "NonSemantic.AuxData"
// AMD-DAG: "NonSemantic.Shader.DebugInfo.200"

// chipStar.
// RUN: llvm-spirv --spirv-max-version=1.2 \
// RUN:   --spirv-ext=-all,+SPV_INTEL_function_pointers,+SPV_INTEL_subgroups in.bc -o chipstar.spv
// RUN: spirv-val --target-env spv1.2 chipstar.spv

// DPC++.
// RUN: llvm-spirv -o dpcpp.spv -spirv-debug-info-version=nonsemantic-shader-200 \
// RUN:   -spirv-allow-unknown-intrinsics=llvm.genx. \
// RUN:   -spirv-ext=-all,+SPV_EXT_shader_atomic_float_add,+SPV_KHR_non_semantic_info in.bc

// AdaptiveCpp, which also uses an extension's former name.
// RUN: llvm-spirv -o=acpp.spv -spirv-max-version=1.3 \
// RUN:   -spirv-ext=+SPV_EXT_relaxed_printf_string_address_space,+SPV_INTEL_long_constant_composite in.bc
// RUN: spirv-val --target-env spv1.3 acpp.spv

// Julia and numba-dpex.
// RUN: llvm-spirv -o julia.spv in.bc --spirv-debug-info-version=ocl-100 \
// RUN:   --spirv-ext=+SPV_EXT_shader_atomic_float_add --spirv-ext=+SPV_KHR_expect_assume
// RUN: spirv-val julia.spv && spirv-dis julia.spv | grep OpenCL.DebugInfo.100

// RUN: for client in chipstar dpcpp acpp julia; do \
// RUN:   run-kernel $client.spv k --items=2 f32:1,2 | grep -x '3 5'; done

// PoCL.
// RUN: (llvm-spirv --version; llvm-spirv --spec-const-info chipstar.spv; \
// RUN:  llvm-spirv --spirv-target-env=CL2.0 --spirv-ext=-all,+SPV_KHR_linkonce_odr -r -o pocl.bc chipstar.spv; \
// RUN:  llvm-dis pocl.bc -o -) | FileCheck %s --check-prefix=POCL
// POCL: LLVM version {{[0-9]+}}.
// POCL: Number of scalar specialization constants in the module = 0
// POCL: define {{.*}}spir_kernel void @k({{.*}} !kernel_arg_addr_space
// POCL: call {{.*}} @_Z13get_global_idj(i32 0)

kernel void k(global float *x) {
  size_t i = get_global_id(0);
  x[i] = 2 * x[i] + 1;
}
