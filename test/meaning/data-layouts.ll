; The module's own data layout says where members lie and how far elements are apart.
; RUN: split-file %s %t && cp %t/* .
; RUN: for layout in e-i64:64 e-f64:32-v96:32 e-i64:64-i128:128-a:32-v128:64; do \
; RUN:   echo "target datalayout = \"$layout\"" | cat - k.ll | rspv - -o k.spv && spirv-val k.spv && \
; RUN:   run-kernel k.spv k 'u8*6' u8:$(seq -s, 0 199) | sed -n 1p; done | FileCheck %s
; CHECK:      24 32 48 6 16 9
; CHECK-NEXT: 16 24 40 6 16 9
; CHECK-NEXT: 24 32 64 8 8 9

; A pointer may have more room than it needs, but not less.
; RUN: rspv wide.ll -o wide.spv && spirv-val wide.spv
; RUN: rspv -r wide.spv -o - | opt -O2 -S | FileCheck %s --check-prefix=WIDE
; WIDE: ret i32 5
; WIDE: getelementptr i8, ptr addrspace(1) %p, i32 24
; RUN: not rspv narrow.ll -o narrow.spv 2>&1 | FileCheck %s --check-prefix=NARROW
; NARROW: The data layout gives a pointer or a number another size

;--- k.ll
target triple = "spir64"
%mixed = type { i8, double }
%long = type { i8, i128 }
%bytes = type { i8, i8, i8 }
%lanes = type { i8, <4 x i32> }
@table = internal addrspace(1) constant [2 x %mixed] [%mixed zeroinitializer, %mixed { i8 9, double 1.0 }]

define internal spir_func void @copy(ptr addrspace(1) %out, i64 %at, ptr addrspace(1) %from) {
  %byte = load i8, ptr addrspace(1) %from
  %to = getelementptr i8, ptr addrspace(1) %out, i64 %at
  store i8 %byte, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %member = getelementptr %mixed, ptr addrspace(1) %in, i64 1, i32 1
  call spir_func void @copy(ptr addrspace(1) %out, i64 0, ptr addrspace(1) %member)
  %triple = getelementptr <3 x float>, ptr addrspace(1) %in, i64 2
  call spir_func void @copy(ptr addrspace(1) %out, i64 1, ptr addrspace(1) %triple)
  %wide = getelementptr %long, ptr addrspace(1) %in, i64 2
  call spir_func void @copy(ptr addrspace(1) %out, i64 2, ptr addrspace(1) %wide)
  %small = getelementptr %bytes, ptr addrspace(1) %in, i64 2
  call spir_func void @copy(ptr addrspace(1) %out, i64 3, ptr addrspace(1) %small)
  %whole = load %lanes, ptr addrspace(1) %in
  %vector = extractvalue %lanes %whole, 1
  %lane = extractelement <4 x i32> %vector, i32 0
  %low = trunc i32 %lane to i8
  %fifth = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i8 %low, ptr addrspace(1) %fifth
  %row = getelementptr %mixed, ptr addrspace(1) @table, i8 %low
  %back = sub i8 1, %low
  %second = getelementptr %mixed, ptr addrspace(1) %row, i8 %back
  call spir_func void @copy(ptr addrspace(1) %out, i64 5, ptr addrspace(1) %second)
  ret void
}

define spir_func <3 x float> @fraction(<3 x float> %x) {
  %parts = call { <3 x float>, <3 x float> } @llvm.modf(<3 x float> %x)
  %whole = extractvalue { <3 x float>, <3 x float> } %parts, 1
  ret <3 x float> %whole
}

;--- wide.ll
target datalayout = "e-p:64:64-i64:64"
target triple = "spir"
@five = internal addrspace(1) constant i32 5
@links = internal addrspace(1) constant { ptr addrspace(1), [2 x ptr addrspace(1)] }
  { ptr addrspace(1) null, [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) @five] }

define spir_func i32 @follow() {
  %link = load ptr addrspace(1), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @links, i64 16)
  %value = load i32, ptr addrspace(1) %link
  ret i32 %value
}

define spir_func ptr addrspace(1) @step(ptr addrspace(1) %p) {
  %fourth = getelementptr ptr addrspace(1), ptr addrspace(1) %p, i32 3
  ret ptr addrspace(1) %fourth
}

;--- narrow.ll
target datalayout = "e-p3:32:32-i64:64"
target triple = "spir64"

define spir_func void @keep(ptr %slot, ptr addrspace(3) %shared) {
  store ptr addrspace(3) %shared, ptr %slot
  ret void
}
