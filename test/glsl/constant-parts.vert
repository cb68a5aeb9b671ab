// The gate takes a struct as the same whether its constant parts go in first or last.
// RUN: glslang -V %s -o %t.spv && rspv --round-trip %t.spv
#version 450
struct Hit {
  vec3 colour;
  float distance;
};
layout(location = 0) in vec3 sky;
layout(location = 0) out Hit hit;

void main() {
  Hit miss;
  miss.colour = sky;
  miss.distance = -1.0;
  hit = miss;
}
