; Host code may ask for its callers, and gets null. Code for a device is told that there are none.
; RUN: rspv --mtriple=spir64 %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: sed s/x86_64-unknown-linux-gnu/spir64/ %s | not rspv -o %t.spv 2>&1 | FileCheck %s --check-prefix=DEVICE
; CHECK: [[NULL:%[0-9]+]] = OpConstantNull
; CHECK-COUNT-2: OpReturnValue [[NULL]]
; DEVICE: llvm.returnaddress

target triple = "x86_64-unknown-linux-gnu"

define ptr @caller() {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}

define ptr @frame() {
  %r = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %r
}
