; A sum of `bfloat`s is done on floats.
; RUN: snapshot %s --stop-after=widen-bfloats --spirv-ext=+SPV_KHR_bfloat16
target triple = "spir64"

define bfloat @f(bfloat %x, bfloat %y) {
  %sum = fadd bfloat %x, %y
  ret bfloat %sum
}
