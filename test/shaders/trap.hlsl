// A trap ends its invocation, and no other.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=buffer=i32:1,2,3,4
// CHECK: 41 32 23 14

RWStructuredBuffer<int> data : register(u0);

int checked(uint lane, uint turn) {
  if (lane + turn > 3)
    __builtin_trap();
  return 10;
}

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  for (uint turn = 0; turn < 9; turn++) {
    int added = checked(lane, turn);
    data[lane] += added;
  }
}
