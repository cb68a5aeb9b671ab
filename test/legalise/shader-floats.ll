; What GLSL.std.450 lacks, for %a = -2.5, %b = 2.5, %c = 3 and %d = 1e10.
; RUN: rspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-shader %t.spv '0=buffer=f32:-2.5,2.5,3,1e10+f32*14' | cut -d' ' -f5- | xargs -n1 | FileCheck %s --match-full-lines
target triple = "spirv-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

define internal spir_func ptr addrspace(11) @at(i32 %index) {
  %buffer = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x float], 12, 1) %buffer, i32 %index)
  ret ptr addrspace(11) %place
}

define internal spir_func float @get(i32 %index) {
  %place = call spir_func ptr addrspace(11) @at(i32 %index)
  %value = load float, ptr addrspace(11) %place
  ret float %value
}

define internal spir_func void @put(i32 %index, float %value) {
  %place = call spir_func ptr addrspace(11) @at(i32 %index)
  store float %value, ptr addrspace(11) %place
  ret void
}

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %a = call spir_func float @get(i32 0)
  %b = call spir_func float @get(i32 1)
  %c = call spir_func float @get(i32 2)
  %d = call spir_func float @get(i32 3)

; CHECK: -3
  %r0 = call float @llvm.round(float %a)
  call spir_func void @put(i32 4, float %r0)

; CHECK-NEXT: 3
  %r1 = call float @llvm.round(float %b)
  call spir_func void @put(i32 5, float %r1)

; CHECK-NEXT: -2.5
  %r2 = call float @llvm.copysign(float %b, float %a)
  call spir_func void @put(i32 6, float %r2)

; CHECK-NEXT: -15.625
  %n3 = fptosi float %c to i32
  %r3 = call float @llvm.powi(float %a, i32 %n3)
  call spir_func void @put(i32 7, float %r3)

; CHECK-NEXT: 1000
  %t4 = call float @llvm.exp10(float %c)
  %r4 = call float @llvm.round(float %t4)
  call spir_func void @put(i32 8, float %r4)

; CHECK-NEXT: 10
  %t5 = call float @llvm.log10(float %d)
  %r5 = call float @llvm.round(float %t5)
  call spir_func void @put(i32 9, float %r5)

; CHECK-NEXT: -2.5
  %r6 = call float @llvm.minimum(float %a, float %b)
  call spir_func void @put(i32 10, float %r6)

; CHECK-NEXT: 127
  %n7 = call i8 @llvm.fptosi.sat(float %d)
  %r7 = sitofp i8 %n7 to float
  call spir_func void @put(i32 11, float %r7)

; CHECK-NEXT: 0
  %n8 = call i32 @llvm.fptoui.sat(float %a)
  %r8 = uitofp i32 %n8 to float
  call spir_func void @put(i32 12, float %r8)

; CHECK-NEXT: 2
  %t9 = call { float, i32 } @llvm.frexp(float %b)
  %n9 = extractvalue { float, i32 } %t9, 1
  %r9 = sitofp i32 %n9 to float
  call spir_func void @put(i32 13, float %r9)

; CHECK-NEXT: -0.5
  %t10 = call { float, float } @llvm.modf(float %a)
  %r10 = extractvalue { float, float } %t10, 0
  call spir_func void @put(i32 14, float %r10)

; CHECK-NEXT: 1
  %t11 = call i1 @llvm.is.fpclass(float %a, i32 8)
  %r11 = uitofp i1 %t11 to float
  call spir_func void @put(i32 15, float %r11)

; CHECK-NEXT: -1
  %t12 = fcmp ord float %a, %b
  %r12 = sitofp i1 %t12 to float
  call spir_func void @put(i32 16, float %r12)

; CHECK-NEXT: -3
  %n13 = fptosi float %a to i128
  %t13 = sub i128 %n13, 1
  %r13 = sitofp i128 %t13 to float
  call spir_func void @put(i32 17, float %r13)
  ret void
}
