; In memory, the lanes of a vector of odd integers follow each other bit by bit.
; RUN: . %S/Inputs/hlsl.sh; cat %S/Inputs/words.ll %s > %t.ll; translate %t.ll %t.spv
; RUN: run-shader %t.spv 0=buffer=u32:1,2,3,4,0,0,305419896,0,0 | FileCheck %s
; 0x4321, then 1 | 2 << 12 | 3 << 24 and 4 << 4, then nibble 2 and bit 3 of 0x12345678.
; CHECK: 1 2 3 4 17185 50339841 64 6 1

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %in = call ptr addrspace(11) @word(i32 0)
  %lanes = load <4 x i32>, ptr addrspace(11) %in, align 4
  %six = call ptr addrspace(11) @word(i32 6)
  %nibbles = load <8 x i4>, ptr addrspace(11) %six, align 4
  %bits = load <32 x i1>, ptr addrspace(11) %six, align 4
  store i32 0, ptr addrspace(11) %six

  %four = call ptr addrspace(11) @word(i32 4)
  %small = trunc <4 x i32> %lanes to <4 x i4>
  store <4 x i4> %small, ptr addrspace(11) %four, align 4
  %five = call ptr addrspace(11) @word(i32 5)
  %large = trunc <4 x i32> %lanes to <4 x i12>
  store <4 x i12> %large, ptr addrspace(11) %five, align 4

  %seven = call ptr addrspace(11) @word(i32 7)
  %nibble = extractelement <8 x i4> %nibbles, i32 2
  %wide.nibble = zext i4 %nibble to i32
  store i32 %wide.nibble, ptr addrspace(11) %seven
  %eight = call ptr addrspace(11) @word(i32 8)
  %bit = extractelement <32 x i1> %bits, i32 3
  %wide.bit = zext i1 %bit to i32
  store i32 %wide.bit, ptr addrspace(11) %eight
  ret void
}
