#version 460
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t
// RUN: . %S/Inputs/glsl.sh; agree %t.@ 0=buffer=i32:-7,3,-2147483647,200+i32*28 1=buffer=f32:2,1,0,0,1,1,0,0,0,0,4,0,3,0,0,1,-2.5,2.5,0.75,9+f32*40 | FileCheck %s
// RUN: FileCheck --check-prefix=IR --input-file %t.ll %s
// CHECK: 2 1 0 0 1 1 0 0 0 0 4 0 3 0 0 1 -2.5 2.5 0.75 9 1 -1 {{-?}}0 {{-?}}0 -1 2 {{-?}}0 {{-?}}0 {{-?}}0 {{-?}}0 0.25 {{-?}}0 -3 3 {{-?}}0 1 4 1 4

// Only what is not `precise` may be fused.
// IR: call <4 x float> @llvm.floor.v4f32
// IR: fmul contract <4 x float>
// IR: call <4 x float> @llvm.spv.lerp.v4f32
// IR: fmul <4 x float>
// IR: fadd <4 x float>

layout(binding = 0) buffer Integers { ivec4 i; ivec4 r[7]; };
layout(binding = 1) buffer Floats { mat4 m; vec4 f; mat4 inverted; vec4 s[6]; };

void main() {
  uvec4 u = uvec4(i), carry, high, low;
  umulExtended(u, u.yzwx, high, low);
  r[0] = i / 3 + (i >> 1) + ivec4(u >> 1) + i % ivec4(3, -2, 5, 7);
  r[1] = ivec4(uaddCarry(u, u, carry) ^ carry ^ high ^ low);
  r[2] = abs(i) + sign(i) + min(i, 1) + ivec4(min(u, 5)) + clamp(i, -3, 4);
  r[3] = findMSB(i) + findMSB(u) * 100 + bitCount(i) * 10000;
  r[4] = bitfieldExtract(i, 1, 3) + ivec4(bitfieldExtract(u, 1, 3)) + bitfieldInsert(i, i.wzyx, 4, 4);
  bvec4 negative = lessThan(i, ivec4(0));
  negative[i.y] = !negative[i.y - 1];
  r[5] = mix(ivec4(1), ivec4(2), negative) + int(any(negative)) * 10 + int(all(negative)) * 100;

  inverted = inverse(m);
  s[0] = vec4(determinant(m), determinant(mat2(m)), determinant(mat3(m)), 0);
  s[1] = floor(f) * 2 + mod(f, 2) + roundEven(f) + sign(f);
  s[2] = frexp(f, r[6]) + modf(f, s[3]);
  s[4] = mix(f, f.wzyx, 0.5) + clamp(f, 0, 1) + (m * m * f) + (f * outerProduct(f, f));
  precise vec4 exact = f * f + f;
  s[5] = exact;
}
