// A kernel may call one that another module defines, whichever way its clang spells that.
// RUN: for clang in clang-16 clang-19 clang; do \
// RUN:   for part in CALLER CALLEE; do \
// RUN:     $clang --target=spir64 -O1 -D$part -c -emit-llvm %s -o $part.bc; rspv $part.bc; spirv-val $part.spv; \
// RUN:   done; \
// RUN:   spirv-link --use-highest-version CALLER.spv CALLEE.spv -o %t.spv; \
// RUN:   run-kernel %t.spv twice i32:1 | FileCheck %s; run-kernel %t.spv triple i32:3 | FileCheck %s; \
// RUN: done

// CHECK: 9

#ifdef CALLER
kernel void triple(global int *io);

kernel void twice(global int *io) {
  triple(io);
  *io = max(*io, 0);
  triple(io);
}
#else
kernel void triple(global int *io) { *io *= 3; }
#endif
