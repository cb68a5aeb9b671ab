; clang's checked cast of a generic pointer, which gives null for a pointer into other memory.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; CHECK: OpGenericCastToPtrExplicit %_ptr_Workgroup_uchar {{%.*}} Workgroup
target triple = "spirv64"

define spir_func ptr addrspace(3) @to_local(ptr addrspace(4) %any) {
  %local = call ptr addrspace(3) @llvm.spv.generic.cast.to.ptr.explicit.p3(ptr addrspace(4) %any)
  ret ptr addrspace(3) %local
}
