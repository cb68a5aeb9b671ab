; With `StorageInputOutput16` (4436) alone, a `half` may be moved, but not added.
; RUN: snapshot %s --stop-after=widen-stored
target triple = "spirv-unknown-vulkan1.3-vertex"

@in = external addrspace(7) constant half, !spirv.Decorations !0
@out = external addrspace(8) global half, !spirv.Decorations !0

define void @main() #0 {
  %value = load half, ptr addrspace(7) @in
  %sum = fadd contract half %value, 1.0
  store half %sum, ptr addrspace(8) @out
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!spirv.Capability = !{!1, !2}
!0 = !{!{i32 30, i32 0}}
!1 = !{i32 1}
!2 = !{i32 4436}
