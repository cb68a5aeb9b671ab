; An operation on types that no overload takes comes back by way of one that OpenCL C has.
; RUN: rspv --spirv-ext=+SPV_KHR_bit_instructions %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o %t.ll && grep ^declare %t.ll | FileCheck %s --implicit-check-not=declare
; RUN: rspv --spirv-ext=+SPV_KHR_bit_instructions %t.ll -o %t.spv && spirv-val %t.spv
; RUN: llvm-extract --func=k %t.ll | rspv - -o %t.spv
; RUN: run-kernel %t.spv k --items=3 --group=3 i8:5,-7,9,2,1,1 | FileCheck %s --check-prefix=RESULT
; RESULT: 127 127 5 -7 5 -7
target triple = "spir64"

; CHECK-DAG: declare spir_func i64 @_Z12get_local_idj(
; CHECK-DAG: declare spir_func i32 @_Z29work_group_scan_exclusive_mini(
define spir_kernel void @k(ptr addrspace(1) %pairs) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr <2 x i8>, ptr addrspace(1) %pairs, i64 %id
  %pair = load <2 x i8>, ptr addrspace(1) %own
  %least = call spir_func <2 x i8> @__spirv_GroupSMin(i32 2, i32 2, <2 x i8> %pair)
  store <2 x i8> %least, ptr addrspace(1) %own
  ret void
}

; CHECK-DAG: declare spir_func i64 @_Z8popcountl(
; CHECK-DAG: declare spir_func i64 @_Z23bitfield_extract_signedljj(
; CHECK-DAG: declare spir_func double @_Z3expd(
; CHECK-DAG: declare spir_func i32 @_Z20work_group_broadcastjm(
; CHECK-DAG: declare spir_func i32 @_Z26sub_group_ballot_bit_countDv4_j(
; CHECK-DAG: declare spir_func i32 @_Z31sub_group_non_uniform_all_equalf(
; CHECK-DAG: declare spir_func i32 @_Z31sub_group_ballot_exclusive_scanDv4_j(
; CHECK-DAG: declare spir_func float @_Z21sub_group_shuffle_xorfj(
define spir_func void @others(i64 %n, i8 %bits, double %x, i1 %flag, <4 x i32> %ballot, <2 x float> %v) {
  %count = call spir_func i8 @__spirv_BitCount(i64 %n)
  %field = call spir_func i64 @__spirv_BitFieldSExtract(i64 %n, i64 %n, i8 %bits)
  %power = call spir_func double @__spirv_ocl_native_exp(double %x)
  %inverse = call spir_func double @__spirv_ocl_half_recip(double %x)
  %first = call spir_func i1 @__spirv_GroupBroadcast(i32 2, i1 %flag, i32 0)
  %voters = call spir_func i64 @__spirv_GroupNonUniformBallotBitCount(i32 3, i32 0, <4 x i32> %ballot)
  %agree = call spir_func i1 @__spirv_GroupNonUniformAllEqual(i32 3, <2 x float> %v)
  %corner = call spir_func <2 x float> @__spirv_GroupNonUniformQuadBroadcast(i32 3, <2 x float> %v, i32 1)
  %across = call spir_func <2 x float> @__spirv_GroupNonUniformQuadSwap(i32 3, <2 x float> %v, i32 2)
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func <2 x i8> @__spirv_GroupSMin(i32, i32, <2 x i8>)
declare spir_func i8 @__spirv_BitCount(i64)
declare spir_func i64 @__spirv_BitFieldSExtract(i64, i64, i8)
declare spir_func double @__spirv_ocl_native_exp(double)
declare spir_func double @__spirv_ocl_half_recip(double)
declare spir_func i1 @__spirv_GroupBroadcast(i32, i1, i32)
declare spir_func i64 @__spirv_GroupNonUniformBallotBitCount(i32, i32, <4 x i32>)
declare spir_func i1 @__spirv_GroupNonUniformAllEqual(i32, <2 x float>)
declare spir_func <2 x float> @__spirv_GroupNonUniformQuadBroadcast(i32, <2 x float>, i32)
declare spir_func <2 x float> @__spirv_GroupNonUniformQuadSwap(i32, <2 x float>, i32)
