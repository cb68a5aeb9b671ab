; A saturating conversion gives 0 for a NaN, at every width.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-kernel %t.spv k 'i64*1' f32=nan f64=nan | FileCheck %s --match-full-lines
; CHECK: 0
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, float %float, double %double) {
  %r0 = call i8 @llvm.fptosi.sat(float %float)
  %w0 = zext i8 %r0 to i64
  %any0 = or i64 %w0, 0
  %r1 = call i8 @llvm.fptosi.sat(double %double)
  %w1 = zext i8 %r1 to i64
  %any1 = or i64 %w1, %any0
  %r2 = call i32 @llvm.fptosi.sat(float %float)
  %w2 = zext i32 %r2 to i64
  %any2 = or i64 %w2, %any1
  %r3 = call i32 @llvm.fptosi.sat(double %double)
  %w3 = zext i32 %r3 to i64
  %any3 = or i64 %w3, %any2
  %r4 = call i64 @llvm.fptosi.sat(float %float)
  %any4 = or i64 %r4, %any3
  %r5 = call i64 @llvm.fptosi.sat(double %double)
  %any5 = or i64 %r5, %any4
  %r6 = call i8 @llvm.fptoui.sat(float %float)
  %w6 = zext i8 %r6 to i64
  %any6 = or i64 %w6, %any5
  %r7 = call i8 @llvm.fptoui.sat(double %double)
  %w7 = zext i8 %r7 to i64
  %any7 = or i64 %w7, %any6
  %r8 = call i32 @llvm.fptoui.sat(float %float)
  %w8 = zext i32 %r8 to i64
  %any8 = or i64 %w8, %any7
  %r9 = call i32 @llvm.fptoui.sat(double %double)
  %w9 = zext i32 %r9 to i64
  %any9 = or i64 %w9, %any8
  %r10 = call i64 @llvm.fptoui.sat(float %float)
  %any10 = or i64 %r10, %any9
  %r11 = call i64 @llvm.fptoui.sat(double %double)
  %any11 = or i64 %r11, %any10
  store i64 %any11, ptr addrspace(1) %out
  ret void
}
