; These extensions say what core SPIR-V cannot, but `+all` leaves them out.
; RUN: rspv %s --spirv-ext=+SPV_AMD_weak_linkage,+SPV_KHR_abort -o %t.spv
; RUN: spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: rspv -r -S %t.spv -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll
; RUN: rspv %t.ll --spirv-ext=+SPV_AMD_weak_linkage,+SPV_KHR_abort -o %t.spv
; RUN: spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: rspv %s --spirv-ext=+all -o - | spirv-dis | not grep OpExtension
target triple = "spir64"

; CHECK: LinkageAttributes "checked" WeakAMD
; BACK: define weak spir_func i32 @checked(
define weak spir_func i32 @checked(i32 %x) {
  switch i32 %x, label %fine [i32 0, label %stop
                                 i32 1, label %report]
stop:
  ; CHECK-DAG: OpAbortKHR %uint %uint_4294967295
  ; BACK: call spir_func void @_Z16__spirv_AbortKHRi(i32
  ; BACK-NEXT: unreachable
  call void @llvm.trap()
  br label %fine
report:
  ; CHECK-DAG: OpAbortKHR %uint %uint_200
  call void @llvm.ubsantrap(i8 200)
  unreachable
fine:
  %result = phi i32 [%x, %0], [0, %stop]
  ret i32 %result
}
