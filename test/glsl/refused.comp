#version 460
// What LLVM's types cannot say is refused, and specialising it helps.
// RUN: glslang --quiet -V %s -o %t.spv
// RUN: not rspv -r %t.spv -o %t.bc 2>&1 | FileCheck %s
// RUN: rspv -r --spec-const=0:i32:5 -S %t.spv -o - | FileCheck --check-prefix=IR %s
// CHECK: cannot express a struct whose size a specialisation constant decides{{.*}}--spec-const
// IR: type { [5 x i32], i32 }

layout(constant_id = 0) const int size = 3;
layout(binding = 0) buffer Data { int pick; };
struct Stack { int items[size]; int top; };

void main() {
  Stack stack;
  stack.top = pick;
  stack.items[stack.top] = 1;
  pick = stack.items[0];
}
