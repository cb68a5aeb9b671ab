; -s writes no SPIR-V, so an extension that the module needs does not have to be allowed.
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: rspv -s -S %s -o - | FileCheck %s

; REFUSED: SPV_INTEL_bfloat16_conversion
; CHECK: call spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float %x)

target triple = "spir64"

define spir_func i16 @narrow(float %x) {
  %bits = call spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float %x)
  ret i16 %bits
}

declare spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float)
