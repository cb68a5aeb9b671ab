; Only the kernel whose sum lacks `contract` gets `ContractionOff`.
; RUN: snapshot %s --stop-after=forbid-fusing
target triple = "spir64"

define spir_kernel void @strict(float %x) {
  %sum = fadd float %x, 1.0
  ret void
}

define spir_kernel void @loose(float %x) {
  %sum = fadd contract float %x, 1.0
  ret void
}
