; With the extension, a default of no freedom says what `ContractionOff` said.
; RUN: snapshot %s --stop-after=override-defaults --spirv-ext=+SPV_KHR_float_controls2
target triple = "spir64"

define spir_kernel void @k(float %x) {
  %strict = fadd float %x, 1.0
  %loose = fmul fast float %x, 2.0
  ret void
}
