// Older clangs pass opaque types as pointers. Builtins and argument metadata say what they are.
// RUN: for version in 14 16; do for level in -O0 -O2; do \
// RUN:   clang-$version --target=spir64 -cl-std=CL2.0 $level -c -emit-llvm %s -o %t.bc \
// RUN:   && rspv %t.bc -o %t.spv && spirv-val %t.spv && rspv -r -S %t.spv -o - | FileCheck %s \
// RUN:   && rspv %t.bc --spirv-ext=+all -o %t.spv && spirv-val %t.spv || exit 1; done; done

// CHECK: @unused(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1)
// CHECK-SAME: target("spirv.Sampler")
// CHECK-SAME: target("spirv.Pipe", 1)
// CHECK-SAME: target("spirv.Queue")
kernel void unused(write_only image3d_t image, sampler_t sampler, write_only pipe float out, queue_t queue) {}

// CHECK: @namesake(ptr {{.*}}byval(%struct.image2d_tile_t)
typedef struct { int width, height; } image2d_tile_t;
kernel void namesake(image2d_tile_t tile) {}

// CHECK: call spir_func target("spirv.Event") @_Z29async_work_group_strided_copy
kernel void copy(local int *to, global int *from) {
  event_t done = async_work_group_copy(to, from, 4, 0);
  wait_group_events(1, &done);
}

// CHECK: @__enqueue_kernel_basic_events(target("spirv.Queue")
kernel void parent(global int *out) {
  queue_t queue = get_default_queue();
  clk_event_t start = create_user_event();
  enqueue_kernel(queue, 0, ndrange_1D(1), 1, &start, 0, ^{ *out = 1; });
  release_event(start);
}

// CHECK: @__read_pipe_4(target("spirv.Pipe", 0) {{.*}}, target("spirv.ReserveId")
// CHECK: @__write_pipe_2(target("spirv.Pipe", 1)
kernel void relay(read_only pipe int in, write_only pipe int out) {
  int packet;
  reserve_id_t id = work_group_reserve_read_pipe(in, 1);
  read_pipe(in, id, 0, &packet);
  work_group_commit_read_pipe(in, id);
  write_pipe(out, &packet);
}
