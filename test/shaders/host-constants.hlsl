// Push constants, specialisation constants, and a table and a variable of the shader's own.
// RUN: . %S/Inputs/hlsl.sh; TRIPLES=spirv-unknown-vulkan1.3-compute \
// RUN:   everywhere %s push=i32:1,2,3,4,5,6 spec=3=i32:50 '0=buffer=i32*6'
// CHECK: 3 6 50 1 300 9

struct Frame { int first; int3 middle; int last[2]; };
[[vk::push_constant]] Frame frame;
[[vk::constant_id(3)]] const int given = 5;
[[vk::constant_id(4)]] const bool left = true;
static const int table[3] = {100, 200, 300};
static int calls = 7;
RWStructuredBuffer<int> result : register(u0);

[noinline] int count() { return ++calls; }

[numthreads(1, 1, 1)]
void main() {
  result[0] = frame.middle.y;
  result[1] = frame.last[frame.first];
  result[2] = given;
  result[3] = left;
  result[4] = table[frame.middle.x];
  count();
  result[5] = count();
}
