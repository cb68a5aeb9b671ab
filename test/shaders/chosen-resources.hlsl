// Handles that are picked at run time: by a branch, from a local array, and from a bound array.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s '0=buffer=i32*4' '1=buffer=i32*4' '2=buffer=i32*4' '2=buffer=i32*4'
// CHECK:      0 1 0 1
// CHECK-NEXT: 11 0 1 10
// CHECK-NEXT: 100 0 110 0
// CHECK-NEXT: 0 110 0 100

RWStructuredBuffer<int> odd : register(u0);
RWStructuredBuffer<int> even : register(u1);
RWStructuredBuffer<int> bank[2] : register(u2);

void add(RWStructuredBuffer<int> to, uint at, int amount) { to[at] += amount; }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i & 1)
    add(odd, i, 1);
  else
    add(even, i, 1);
  RWStructuredBuffer<int> table[3];
  table[0] = even;
  table[1] = bank[1];
  table[2] = bank[0];
  add(table[i % 3], i, 10);
  add(bank[__builtin_hlsl_resource_nonuniformindex(i & 1)], i, 100);
}
