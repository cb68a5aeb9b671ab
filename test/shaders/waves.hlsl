// Waves, quads, shared memory and atomics. The sum inside the loop sees one lane at a time.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s '0=buffer=i32*20'
// CHECK: 10 10 10 10 0 1 3 6 4 3 2 1 1 2 3 4 10 10 10 10

RWStructuredBuffer<int> result : register(u0);
groupshared int total;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  int own = i + 1;
  result[i] = __builtin_hlsl_wave_active_sum(own);
  result[4 + i] = __builtin_hlsl_wave_prefix_sum(own);
  result[8 + i] = __builtin_hlsl_quad_read_across_diagonal(own);
  for (uint turn = 0; turn <= i + result[19]; turn++) {
    if (turn == i) {
      result[12 + i] = __builtin_hlsl_wave_active_sum(own);
      break;
    }
  }
  total = 0;
  __builtin_hlsl_group_memory_barrier_with_group_sync();
  __builtin_hlsl_interlocked_add(total, own);
  __builtin_hlsl_group_memory_barrier_with_group_sync();
  result[16 + i] = total;
}
