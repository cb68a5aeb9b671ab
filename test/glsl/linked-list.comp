#version 460
// Device addresses are stored, loaded, chosen and stepped, with and without `Int64`.
// RUN: . %S/Inputs/glsl.sh; there_and_back %s %t.0 -DWIDE=0; there_and_back %s %t.1 -DWIDE=1
// RUN: . %S/Inputs/glsl.sh; for wide in 0 1; do agree %t.$wide.@ addressed=u32:0,0,5,6,7,8,9,10 addressed=u32:0,0,1,2,3,4,5,6 'addressed=u32*4' push=i32:3,-1 | FileCheck %s --match-full-lines; done
// CHECK:      0 0 5 11 7 15 9 19
// CHECK-NEXT: 0 0 1 3 3 7 5 11
// CHECK-NEXT: 45 21 7 1
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable

struct Pair { uint low, high; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; Pair pairs[]; };
layout(buffer_reference) buffer Sums { uint sums[2]; uint last, same; };
layout(push_constant) uniform Push { Node first, second; Sums result; int count, back; };

uint visit(Node node) {
  uint sum = 0;
  for (int i = count; i > 0; i--) sum += node.pairs[i + back].high += node.pairs[i - 1].low;
  return sum;
}

void main() {
  first.next = second;
  second.next = first;
  Node node = first;
  uint turn = 0;
  do {
    result.sums[turn++] = visit(node);
    node = node.next;
  } while (uvec2(node) != uvec2(first));
  first.next = second.next = Node(uvec2(0));
  result.last = (count > 2 ? second : first).pairs[count + back - 1].high;
#if WIDE
  result.same = uint(uint64_t(first) + 8 != uint64_t(second));
#else
  result.same = uint(uvec2(first) != uvec2(second));
#endif
}
