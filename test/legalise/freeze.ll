; What a frozen value is computed from promises nothing, so a driver may not branch on poison.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
target triple = "spir64"

; CHECK: %sum = add i32
; CHECK: %twice = shl i32
; CHECK: %ratio = fdiv arcp float
; CHECK: %index = add nsw i32
; CHECK: %after = add nsw i32
define spir_func i32 @frozen(i32 %x, float %y, ptr %p) {
  %sum = add nsw i32 %x, 1
  %twice = shl nuw i32 %sum, 1
  %ratio = fdiv nnan ninf arcp float 1.0, %y
  %whole = bitcast float %ratio to i32
  %index = add nsw i32 %x, 2
  %at = getelementptr i32, ptr %p, i32 %index
  %loaded = load i32, ptr %at
  %some = xor i32 %twice, %whole
  %all = xor i32 %some, %loaded
  %safe = freeze i32 %all
  %after = add nsw i32 %safe, 3
  ret i32 %after
}
