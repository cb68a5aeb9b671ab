// Handles in structs, arrays, statics, parameters and results.
// RUN: . %S/Inputs/hlsl.sh; TRIPLES=spirv-unknown-vulkan1.3-compute \
// RUN:   everywhere %s '0=buffer=i32*4' '1=buffer=i32*4' '1=buffer=i32*4' '1=buffer=i32*4' '1=buffer=i32*4'
// CHECK:      0 0 0 9
// CHECK-NEXT: 0 20 0 0
// CHECK-NEXT: 5 0 0 0
// CHECK-NEXT: 0 6 7 0
// CHECK-NEXT: 0 21 8 10

typedef RWStructuredBuffer<int> Numbers;
Numbers single : register(u0);
Numbers grid[2][2] : register(u1);
static Numbers current;

struct Cursor {
  Numbers buffer;
  int at;
  void put(int value) { buffer[at] = value; }
};
struct Cursors { float unused; Cursor both[2]; };

Cursor cursor(uint i) {
  Cursor result;
  result.buffer = grid[i][1 - i];
  result.at = i;
  return result;
}
void diagonal(out Numbers result, uint i) { result = grid[i][i]; }
void mark(Numbers row[2], uint i) { row[i][2] = 7 + i; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Cursors first;
  first.both[0] = cursor(0);
  first.both[1] = cursor(1);
  Cursors copy = first;
  copy.both[i].put(5 + i);
  current = single;
  if (i)
    current = grid[1][1];
  current[3] = 9 + i;
  Numbers found;
  diagonal(found, i);
  found[1] = 20 + i;
  mark(grid[1], i);
}
