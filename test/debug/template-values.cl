// A template's argument comes back with its own value, or with none.
// RUN: clang --target=x86_64 -x c++ -g -S -emit-llvm %s -o - | sed '/^target/d' > %t.ll
// RUN: rspv %t.ll -o %t.spv && spirv-val %t.spv
// RUN: rspv -r -S %t.spv -o - | FileCheck %s --implicit-check-not='"BEYOND"'
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=VOID

// VOID: DebugTypeFunction {{[A-Za-z|]+}} %void{{$}}
void tick() {}
void tock();

// CHECK-DAG: !DITemplateValueParameter(name: "Step", type: !{{[0-9]+}}, value: ptr @_Z4tickv)
// CHECK-DAG: !DITemplateValueParameter(name: "Step", type: !{{[0-9]+}}, value: ptr @_Z4tockv)
template <void (*Step)()> void repeat() { Step(); }

// CHECK-DAG: !DIEnumerator(name: "NEAR", value: 9
enum Reach : __int128 { NEAR = 9, BEYOND = (__int128)NEAR << 80 };

// CHECK-DAG: !DITemplateValueParameter(name: "Far", type: !{{[0-9]+}}, value: null)
template <Reach Far> void reach() {}

void all() {
  repeat<tick>();
  repeat<tock>();
  reach<BEYOND>();
}
