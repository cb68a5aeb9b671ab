; No poison reaches a `freeze`, be it through arithmetic, calls or memory.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S --spirv-target-env=SPV-IR %t.spv -o - | FileCheck %s --implicit-check-not=freeze

; With its extension it is an instruction, and every kernel has the mode that comes with that.
; RUN: rspv --spirv-ext=+SPV_KHR_poison_freeze %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=KHR
; RUN: rspv -r %t.spv -o - | rspv - -o %t.plain.spv && spirv-val %t.plain.spv
; RUN: rspv --spirv-ext=+all %s -o %t.spv && spirv-dis %t.spv | not grep Poison
; KHR: OpExecutionMode %memory ArithmeticPoisonKHR
; KHR: OpExecutionMode %idle ArithmeticPoisonKHR
; KHR: OpDecorate %sum NoSignedWrap
; KHR: %safe = OpFreezeKHR %uint %all
target triple = "spir64"

; CHECK-LABEL: @flags(
; CHECK: %sum = add i32
; CHECK: %twice = shl i32 %sum, 1
; CHECK: %ratio = fdiv arcp float
; CHECK: %at = getelementptr i8
; CHECK: %after = add nsw i32 %all
define spir_func i32 @flags(i32 %x, float %y, ptr %p) {
  %sum = add nsw i32 %x, 1
  %twice = shl nuw i32 %sum, 1
  %ratio = fdiv nnan ninf arcp float 1.0, %y
  %whole = bitcast float %ratio to i32
  %at = getelementptr inbounds i8, ptr %p, i32 %x
  %address = ptrtoint ptr %at to i32
  %some = xor i32 %twice, %whole
  %all = xor i32 %some, %address
  %safe = freeze i32 %all
  %after = add nsw i32 %safe, 3
  ret i32 %after
}

; CHECK-LABEL: @ranges(
; CHECK: %[[AMOUNT:.*]] = and i32 %n, 31
; CHECK: %shifted = ashr i32 %x, %[[AMOUNT]]
; CHECK: %bounded = shl i32 %shifted, %small
; CHECK: %whole = call {{.*}}ConvertFToU_Ruint_sat
; CHECK: %one = insertelement <3 x i32> zeroinitializer
; CHECK: %mixed = shufflevector <3 x i32> %one, <3 x i32> zeroinitializer, <3 x i32> <i32 1, i32 0, i32 0>
; CHECK: %[[LANE:.*]] = urem i32 %whole, 3
; CHECK: %lane = extractelement <3 x i32> %mixed, i32 %[[LANE]]
define spir_func i32 @ranges(i32 %x, i32 %n, float %y) {
  %shifted = ashr i32 %x, %n
  %small = and i32 %n, 7
  %bounded = shl i32 %shifted, %small
  %whole = fptoui float %y to i32
  %one = insertelement <3 x i32> poison, i32 %bounded, i32 0
  %mixed = shufflevector <3 x i32> %one, <3 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %lane = extractelement <3 x i32> %mixed, i32 %whole
  %safe = freeze i32 %lane
  ret i32 %safe
}

; CHECK-LABEL: @gives(
; CHECK: and i64 %n, 63
define internal spir_func i64 @gives(i64 %x, i64 %n) {
  %result = lshr i64 %x, %n
  ret i64 %result
}

define internal spir_func i64 @takes(i64 %given, i64 %n) {
  %result = call spir_func i64 @gives(i64 %given, i64 %n)
  %safe = freeze i64 %result
  ret i64 %safe
}

; CHECK-LABEL: define spir_kernel void @memory(
; CHECK: and i64 %x, 63
; CHECK: and i16 %m, 15
; CHECK: %maybe = load volatile i16
define spir_kernel void @memory(ptr addrspace(3) %p, ptr addrspace(1) %out, i64 %x, i16 %m) {
  %unwritten = alloca i16
  %given = shl i64 1, %x
  %taken = call spir_func i64 @takes(i64 %given, i64 %x)
  %stored = shl i16 1, %m
  store i16 %stored, ptr addrspace(3) %p
  %loaded = load i16, ptr addrspace(3) %p
  %maybe = load i16, ptr %unwritten
  %both = add i16 %loaded, %maybe
  %safe = freeze i16 %both
  store i16 %safe, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @idle() {
  ret void
}
