; RUN: rspv %s --spirv-allow-unknown-intrinsics --spirv-ext=+SPV_INTEL_token_type -o - | rspv -r -S - | FileCheck %s
; RUN: not rspv %s --spirv-allow-unknown-intrinsics -o %t.spv 2>&1 | grep -e --spirv-ext=+SPV_INTEL_token_type

; CHECK: %t = call token @llvm.open()
; CHECK: call void @llvm.close(token %t)

target triple = "spir64"

declare token @llvm.open()
declare void @llvm.close(token)

define spir_kernel void @k() {
  %t = call token @llvm.open()
  call void @llvm.close(token %t)
  ret void
}
