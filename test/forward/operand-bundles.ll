; A bundle may change what its call does, so only those of an assumption can be left out.
; RUN: not rspv %s -o %t.spv 2>&1 | FileCheck %s
; RUN: grep -v deopt %s | rspv - -o %t.spv && spirv-val %t.spv
target triple = "spir64"

declare spir_func void @work()

; CHECK: SPIR-V has no operand bundle "deopt"
define spir_func void @bundled(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16)]
  call spir_func void @work() ["deopt"(ptr %p)]
  ret void
}
