; What expansions hand on: two results go straight to their users, and a move's buffer has a marked life.
; RUN: rspv %s --spirv-ext=+SPV_KHR_untyped_pointers -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpCompositeExtract

target triple = "spir64"

; CHECK: [[FRACTION:%[a-z0-9_]+]] = OpExtInst %float {{.*}} frexp %x
; CHECK: OpReturnValue [[FRACTION]]
define spir_func float @fraction(float %x) {
  %both = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %first = extractvalue { float, i32 } %both, 0
  ret float %first
}

; CHECK: OpLifetimeStart [[BUFFER:%[0-9]+]] 0
; CHECK-NEXT: OpCopyMemorySized [[BUFFER]] %from
; CHECK-NEXT: OpCopyMemorySized %to [[BUFFER]]
; CHECK-NEXT: OpLifetimeStop [[BUFFER]] 0
define spir_func void @move(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 24, i1 false)
  ret void
}
