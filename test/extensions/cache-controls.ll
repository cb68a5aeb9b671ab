; A cache control reaches only the one use of the pointer that asks for it.
; The extension allows one decoration for each cache level, and spirv-val only one in all.
; RUN: rspv --spirv-ext=+SPV_INTEL_cache_controls %s -o %t.spv
; RUN: rspv -to-assembly %t.spv -o - | grep -v "StoreINTEL 1" | spirv-as - -o - | spirv-val -
; RUN: rspv -to-text %t.spv -o - | FileCheck %s
; RUN: rspv -spirv-text %s -o - | not grep -E 'INTEL|AccessChain'

; CHECK: Decorate [[#CACHED:]] CacheControlStoreINTEL 0 1
; CHECK-NEXT: Decorate [[#CACHED]] CacheControlStoreINTEL 1 2
; CHECK: FunctionParameter [[#]] [[#P:]]
; CHECK: Load [[#]] [[#VALUE:]] [[#P]]
; CHECK-NEXT: PtrAccessChain [[#]] [[#CACHED]] [[#P]]
; CHECK-NEXT: Store [[#CACHED]] [[#VALUE]]

target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %value = load float, ptr addrspace(1) %p
  store float %value, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 0, i32 1, i32 1}, !{i32 6443, i32 1, i32 2, i32 1}}
  ret void
}
