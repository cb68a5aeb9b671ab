// Each builtin becomes an operation, and comes back under the name that clang gave it: directly,
// and after a second trip as a __spirv_* call. That holds for typed and untyped pointers.
// RUN: clang --target=spir64 -cl-std=CL2.0 -w -c -emit-llvm -O0 -Xclang -finclude-default-header -cl-no-stdinc %s -o %t.bc
// RUN: for ext in +all +all,-SPV_KHR_untyped_pointers; do \
// RUN:   rspv %t.bc --spirv-ext=$ext,-SPV_KHR_fma -o %t.spv && spirv-val %t.spv \
// RUN:   && spirv-dis %t.spv | not grep '"_Z.*Import' \
// RUN:   && rspv -r --spirv-target-env=CL2.0 %t.spv -o %t.back.bc && bash %S/Inputs/same-names.sh %t.bc %t.back.bc \
// RUN:   && rspv -r --spirv-target-env=SPV-IR %t.spv -o %t.ir.bc && rspv %t.ir.bc --spirv-ext=$ext -o %t.spv && spirv-val %t.spv \
// RUN:   && rspv -r --spirv-target-env=CL2.0 %t.spv -o %t.back.bc && bash %S/Inputs/same-names.sh %t.bc %t.back.bc \
// RUN:   || exit 1; done
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

void work_items(size_t *out, uint d) {
  *out = get_global_id(d) + get_num_groups(1) + get_work_dim() + get_sub_group_id() + get_sub_group_lt_mask().y;
}

void maths(float4 *f, int4 *i, uint2 *u, half *h, long *l) {
  *f = fma(*f, sin(*f), pown(*f, *i)) + frexp(*f, i) + remquo(*f, *f, i) + fract(*f, f) + dot(*f, *f);
  *f = clamp(*f, *f, max(*f, *f)) + shuffle(*f, (uint4)(*u, *u)) + nan((uint4)(*u, *u));
  *u = mad_hi(*u, *u, abs_diff(*u, *u));
  *i = mad_sat(*i, *i, popcount(*i)) + isnan(*f) + bitfield_insert(*i, *i, 1, 2);
  *l = upsample(i->x, u->x) + isinf(*h) + any((char2)(*l));
}

void conversions(float4 *f, uchar4 *c, int4 *i, half *h, const constant short *s) {
  *c = convert_uchar4_sat_rtp(*f) + convert_uchar4_sat(*i);
  *f = convert_float4_rtz(*c) + vload_half4(1, h) + vloada_half4(2, h) + vload3(1, s).x;
  vstore_half_rtn(f->x, 1, h);
  vstorea_half2_rte(f->xy, 1, h);
  vstore4(*i, 1, (int *)i);
}

void atomics(atomic_uint *a, atomic_long *l, atomic_float *f, atomic_flag *flag, long *expected, memory_order o) {
  atomic_fetch_max_explicit(a, 1u, o, memory_scope_work_group);
  atomic_compare_exchange_strong_explicit(l, expected, 2, o, memory_order_relaxed, memory_scope_device);
  atomic_store_explicit(f, atomic_load_explicit(f, o, memory_scope_device), o, memory_scope_device);
  atomic_flag_test_and_set_explicit(flag, o, memory_scope_device);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, o, memory_scope_device);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
}

void images(read_only image3d_t volume, read_only image2d_array_depth_t depths, write_only image1d_t line,
            sampler_t s, float4 *f, uint4 *u, int4 *i) {
  *f = read_imagef(volume, s, *f, *f, *f) + read_imagef(volume, s, *f, 2.0f) + read_imagef(depths, s, *f);
  *u = read_imageui(volume, *i);
  write_imageui(line, 1, *u);
  *i = get_image_dim(volume) + get_image_width(line) + get_image_channel_order(line);
  i->xy = get_image_dim(depths) + (int)get_image_array_size(depths);
}

void groups(uint *u, int *i, float *f, uint4 *ballot) {
  *u = work_group_broadcast(*u, 1, 2) + work_group_scan_exclusive_min(*u) + sub_group_ballot_inclusive_scan(*ballot);
  *i = work_group_any(*i) + sub_group_clustered_reduce_logical_or(*i, 4) + sub_group_clustered_rotate(*i, 1, 4);
  *f = sub_group_non_uniform_scan_inclusive_mul(*f) + sub_group_shuffle_xor(*f, 1) + intel_sub_group_shuffle(*f, 1);
  *ballot = sub_group_ballot(sub_group_elect());
  *i = dot((char4)*i, (uchar4)*u) + dot_acc_sat_4x8packed_ss_int(*u, *u, *i);
}

void transfers(global float4 *g, local float4 *l, global uint *u, read_only pipe int in, write_only pipe int out, int *p) {
  event_t copied = async_work_group_strided_copy(l, g, 4, 2, 0);
  wait_group_events(1, &copied);
  intel_sub_group_block_write2(u, intel_sub_group_block_read2(u));
  reserve_id_t id = work_group_reserve_read_pipe(in, 2);
  read_pipe(in, id, 0, p);
  work_group_commit_read_pipe(in, id);
  write_pipe(out, to_global(p));
  *p = get_pipe_num_packets(in) + get_pipe_max_packets(out) + is_valid_reserve_id(id);
}
