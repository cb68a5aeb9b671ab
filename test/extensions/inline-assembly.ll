; RUN: rspv %s --spirv-ext=+SPV_INTEL_inline_assembly -o %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED

; CHECK: asm "two $0 $1 $2", "=r,=r,r"(i32 %x)
; CHECK: asm sideeffect "put $0 $1", "=*m,r,~{memory}"(ptr addrspace(1) elementtype(i8) %p, i32 %low)

; REFUSED: --spirv-ext=+SPV_INTEL_inline_assembly

target triple = "spir64"

define spir_func void @f(i32 %x, ptr addrspace(1) %p) {
  %both = call { i32, i32 } asm "two $0 $1 $2", "=r,=r,r"(i32 %x)
  %low = extractvalue { i32, i32 } %both, 0
  call void asm sideeffect "put $0 $1", "=*m,r,~{memory}"(ptr addrspace(1) elementtype(i32) %p, i32 %low)
  ret void
}
