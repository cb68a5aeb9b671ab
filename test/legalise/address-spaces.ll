; Casts between named address spaces, which the optimiser makes from two casts through generic.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

@cell = addrspace(1) global i32 0
; CHECK: OpSpecConstantOp {{.*}} PtrCastToGeneric
@anywhere = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @cell to ptr addrspace(4))

; CHECK: OpPtrCastToGeneric %_ptr_Generic
; CHECK-NEXT: OpGenericCastToPtr %_ptr_CrossWorkgroup
define spir_func ptr addrspace(1) @local_to_global(ptr addrspace(3) %p) {
  %q = addrspacecast ptr addrspace(3) %p to ptr addrspace(1)
  ret ptr addrspace(1) %q
}

; CHECK: OpConvertPtrToU
; CHECK-NEXT: OpConvertUToPtr %_ptr_UniformConstant
define spir_func ptr addrspace(2) @global_to_constant(ptr addrspace(1) %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(2)
  ret ptr addrspace(2) %q
}
