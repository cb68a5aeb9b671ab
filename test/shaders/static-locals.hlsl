// A function's static variable is initialised on each invocation's first call, and only then.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 0=buffer=i32:10,20,0,0
// CHECK: 99 99 1112 2122

RWStructuredBuffer<int> data : register(u0);

int next(uint lane) {
  static int count = data[lane];
  data[lane] = 99;
  return ++count;
}

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  int first = next(lane);
  data[lane + 2] = first * 100 + next(lane);
}
