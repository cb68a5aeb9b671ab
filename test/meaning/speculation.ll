; An operation keeps a promise that SPIR-V punishes at once only if its result is sure to be used.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @selected(
; CHECK: %sum = add i32
; CHECK: %whole = call {{.*}}convert_int_sat
; CHECK: %[[LANE:.*]] = and i32 %x, 3
; CHECK: %lane = extractelement <4 x i32> %v, i32 %[[LANE]]
; CHECK: %tested = mul nuw i32
define spir_kernel void @selected(ptr addrspace(1) %out, i32 %x, float %y, <4 x i32> %v) {
  %sum = add nsw i32 %x, 1
  %whole = fptosi float %y to i32
  %lane = extractelement <4 x i32> %v, i32 %x
  %some = xor i32 %sum, %whole
  %all = xor i32 %some, %lane
  %tested = mul nuw i32 %x, 3
  %fits = icmp ult i32 %tested, 12
  %result = select i1 %fits, i32 %all, i32 0
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @branches(
; CHECK: %hoisted = sub i32
; CHECK: %needed = sub nsw i32
; CHECK: %whole = fptosi float
define spir_kernel void @branches(ptr addrspace(1) %out, i32 %x, float %y) {
entry:
  %hoisted = sub nsw i32 0, %x
  %needed = sub nsw i32 1, %x
  %whole = fptosi float %y to i32
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %use, label %join
use:
  store i32 %hoisted, ptr addrspace(1) %out
  br label %join
join:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %needed
  store i32 %whole, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @loops(
; CHECK: %last = mul i32
; CHECK: %ahead = add i32
; CHECK: %next = add nuw nsw i32
define spir_kernel void @loops(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %carried = phi i32 [ %n, %entry ], [ %ahead, %body ]
  store i32 %carried, ptr addrspace(1) %out
  %last = mul nsw i32 %carried, %n
  %ahead = add nsw i32 %carried, %n
  %next = add nuw nsw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %body, label %done
done:
  store i32 %last, ptr addrspace(1) %out
  ret void
}

; Another function of the module may discard a result or an argument.
; CHECK-LABEL: @eager(
; CHECK: %twice = shl i32
define internal spir_func i32 @eager(i32 %x, i32 %ignored) {
  %twice = shl nsw i32 %x, 1
  ret i32 %twice
}

; CHECK-LABEL: @calls(
; CHECK: %spare = add i32
; CHECK: %result = add nsw i32
define spir_func i32 @calls(i32 %x) {
  %spare = add nsw i32 %x, 1
  %maybe = call spir_func i32 @eager(i32 %x, i32 %spare)
  %result = add nsw i32 %x, 2
  ret i32 %result
}
