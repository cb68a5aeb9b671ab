#version 450
// Each of these has some value in a shader, and must not take the stores around it away.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t; agree %t.@ '0=buffer=i32:0,-1,-2147483648,40+i32*9' | FileCheck %s
// CHECK: 0 -1 -2147483648 40 1 2 3 4 5 6 7 8 {{-?[0-9]+}}

// The operations come back as they were, without guards.
// RUN: . %S/Inputs/glsl.sh; spirv-dis %t.optimised.spv | FileCheck --check-prefix=PLAIN --implicit-check-not=UMax %s
// PLAIN: OpSDiv
layout(binding = 0) buffer Data { int zero, minus_one, least, forty; int marks[8]; int sink; };
bool never_set;

void choose(int value, int mark) {
  marks[mark] = mark + 1;
  if (value == 12345) sink = mark;
}

void main() {
  int quotient = forty / zero, rest = least % minus_one;
  marks[0] = zero == 0 ? 1 : quotient;
  marks[1] = minus_one == -1 ? 2 : rest;
  int unset, partly[3], far = 33;
  float huge = 1e20;
  partly[0] = 1;
  choose(unset, 2);
  choose(partly[2], 3);
  choose(forty << far, 4);
  choose(int(huge), 5);
  choose(int(never_set) * 12345 * zero, 6);
  choose(ivec3(forty).xyz[far & 7], 7);
}
