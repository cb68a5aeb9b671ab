#version 450
// The optimiser makes integers of 8, 16, 33 and 64 bits here, which the shader has no capability for.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ '0=buffer=u32:4000000000,3000000000,70000,1234+u32*7' | FileCheck %s
// RUN: llvm-dis %t.bc -o - | FileCheck --check-prefix=IR %s
// CHECK: 4000000000 3000000000 70000 1234 30 7 2449965000 1 {{[0-9]+ [0-9]+ [0-9]+}}
// IR-DAG: udiv i16
// IR-DAG: urem i8
// IR-DAG: mul i33
layout(binding = 0) buffer Data { uint a, b, count, small; uint results[7]; };

void main() {
  results[0] = (small & 0x3ff) / 7;
  results[1] = (small & 0x7f) % 25;
  uint sum = 0, squares = 0;
  for (uint i = 0; i < count; i++) { sum += i; squares += i * i * i; }
  results[2] = sum;
  results[3] = uint(a != 0 && a * b / a != b);
  results[4] = squares;
  results[5] = uint(clamp(int(small << 24 >> 24) + (int(a << 24) >> 24), -128, 127));
  results[6] = a >> 24 | a >> 8 & 0xff00 | a << 8 & 0xff0000 | a << 24;
}
