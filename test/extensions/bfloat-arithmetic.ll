; With only SPV_KHR_bfloat16, a bfloat is computed with as a float, and rounded once.
; RUN: rspv --spirv-ext=+SPV_KHR_bfloat16 %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=FORM --implicit-check-not=INTEL
; RUN: rspv -r -S %t.spv -o - | sed -E '/^(target|declare.*_Z)/d; s/spir_func //; s/_Z3fmafff/llvm.fma.f32/; s/_Z4fabsf/llvm.fabs.f32/; s/_Z4sqrtf/llvm.sqrt.f32/' \
; RUN:   | opt -O2 -S | FileCheck %s

; FORM: OpFAdd %float

target triple = "spir64"

; 3 * 129 lies halfway between two values, and the addend is far too small for a float to hold it.
; CHECK-LABEL: @below_a_tie
; CHECK: ret bfloat 0xR43C1
define spir_func bfloat @below_a_tie() {
  %r = call bfloat @llvm.fma.bf16(bfloat 3.0, bfloat 129.0, bfloat 0xR8D80)
  ret bfloat %r
}

; CHECK-LABEL: @on_a_tie
; CHECK: ret bfloat 0xR43C2
define spir_func bfloat @on_a_tie() {
  %r = call bfloat @llvm.fma.bf16(bfloat 3.0, bfloat 129.0, bfloat 0.0)
  ret bfloat %r
}

; 256 + 1 is 256 again.
; CHECK-LABEL: @plain
; CHECK: ret i1 true
define spir_func i1 @plain() {
  %sum = fadd bfloat 256.0, 1.0
  %root = call bfloat @llvm.sqrt.bf16(bfloat %sum)
  %negative = fneg bfloat %root
  %is = fcmp oeq bfloat %negative, -16.0
  ret i1 %is
}
