// Members keep their offsets, even a double that Vulkan cannot declare where it lies, and an index
// into one member of a struct reaches no other.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=buffer=i32:1,2,3,4,5,6+f64:0.5+i32:7,11,12,13,14,15,16+f64:2.5+i32:17 \
// RUN:   '1=buffer=i32*4'
// CHECK:      11 12 13 14 15 16 0 1074003968 17 11 12 -1 14 15 16 0 1075052544 17
// CHECK-NEXT: 3 5 2 2

struct Item { int before[3]; int3 lanes; double weight; int after; };
RWStructuredBuffer<Item> items : register(u0);
RWStructuredBuffer<int> result : register(u1);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  Item first = items[zero];
  result[0] = first.before[zero + 2];
  result[1] = first.lanes[zero + 1];
  result[2] = items[0].before[first.before[1] - 1];
  items[zero] = items[1];
  items[1].before[zero + 2] = -1;
  items[1].weight *= 2;
  uint count, stride;
  items.GetDimensions(count, stride);
  result[3] = count;
}
