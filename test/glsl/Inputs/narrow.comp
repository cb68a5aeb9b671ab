#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer Data { int count; int16_t total; uint8_t flags; f16vec2 values[]; };
shared float copies[64];

void main() {
  int last = count;
  for (int i = 0; i < last; i++) copies[i] = vec2(values[i]).x;
  total = int16_t(int(total) + int(uint(flags)) + int(copies[1]));
}
