; In SYCL, a function with the name of one of OpenCL C's is the program's own, there and back.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: rspv -r -S %t.spv -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll
; RUN: rspv %t.ll -o %t.spv && spirv-dis %t.spv | FileCheck %s
; RUN: sed '/^!spirv/d; s/"kind"/"sycl-module-id"/' %s | rspv - -o - | spirv-dis | FileCheck %s
target triple = "spir64"

; CHECK-DAG: LinkageAttributes "_Z3minii" Import
; CHECK-DAG: LinkageAttributes "_Z3clzi" Import
; CHECK-DAG: LinkageAttributes "_Z3maxii{{(.own)?}}" Export
; CHECK: OpExtInst %uint %{{[0-9]+}} s_max
; CHECK: OpExtInst %uint %{{[0-9]+}} s_min
; CHECK-NOT: OpExtInst

; A symbol gives way only to a builtin that the module uses.
; BACK-DAG: declare spir_func i32 @_Z3minii.own(i32, i32) #[[#OWN:]]
; BACK-DAG: declare spir_func i32 @_Z3clzi(i32) #[[#OWN]]
; BACK-DAG: define spir_func i32 @_Z3maxii.own(
; BACK-DAG: declare spir_func i32 @_Z3maxii(
; BACK-DAG: declare spir_func i32 @_Z3minii(
; BACK-DAG: attributes #[[#OWN]] = { convergent nobuiltin nounwind }
declare spir_func i32 @_Z3minii(i32, i32)
declare spir_func i32 @_Z3clzi(i32)
declare spir_func i32 @_Z17__spirv_ocl_s_maxii(i32, i32)
declare spir_func i32 @_Z17__spirv_ocl_s_minii(i32, i32)

define spir_func i32 @_Z3maxii(i32 %a, i32 %b) "kind"="k.cpp" {
  %most = call spir_func i32 @_Z17__spirv_ocl_s_maxii(i32 %a, i32 %b)
  %least = call spir_func i32 @_Z17__spirv_ocl_s_minii(i32 %a, i32 %b)
  %own = call spir_func i32 @_Z3minii(i32 %most, i32 %least)
  %result = call spir_func i32 @_Z3clzi(i32 %own)
  ret i32 %result
}

!spirv.Source = !{!0}
!0 = !{i32 4, i32 100000}
