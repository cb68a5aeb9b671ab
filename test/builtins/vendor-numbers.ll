; Numbers that LLVM holds in integers: small floats, fixed point, and matrices of them. Each comes
; back as a call that translates again.
; RUN: rspv %s --spirv-ext=+all,-SPV_KHR_untyped_pointers -o %t.spv && rspv -to-text %t.spv -o - | FileCheck %s
; RUN: rspv -r -S %t.spv -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll
; RUN: rspv %t.ll --spirv-ext=+all,-SPV_KHR_untyped_pointers -spirv-text -o - | FileCheck %s
target triple = "spir64"

%matrix = type target("spirv.CooperativeMatrixKHR", half, 3, 8, 8, 2)

; CHECK-DAG: Decorate [[#CLAMPED:]] SaturatedToLargestFloat8NormalConversionEXT
; CHECK: FConvert [[#]] [[#CLAMPED]]
; CHECK: FConvert
; BACK: [[SMALL:%.*]] = call spir_func <2 x i8> @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDv2_Dh(
; BACK-NEXT: call spir_func <2 x bfloat> @_Z36__builtin_spirv_ConvertE5M2ToBF16EXTDv2_c(<2 x i8> [[SMALL]])
define spir_func <2 x bfloat> @small(<2 x half> %x) {
  %small = call spir_func <2 x i8> @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDv2_Dh(<2 x half> %x)
  %wide = call spir_func <2 x bfloat> @_Z36__builtin_spirv_ConvertE5M2ToBF16EXTDv2_c(<2 x i8> %small)
  ret <2 x bfloat> %wide
}

; CHECK: FixedSqrtINTEL [[#]] [[#]] [[#]] 1 4 5 0 0
; BACK: call void @intel_arbitrary_fixed_sqrt.i70.i9(ptr addrspace(4) sret(i70) %{{.*}}, i9 %x, i1 true, i32 4, i32 5,
define spir_func void @fixed(ptr %out, i9 %x) {
  call spir_func void @__spirv_FixedSqrtINTEL(ptr sret(i70) %out, i9 %x, i1 true, i32 4, i32 5, i32 0, i32 0)
  ret void
}

; CHECK: CompositeConstruct [[#MATRIX:]]
; CHECK: FAdd [[#MATRIX]]
; CHECK: CooperativeMatrixLengthKHR [[#]] [[#]] [[#MATRIX]]
; BACK: @_Z26__spirv_CompositeConstructDh(half %x)
; BACK: @_Z12__spirv_FAddPU3AS142__spirv_CooperativeMatrixKHR__half_3_8_8_2S1_(
define spir_func i32 @matrix(half %x) {
  %filled = call spir_func %matrix @__spirv_CompositeConstruct(half %x)
  %sum = call spir_func %matrix @__spirv_FAdd(%matrix %filled, %matrix %filled)
  %length = call spir_func i32 @__spirv_CooperativeMatrixLengthKHR(%matrix %sum)
  ret i32 %length
}

declare spir_func <2 x i8> @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDv2_Dh(<2 x half>)
declare spir_func <2 x bfloat> @_Z36__builtin_spirv_ConvertE5M2ToBF16EXTDv2_c(<2 x i8>)
declare spir_func void @__spirv_FixedSqrtINTEL(ptr sret(i70), i9, i1, i32, i32, i32, i32)
declare spir_func %matrix @__spirv_CompositeConstruct(half)
declare spir_func %matrix @__spirv_FAdd(%matrix, %matrix)
declare spir_func i32 @__spirv_CooperativeMatrixLengthKHR(%matrix)
