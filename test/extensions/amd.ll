; What HIP needs survives AMD's flavour, with the options that clang's driver passes.
; RUN: rspv %s --spirv-ext=+all --spirv-allow-unknown-intrinsics --spirv-preserve-auxdata -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | grep 'Generator: .* 65535'
; RUN: rspv -r -S --spirv-preserve-auxdata %t.spv -o - | FileCheck %s

; CHECK: target triple = "spirv64-amd-amdhsa"
; CHECK: @counter = addrspace(1) externally_initialized global i32 0
; CHECK: @shared = external addrspace(3) global [0 x i32]
; CHECK: @k(ptr addrspace(2) byref(%pair) %p) [[K:#[0-9]+]]
; CHECK: call i32 @llvm.amdgcn.workitem.id.x()
; CHECK: attributes [[K]] = {{.*}} "amdgpu-flat-work-group-size"="1,256"

target datalayout = "e-i64:64-G1-P4-A0"
target triple = "spirv64-amd-amdhsa"

%pair = type { i32, i32 }

@counter = addrspace(1) externally_initialized global i32 0
@shared = external addrspace(3) global [0 x i32]

define spir_kernel void @k(ptr addrspace(2) byref(%pair) %p) addrspace(4) "amdgpu-flat-work-group-size"="1,256" {
  %i = call addrspace(4) i32 @llvm.amdgcn.workitem.id.x()
  %x = load i32, ptr addrspace(2) %p
  %place = getelementptr [0 x i32], ptr addrspace(3) @shared, i32 0, i32 %i
  store i32 %x, ptr addrspace(3) %place
  ret void
}
