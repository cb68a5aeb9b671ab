; Pointers take their type from their uses, through memory, calls and phis. A use that disagrees is cast.
; RUN: rspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: rspv %s --spirv-ext=+SPV_KHR_untyped_pointers -o %t.untyped.spv
; RUN: spirv-val %t.untyped.spv
; RUN: run-kernel %t.spv k 'i32*2' i32:5,7 | FileCheck %s --check-prefix=RESULT

target triple = "spir64"

; CHECK: %first = OpFunction %_ptr_CrossWorkgroup_uint
define internal spir_func ptr addrspace(1) @first(ptr addrspace(1) %p) {
  ret ptr addrspace(1) %p
}

; CHECK: %out = OpFunctionParameter %_ptr_CrossWorkgroup_uint
; CHECK: %in = OpFunctionParameter %_ptr_CrossWorkgroup_uint
; CHECK: %slot = OpVariable %_ptr_Function__ptr_CrossWorkgroup_uint
; CHECK: OpBitcast %_ptr_CrossWorkgroup_uchar %out
; RESULT: 5 7
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %in, ptr %slot
  %loaded = load ptr addrspace(1), ptr %slot
  %source = call spir_func ptr addrspace(1) @first(ptr addrspace(1) %loaded)
  %a = load i32, ptr addrspace(1) %source
  store i32 %a, ptr addrspace(1) %out
  %next = getelementptr i8, ptr addrspace(1) %out, i64 4
  %second = getelementptr i32, ptr addrspace(1) %in, i64 1
  %is_zero = icmp eq i32 %a, 0
  br i1 %is_zero, label %join, label %other
other:
  br label %join
join:
  %from = phi ptr addrspace(1) [ %next, %entry ], [ %second, %other ]
  %b = load i32, ptr addrspace(1) %from
  store i32 %b, ptr addrspace(1) %next
  ret void
}
