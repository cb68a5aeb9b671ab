; An atomic on a byte works on the word around it, so its variable must own that word.
; RUN: snapshot %s --stop-after=pad-words
target triple = "spir64"

@flag = internal addrspace(3) global i8 undef

define spir_kernel void @k() {
  %old = atomicrmw or ptr addrspace(3) @flag, i8 1 monotonic
  ret void
}
