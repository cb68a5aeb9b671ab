; Assembly with no instruction keeps its tied operands, and is a fence if it may touch memory.
; RUN: rspv %s -o %t.spv && bash %S/Inputs/twice.sh %t.spv k i32:5 | FileCheck %s
; RUN: spirv-dis %t.spv | grep -c OpMemoryBarrier | FileCheck %s --check-prefix=FENCES

; CHECK: -2
; FENCES: 2

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %io) {
  %x = load i32, ptr addrspace(1) %io
  call void asm sideeffect "", "r"(i32 %x)
  call void asm sideeffect " ", "~{memory}"()
  %both = call { i32, i32 } asm "", "=r,=*m,=r,2,0"(ptr addrspace(1) elementtype(i32) %io, i32 7, i32 %x)
  %first = extractvalue { i32, i32 } %both, 0
  %second = extractvalue { i32, i32 } %both, 1
  %difference = sub i32 %first, %second
  store i32 %difference, ptr addrspace(1) %io
  ret void
}
