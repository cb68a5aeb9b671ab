// Optimised code keeps its chains of inlined calls, and has the same instructions as without -g.
// RUN: clang --target=spir64 -g -O2 -c -emit-llvm %s -o %t.bc
// RUN: . %S/Inputs/dialects.sh; in_each_dialect %t.bc FileCheck %s --input-file trip.ll
// RUN: opt -strip-debug %t.bc | rspv - -o %t.spv && rspv -r %t.spv -o %t.plain.bc
// RUN: llvm-diff %t.plain.bc trip.ll

// CHECK: #dbg_value(i32 %{{.*}}, ![[#X:]], !DIExpression(
// CHECK: mul {{.*}}!dbg ![[#PRODUCT:]]
// CHECK-DAG: ![[#X]] = !DILocalVariable(name: "x", arg: 1, scope: ![[#CUBE:]],
// CHECK-DAG: ![[#PRODUCT]] = !DILocation(line: [[#@LINE+1]], column: 37, scope: ![[#]], inlinedAt: ![[#INNER:]])
static int square(int y) { return y * y; }
// CHECK-DAG: ![[#INNER]] = distinct !DILocation(line: [[#@LINE+1]], {{.*}}scope: ![[#CUBE]], inlinedAt: ![[#OUTER:]])
static int cube(int x) { return square(x) * x; }

kernel void k(global int *out) {
  // CHECK-DAG: ![[#OUTER]] = distinct !DILocation(line: [[#@LINE+1]],
  out[0] = cube(out[1]);
}
