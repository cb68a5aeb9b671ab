// glslang's plain lines and its full debug info both come back, and go forward again.
// RUN: glslang -V -g %s -o %t.spv && rspv -r -S %t.spv -o %t.ll
// RUN: FileCheck %s --input-file %t.ll
// RUN: glslang -V -gVS %s -o %t.spv && rspv -r -S %t.spv -o %t.ll
// RUN: FileCheck %s --input-file %t.ll --check-prefixes=CHECK,FULL
// RUN: rspv %t.ll -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
// RUN: run-shader %t.spv 0=buffer=u32:5,0 | FileCheck %s --check-prefix=RESULT
// RESULT: 5 15
#version 450
layout(binding = 0) buffer Block { uint first, second; };

// CHECK: store i32 {{.*}}addrspace(11) {{.*}}!dbg ![[#STORE:]]
// CHECK-DAG: !DIFile(filename: "glslang.comp", {{.*}}source: "{{.*}}uint tripled
// CHECK-DAG: ![[#MAIN:]] = distinct !DISubprogram(name: "main"
void main() {
  // FULL-DAG: !DILocalVariable(name: "tripled", scope: ![[#MAIN]], file: ![[#]], line: [[#@LINE+1]],
  uint tripled = first * 3;
  // CHECK-DAG: ![[#STORE]] = !DILocation(line: [[#@LINE+1]], {{.*}}scope: ![[#MAIN]])
  second = tripled;
}
