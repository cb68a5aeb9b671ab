; Vulkan leaves `OpSRem` of negative numbers undefined, lets GLSL's `Fma` round twice, and has only
; 32-bit exponents for `frexp`.
; RUN: . %S/Inputs/hlsl.sh; cat %S/Inputs/words.ll %s > %t.ll; translate %t.ll %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=CODE --implicit-check-not=OpSRem --implicit-check-not=KHR
; RUN: run-shader %t.spv 0=buffer=i32:-7,3+f32:1.000244140625,-1.00048828125,40 | FileCheck %s
; RUN: rspv --spirv-ext=+SPV_KHR_fma -S %t.ll -o - | FileCheck %s --check-prefixes=NATIVE,CODE
; NATIVE: OpFmaKHR
; CODE: OpExtInst {{.*}} Fma
; The square of 1 + 2^-12, less 1 + 2^-11, is 2^-24 if it is rounded once, and else 0.
; CHECK: -1 3 864026624 {{[^ ]+}} 6

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %at0 = call ptr addrspace(11) @word(i32 0)
  %at1 = call ptr addrspace(11) @word(i32 1)
  %at2 = call ptr addrspace(11) @word(i32 2)
  %at3 = call ptr addrspace(11) @word(i32 3)
  %at4 = call ptr addrspace(11) @word(i32 4)
  %dividend = load i32, ptr addrspace(11) %at0
  %divisor = load i32, ptr addrspace(11) %at1
  %rest = srem i32 %dividend, %divisor
  store i32 %rest, ptr addrspace(11) %at0

  %side = load float, ptr addrspace(11) %at2
  %addend = load float, ptr addrspace(11) %at3
  %fused = call float @llvm.fma(float %side, float %side, float %addend)
  store float %fused, ptr addrspace(11) %at2
  %either = call contract float @llvm.fma(float %side, float %addend, float %addend)
  store float %either, ptr addrspace(11) %at3

  %number = load float, ptr addrspace(11) %at4
  %parts = call { float, i16 } @llvm.frexp.f32.i16(float %number)
  %exponent = extractvalue { float, i16 } %parts, 1
  %wide = sext i16 %exponent to i32
  store i32 %wide, ptr addrspace(11) %at4
  ret void
}
