; One intrinsic has an instruction in OpenCL.std, and the other is expanded.
; RUN: snapshot %s --stop-after=lower-intrinsics
target triple = "spir64"

define i1 @f(i32 %x, i32 %y) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %zeros, i32 %y)
  %carry = extractvalue { i32, i1 } %pair, 1
  ret i1 %carry
}
