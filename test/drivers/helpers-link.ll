; The functions that rspv adds are internal, so two modules that need the same ones link.
; RUN: rspv %s -o %t.a.spv && sed s/@first/@second/ %s | rspv - -o %t.b.spv
; RUN: spirv-link --create-library %t.a.spv %t.b.spv -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
target triple = "spir64"

; CHECK-COUNT-2: call i32 @llvm.bswap.i32
define spir_func i32 @first(i32 %x, i32 %n, ptr addrspace(1) %p, i64 %size) {
  %swapped = call i32 @llvm.bswap(i32 %x)
  %left = call i32 @llvm.fshl(i32 %swapped, i32 %x, i32 %n)
  %right = call i32 @llvm.fshr(i32 %left, i32 %x, i32 %n)
  %reversed = call i32 @llvm.bitreverse(i32 %right)
  call void @llvm.memset(ptr addrspace(1) %p, i8 7, i64 %size, i1 false)
  ret i32 %reversed
}
