// Promotion turns declarations into values, and a split variable into fragments.
// RUN: clang --target=spir64 -g -O0 -Xclang -disable-O0-optnone -c -emit-llvm %s -o %t.bc
// RUN: . %S/Inputs/dialects.sh; trip ocl-100 %t.bc --spirv-mem2reg
// RUN: FileCheck %s --input-file trip.ll --implicit-check-not=alloca

// CHECK: #dbg_value(i32 %[[N:.*]], ![[#]], !DIExpression(),
// CHECK: #dbg_value(i32 %[[N]], ![[#PAIR:]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
// CHECK: #dbg_value(i32 7, ![[#PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
// CHECK: ![[#PAIR]] = !DILocalVariable(name: "pair"
int sum(int n) {
  struct { int low, high; } pair;
  pair.low = n;
  pair.high = 7;
  return pair.low + pair.high;
}
