// The version in a triple limits the output as --spirv-max-version does.
// RUN: clang --target=spirv64v1.2 -O1 -c -emit-llvm %s -o %t.bc && rspv %t.bc -o %t.spv
// RUN: spirv-val --target-env spv1.2 %t.spv
// RUN: rspv --mtriple spirv64 --spirv-max-version=1.2 %t.bc -S -o - | grep -v '^;' | diff - <(rspv %t.bc -S -o - | grep -v '^;')

kernel void shift(read_only image1d_t from, write_only image1d_t to, sampler_t sampler) {
  write_imageui(to, 1, read_imageui(from, sampler, 0) + read_imageui(from, 2));
}
