// Embedded source and its checksum come back, even if lines claim to be beyond its end.
// RUN: clang --target=spir64 -g -gembed-source -O0 -c -emit-llvm %s -o %t.bc
// RUN: . %S/Inputs/dialects.sh; in_each_dialect %t.bc FileCheck %s --input-file trip.ll

// CHECK: !DIFile(filename: "source-text.cl", {{.*}}checksumkind: CSK_MD5, checksum: "{{[0-9a-f]+}}", source: "// Embedded {{.*}}return n; }\0A")
// CHECK: !DILocation(line: 5000, column:
int near(int n) { return n; }
#line 5000
int far(int n) { return n; }
