; Decorations say that this input is signed (38, 1), and so it gets its type back.
; RUN: snapshot %s --stop-after=lower-conventions
target triple = "spirv-unknown-vulkan1.3-vertex"

@in = external addrspace(7) constant i32, !spirv.Decorations !0

define void @main() #0 {
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!{i32 30, i32 0}, !{i32 38, i32 1}}
