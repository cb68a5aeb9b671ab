// What the builtins that take more than one instruction compute.
// RUN: for level in -O0 -O2; do clang --target=spir64 -cl-std=CL3.0 -c -emit-llvm $level \
// RUN:   -Xclang -cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue \
// RUN:   %s -o %t.bc && rspv %t.bc -o %t.spv && spirv-val %t.spv \
// RUN:   && run-kernel %t.spv k --items=1 'i32*28' i32=-3 f32=2.5 | xargs -n4 | FileCheck %s --match-full-lines || exit 1; done

kernel void k(global int4 *out, int n, float x) {
  // CHECK: 1 0 1 0
  out[0] = (int4)(get_global_size(-n), get_global_id(7), get_local_size(n + 3), get_group_id(-n));
  // CHECK-NEXT: 0 253 127 3
  out[1] = (int4)(convert_uchar_sat(n), convert_uchar(n), convert_char_sat((uint)n), convert_int_rtp(x));
  // CHECK-NEXT: -1 0 1 1
  out[2] = (int4)(isless((float2)(x, 4), (float2)3), isnotequal(x, NAN), any((int2)(1, n)));
  // CHECK-NEXT: -3 -2 1 2
  out[3] = clamp((int4)(-9, -2, 1, 9), n, 2);
  // CHECK-NEXT: -2 14 0 -3
  out[4] = (int4)(bitfield_extract_signed(n, 1, 4), bitfield_extract_unsigned(n, 1, 4),
                  bitfield_extract_signed(n, 1, n + 3), bitfield_extract_signed(n, 0, 32));
  // CHECK-NEXT: -163 -3 -1073741825 5
  out[5] = (int4)(bitfield_insert(n, 0x15, 4, 4), bitfield_insert(n, 0, 4, n + 3), bit_reverse(n), bitfield_insert(n, 5, 0, 32));

  global atomic_float *cell = (global atomic_float *)&out[6];
  float expected = 1;
  atomic_init(cell, x);
  int first = atomic_compare_exchange_strong(cell, &expected, 7);
  int second = atomic_compare_exchange_strong(cell, &expected, 7);
  // CHECK-NEXT: 0 1 5 7
  out[6] = (int4)(first, second, expected * 2, as_float(out[6].x));
}
