; A wide integer rounds to the nearest float: a tie goes to even, and any lower bit breaks it.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-kernel %t.spv k 'u64*1' u64:0,0,9007199254740993,0 | FileCheck %s --check-prefix=TIE
; RUN: run-kernel %t.spv k 'u64*1' u64:1,0,9007199254740993,0 | FileCheck %s --check-prefix=ABOVE
; TIE: {{^}}9007199254740992{{$}}
; ABOVE: {{^}}9007199254740994{{$}}
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = load i256, ptr addrspace(1) %in
  %float = uitofp i256 %wide to double
  %back = fptoui double %float to i256
  %high = lshr i256 %back, 128
  %limb = trunc i256 %high to i64
  store i64 %limb, ptr addrspace(1) %out
  ret void
}
