; What would change the meaning if it were left out is refused.
; RUN: split-file %s parts
; RUN: not rspv parts/bundle.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=BUNDLE
; RUN: grep -v deopt parts/bundle.ll | rspv - -o %t.spv && spirv-val %t.spv
; RUN: not rspv parts/ifunc.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=IFUNC
; RUN: not rspv parts/big.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=BIG

; BUNDLE: SPIR-V has no operand bundle "deopt"
; IFUNC: SPIR-V has nothing like an ifunc
; IFUNC-NEXT: in @chosen
; BIG: The data layout is big-endian

;--- bundle.ll
target triple = "spir64"
declare spir_func void @work()
define spir_func void @bundled(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16)]
  call spir_func void @work() ["deopt"(ptr %p)]
  ret void
}

;--- ifunc.ll
target triple = "spir64"
@chosen = ifunc void (), ptr @choose
define internal ptr @choose() {
  ret ptr null
}

;--- big.ll
target datalayout = "E-i64:64"
target triple = "spir64"
