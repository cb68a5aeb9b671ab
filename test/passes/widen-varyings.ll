; A boolean passes between stages as an integer.
; RUN: snapshot %s --stop-after=widen-varyings
target triple = "spirv-unknown-vulkan1.3-vertex"

@out = external addrspace(8) global i1, !spirv.Decorations !0
@flag = internal addrspace(10) global i1 true

define void @main() #0 {
  %value = load i1, ptr addrspace(10) @flag
  store i1 %value, ptr addrspace(8) @out
  ret void
}

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!{i32 30, i32 0}}
