#version 450
// The optimiser computes with these numbers, which the shader may only load, store and convert.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ '0=buffer=u16:49664,16384,65533,7,51204+u16*11' | FileCheck %s
// RUN: llvm-dis %t.bc -o - | FileCheck --check-prefix=IR %s
// CHECK: 49664 16384 65533 7 51204 16896 48128 17920 14336 16384 4 65533 0 {{[0-9]+}} 1 0
// IR-DAG: fadd {{.*}}half
// IR-DAG: fabs.f16
// IR-DAG: add i16
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require

layout(binding = 0) buffer Data {
  float16_t x, y; int16_t m, n; uint8_t p, q;
  float16_t halves[5]; int16_t shorts[3]; uint8_t bytes[2]; uint16_t less;
};

void main() {
  halves[0] = float16_t(abs(float(x)));
  halves[1] = float16_t(float(x) + float(y));
  halves[2] = float16_t(-float(x) * float(y));
  halves[3] = float16_t(0.5);
  float larger;
  if (int(m) < int(n)) { larger = float(y); shorts[2] = int16_t(0); } else larger = float(x);
  halves[4] = float16_t(larger);
  shorts[0] = int16_t(int(m) + int(n));
  shorts[1] = int16_t(min(int(m), int(n)));
  bytes[0] = uint8_t(uint(p) * 3 ^ uint(q));
  bytes[1] = uint8_t(uint(q) / uint(p));
  less = uint16_t(float(x) < float(y) ? 1 : 0);
}
