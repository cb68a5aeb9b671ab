; A pixel shader needs an origin, and its integer inputs must be flat.
; RUN: snapshot %s --stop-after=complete-stages
target triple = "spirv-unknown-vulkan1.3-pixel"

@in = external addrspace(7) constant i32, !spirv.Decorations !0
@out = external addrspace(8) global i32, !spirv.Decorations !0

define void @main() #0 {
  %value = load i32, ptr addrspace(7) @in
  store i32 %value, ptr addrspace(8) @out
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!{i32 30, i32 0}}
