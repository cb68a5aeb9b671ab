; A builtin variable is read by calls, however its address travels.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --implicit-check-not=__spirv_BuiltIn
; RUN: rspv -r -S --spirv-target-env=SPV-IR --spirv-builtin-format=global %t.spv -o - | FileCheck %s --check-prefix=GLOBAL
; RUN: sed 's/ptr addrspace(1) %%last$/ptr addrspace(1) null/' %s | rspv - -o %t.spv
; RUN: not rspv -r %t.spv -o %t.bc 2>&1 | FileCheck %s --check-prefix=MIXED
; MIXED: The address of a builtin variable is stored, passed on or mixed with another
target triple = "spir64"

; GLOBAL: @__spirv_BuiltInWorkgroupId = external
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>

; CHECK-LABEL: @by_offset(
; CHECK-NEXT: call spir_func i64 @_Z12get_group_idj(i32 2)
; CHECK-NEXT: ret
define spir_func i64 @by_offset() {
  %id = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 16)
  ret i64 %id
}

; CHECK-LABEL: @by_index(
; CHECK: call spir_func i64 @_Z12get_group_idj(i32 %
define spir_func i64 @by_index(i64 %lane) {
  %at = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 %lane
  %id = load i64, ptr addrspace(1) %at
  ret i64 %id
}

; CHECK-LABEL: @chosen(
; CHECK: [[COPY:%.*]] = alloca <3 x i64>
; CHECK-COUNT-3: call spir_func i64 @_Z12get_group_idj(
; CHECK: store <3 x i64> %{{.*}}, ptr [[COPY]]
; CHECK-NOT: addrspace(1)
; CHECK: %at = select i1 %which, ptr %
; CHECK-NOT: addrspace(1)
; CHECK: %wide = addrspacecast ptr %{{.*}} to ptr addrspace(4)
define spir_func i64 @chosen(i1 %which) {
  %last = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 16
  %at = select i1 %which, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, ptr addrspace(1) %last
  %wide = addrspacecast ptr addrspace(1) %at to ptr addrspace(4)
  %id = load i64, ptr addrspace(4) %wide
  ret i64 %id
}
