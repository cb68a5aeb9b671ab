; One instruction holds at most 65,532 constants, and Vulkan has no way to continue it.
; RUN: cat %S/Inputs/words.ll %s > %t.ll
; RUN: echo "@table = internal addrspace(10) constant [66000 x i32] [$(seq -s, -f 'i32 %%.0f' 100 66099)]" >> %t.ll
; RUN: . %S/Inputs/hlsl.sh; translate %t.ll %t.spv; spirv-dis %t.spv | FileCheck %s --implicit-check-not=INTEL
; CHECK: OpTypeArray %uint %uint_4096
; CHECK: OpUDiv

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %at = call ptr addrspace(11) @word(i32 0)
  %index = load i32, ptr addrspace(11) %at
  %entry = getelementptr [66000 x i32], ptr addrspace(10) @table, i32 0, i32 %index
  %value = load i32, ptr addrspace(10) %entry
  store i32 %value, ptr addrspace(11) %at
  ret void
}
