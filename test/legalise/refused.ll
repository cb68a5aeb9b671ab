; What has no translation is named, with its place.
; RUN: split-file %s %t
; RUN: not rspv %t/intrinsic.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=INTRINSIC
; RUN: not rspv %t/atomic.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=ATOMIC
; RUN: not rspv %t/huge.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=HUGE
; RUN: not rspv %t/thread-local.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=THREAD
; THREAD: @count is thread_local
; INTRINSIC: llvm.addressofreturnaddress
; ATOMIC: Invalid bit width in input: 128
; ATOMIC-NEXT: AtomicIAdd has no translation at this width
; ATOMIC-NEXT: in @f, instruction 1
; HUGE: the number of instructions in an expansion is {{[0-9]+}}, past the limit

;--- intrinsic.ll
target triple = "spir64"
define spir_func ptr @f() {
  %r = call ptr @llvm.addressofreturnaddress.p0()
  ret ptr %r
}

;--- atomic.ll
target triple = "spir64"
define spir_func i128 @f(ptr addrspace(1) %p) {
  %r = atomicrmw add ptr addrspace(1) %p, i128 1 seq_cst
  ret i128 %r
}

;--- thread-local.ll
target triple = "spir64"
@count = thread_local addrspace(1) global i32 0

;--- huge.ll
target triple = "spir64"
define spir_func i65536 @f(i65536 %a) {
  %r = mul i65536 %a, %a
  ret i65536 %r
}
