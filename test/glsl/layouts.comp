#version 460
// Every byte of a buffer stays where its decorations put it, under each set of rules.
// RUN: . %S/Inputs/glsl.sh; for rules in std140 std430 scalar; do there_and_back %s %t -DRULES=$rules; \
// RUN:   agree %t.@ 0=buffer=f32:$(seq -s, 256) 1=uniform=f32:$(seq -s, 256) push=i32:1,2+f32:0,0,5,6,7,8 > %t.$rules; done
// RUN: not cmp -s %t.std140 %t.std430 && not cmp -s %t.std430 %t.scalar
#extension GL_EXT_scalar_block_layout : require

struct Item { vec3 place; float weight; vec2 pair[2]; mat2x3 frame; };

layout(binding = 0, RULES) buffer Data {
  float first;
  Item items[3];
  layout(row_major) mat3x2 wide[2];
  layout(row_major) mat3 square;
  vec3 tail[];
};
layout(binding = 1, std140) uniform Given { float spaced[3]; Item item; layout(row_major) mat4x3 rows; } given;
layout(push_constant) uniform Push { int one; int two; layout(offset = 16) vec3 three; float four; };

void main() {
  Item local = items[one];
  local.frame[one].z += given.spaced[two];
  items[two] = local;
  items[0] = given.item;
  items[one].pair[two - one][one] = four;
  wide[one][two] = wide[0][one].yx;
  wide[0][two][one] = given.rows[two + one][one];
  square = transpose(square) + mat3(given.rows) * 2;
  for (int i = 0; i < 3; i++) tail[i + two] = square[i] * three + float(tail.length());
  first = dot(wide[0] * three, vec2(1, 2)) + (three * items[0].frame).y;
}
