// Blocks are enqueued without function pointers, and local sizes are numbers.
// RUN: for level in -O0 -O2; do clang --target=spir64 -cl-std=CL2.0 -w -c -emit-llvm $level %s -o %t.bc && rspv %t.bc -o %t.spv && spirv-val %t.spv \
// RUN:   && spirv-dis %t.spv | FileCheck %s --implicit-check-not=FunctionPointer \
// RUN:   && rspv -r %t.spv -o %t.back.bc && opt -S %t.back.bc | FileCheck %s --check-prefix=BACK \
// RUN:   && rspv %t.back.bc -o %t.again.spv && spirv-val %t.again.spv \
// RUN:   && rspv -r --spirv-target-env=SPV-IR %t.spv -o %t.back.bc && opt -S %t.back.bc | FileCheck %s --check-prefix=FRIENDLY \
// RUN:   && rspv %t.back.bc -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s \
// RUN:   && rspv %t.bc --spirv-ext=+all -o %t.spv && spirv-val %t.spv || exit 1; done

void parent(global int *out, uint bytes) {
  queue_t queue = get_default_queue();
  const size_t sizes[2] = {4, 8};
  // CHECK: OpBuildNDRange
  // BACK: @_Z10ndrange_2DPKmS0_S0_(ptr sret
  ndrange_t range = ndrange_2D(sizes);
  clk_event_t done;
  // CHECK: OpEnqueueKernel {{.*}} %uint_24 %uint_8{{$}}
  // BACK: call i32 @__enqueue_kernel_basic_events(
  // FRIENDLY: @_Z21__spirv_EnqueueKernelP13__spirv_Queuei9ndrange_tiPU3AS4P19__spirv_DeviceEventS5_U13block_pointerFvvEPU3AS4cii(
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 0, 0, &done, ^{ out[0] = 1; });
  // CHECK: [[SIZE:%.*]] = OpUConvert %uint
  // CHECK: OpEnqueueKernel {{.*}} %uint_16 %uint_8 [[SIZE]]{{$}}
  // BACK: call i32 @__enqueue_kernel_varargs({{.*}}, i32 1, ptr %
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, ^(local void *scratch) { *(local int *)scratch = 0; }, bytes);
  // CHECK: OpGetKernelWorkGroupSize
  // BACK: call i32 @__get_kernel_work_group_size_impl(
  out[1] = get_kernel_work_group_size(^{ out[2] = 3; });
}
