; A copy keeps the alignment of each end where the version allows, and the lesser one before that.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=NEW
; RUN: rspv %s --spirv-max-version=1.3 -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --check-prefix=OLD
; NEW: OpCopyMemorySized {{.*}} Aligned 8 Aligned 4{{$}}
; OLD: OpCopyMemorySized {{.*}}ulong_16 Aligned 4{{$}}
target triple = "spir64"

define spir_func void @f(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy(ptr addrspace(1) align 8 %to, ptr addrspace(1) align 4 %from, i64 16, i1 false)
  ret void
}
