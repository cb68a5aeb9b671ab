// packoffset, in any order, and structs in a constant buffer copied to other layouts.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=uniform=i32:1,0,3,4,0,6,0,0 \
// RUN:   1=uniform=i32:1,0,0,0,2,0,0,0,3,1,0,0,4,0,0,0,5,0,0,0,6,0,7,0 '2=buffer=i32*12'
// CHECK: 4 5 6 0 1 2 3 1 6 4 1 0

struct Empty {};
struct Item { int head; int pair[2]; bool flag; };
cbuffer Placed : register(b0) {
  int late : packoffset(c1.y);
  int2 middle : packoffset(c0.z);
  int first : packoffset(c0.x);
};
cbuffer Nested : register(b1) { Empty nothing; Item items[2]; int tail; };
RWStructuredBuffer<Item> result : register(u2);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Item copies[2] = items;
  result[i] = copies[1 - i];
  result[2].head = late;
  result[2].pair[0] = middle.y;
  result[2].pair[1] = first + tail - 7;
}
