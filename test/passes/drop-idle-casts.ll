; A cast to a value's own type goes, unless it has a decoration, here `Alignment` (44).
; RUN: snapshot %s --stop-after=drop-idle-casts
target triple = "spir64"

define void @f(ptr addrspace(1) %p) {
  %idle = bitcast ptr addrspace(1) %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %idle
  %aligned = bitcast ptr addrspace(1) %p to ptr addrspace(1), !spirv.Decorations !0
  store i32 2, ptr addrspace(1) %aligned
  ret void
}

!0 = !{!{i32 44, i32 16}}
