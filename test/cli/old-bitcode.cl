// Bitcode from older clangs translates, with its typed pointers and opencl.image* structs.
// RUN: for version in 14 16 19; do \
// RUN:   clang-$version --target=spir64 -cl-std=CL1.2 -O1 -c -emit-llvm %s -o $version.bc; \
// RUN:   rspv $version.bc && spirv-val $version.spv && spirv-dis $version.spv | FileCheck %s; \
// RUN:   run-kernel $version.spv k --items=2 image:2:1,2,3,4,5,6,7,8 'f32*2' | grep -x '5 13'; \
// RUN: done

// CHECK: OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
// CHECK: OpImageSampleExplicitLod

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t image, global float *sums) {
  int x = get_global_id(0);
  float4 pixel = read_imagef(image, nearest, (int2)(x, 0));
  sums[x] = pixel.x + pixel.w;
}
