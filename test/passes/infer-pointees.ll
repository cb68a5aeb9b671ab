; The first use gives a pointer its type, and a use that disagrees gets a cast.
; RUN: snapshot %s --stop-after=infer-pointees
target triple = "spir64"

define void @f(ptr addrspace(1) %p) {
  store float 1.0, ptr addrspace(1) %p
  store i32 2, ptr addrspace(1) %p
  ret void
}
