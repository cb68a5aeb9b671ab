; The optimiser makes `puts` and `putchar` of `printf`. A function marked `nobuiltin` is the program's own.
; RUN: rspv %s -o %t.spv && bash %S/Inputs/twice.sh %t.spv k | FileCheck %s
; RUN: sed 's/^declare.*puts.*/& nobuiltin/' %s | rspv -S - -o - | FileCheck %s --check-prefix=OWN

; CHECK: >ready
; OWN: LinkageAttributes "puts" Import

target triple = "spir64"

@text = private constant [6 x i8] c"ready\00"

declare i32 @putchar(i32)
declare i32 @puts(ptr)

define spir_kernel void @k() {
  call i32 @putchar(i32 62)
  call i32 @puts(ptr @text)
  ret void
}
