; Attributes, flat metadata and linkage come back only if both directions ask for them.
; RUN: rspv %s --spirv-preserve-auxdata -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -r -S --spirv-preserve-auxdata %t.spv -o - | FileCheck %s
; RUN: rspv -r -S %t.spv -o - | not grep -E 'colour|note|available_externally'

; CHECK: @v = {{.*}} !note [[NOTE:![0-9]+]] [[V:#[0-9]+]]
; CHECK: define available_externally spir_func void @f() [[F:#[0-9]+]] !note [[NOTE]]
; CHECK: attributes [[V]] = { "colour"="red" }
; CHECK: attributes [[F]] = { cold nounwind "colour"="blue" }
; CHECK: [[NOTE]] = !{!"seven", i32 7}

target triple = "spir64"

@v = addrspace(1) global i32 0, !note !0 "colour"="red"

define available_externally spir_func void @f() cold "colour"="blue" !note !0 {
  ret void
}

define spir_kernel void @k() {
  call spir_func void @f()
  ret void
}

!0 = !{!"seven", i32 7}
