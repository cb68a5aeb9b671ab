; A called pointer has the type of its call, and the call describes its own arguments.
; RUN: rspv %s --spirv-ext=+SPV_INTEL_function_pointers -o %t.spv
; RUN: rspv -to-assembly %t.spv -o - | FileCheck %s --check-prefix=SPIRV
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; RUN: rspv -r -S --spirv-emit-function-ptr-addr-space %t.spv -o - | FileCheck %s --check-prefix=CODE
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED

; SPIRV: OpDecorate [[CALL:%.+]] ArgumentAttributeINTEL 0 ByVal
; SPIRV-NOT: OpBitcast
; SPIRV: [[CALL]] = OpFunctionPointerCallINTEL

; CHECK: define spir_func i32 @first(ptr byval(%pair) %p) [[ATTRIBUTES:#[0-9]+]]
; CHECK: %f = select i1 %c, ptr @first, ptr %other
; CHECK: call spir_func i32 %f(ptr byval(%pair) %p)
; CHECK: attributes [[ATTRIBUTES]] = {{.*}} "referenced-indirectly"

; CODE: @first({{.*}}) addrspace(9)
; CODE: call spir_func addrspace(9) i32 %f(

; REFUSED: --spirv-ext=+SPV_INTEL_function_pointers

target triple = "spir64"

%pair = type { i32, i32 }

define spir_func i32 @first(ptr byval(%pair) %p) "referenced-indirectly" {
  ret i32 1
}

define spir_func i32 @choose(i1 %c, ptr %other, ptr %p) {
  %f = select i1 %c, ptr @first, ptr %other
  %r = call spir_func i32 %f(ptr byval(%pair) %p)
  ret i32 %r
}
