// RUN: printf '#define WIDTH 8\n' > width.h
// RUN: clang --target=spir64 -g -fdebug-macro -I. -c -emit-llvm %s -o %t.bc
// RUN: for dialect in ocl-100 nonsemantic-shader-100; do \
// RUN:   rspv --spirv-debug-info-version=$dialect %t.bc -o %t.spv; spirv-val %t.spv; \
// RUN:   rspv -r -S %t.spv -o - | FileCheck %s; \
// RUN: done
// RUN: rspv --spirv-debug-info-version=legacy %t.bc -o - | rspv -r -S - -o - | not grep DIMacro

#define TWICE(x) (2 * (x))
#include "width.h"
kernel void k(global int *out) { *out = TWICE(WIDTH); }
#undef TWICE

// CHECK: !DICompileUnit({{.*}}macros:
// CHECK-DAG: !DIMacro(type: DW_MACINFO_define, line: 9, name: "TWICE(x)", value: "(2 * (x))")
// CHECK-DAG: !DIMacro(type: DW_MACINFO_undef, line: 12, name: "TWICE")
// CHECK-DAG: ![[WIDTH:[0-9]+]] = !DIMacro(type: DW_MACINFO_define, line: 1, name: "WIDTH", value: "8")
// CHECK-DAG: ![[LIST:[0-9]+]] = !{![[WIDTH]]}
// CHECK-DAG: ![[FILE:[0-9]+]] = !DIFile(filename: "width.h"
// CHECK-DAG: !DIMacroFile(file: ![[FILE]], nodes: ![[LIST]])
