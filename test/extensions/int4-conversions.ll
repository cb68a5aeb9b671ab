; Conversions of 4-bit integers come back as LLVM's casts, unless a library has a builtin for them.
; RUN: rspv --spirv-ext=+SPV_INTEL_int4 %s -o %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; CHECK: %wide = sitofp i4 %n to float
; CHECK: %unsigned = uitofp i4 %n to half
; CHECK: %narrow = fptosi double %x to i4
; CHECK: %known = call {{.*}}ConvertInt4ToFP16INTEL
target triple = "spir64"

define spir_func i4 @convert(i4 %n, double %x) {
  %wide = sitofp i4 %n to float
  %unsigned = uitofp i4 %n to half
  %narrow = fptosi double %x to i4
  %known = sitofp i4 %n to half
  ret i4 %narrow
}
