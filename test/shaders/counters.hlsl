// Counters, and resources without a binding, take the lowest free bindings in order.
// RUN: . %S/Inputs/hlsl.sh; everywhere %s 1=buffer=i32:10,20,30 0=buffer=i32:3 '2=buffer=i32*3' 3=buffer=i32:1
// CHECK:      10 20 30
// CHECK-NEXT: 1
// CHECK-NEXT: 0 30 21
// CHECK-NEXT: 3

ConsumeStructuredBuffer<int> source : register(u1);
AppendStructuredBuffer<int> sink;

[numthreads(1, 1, 1)]
void main() {
  sink.Append(source.Consume());
  sink.Append(source.Consume() + 1);
}
