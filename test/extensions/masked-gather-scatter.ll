; RUN: rspv %s --spirv-ext=+SPV_INTEL_masked_gather_scatter -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv %s --spirv-ext=+all -o %t.untyped.spv && spirv-val %t.untyped.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK

; CHECK: OpMaskedGatherINTEL %v2uint %from 4 %mask
; CHECK: OpMaskedScatterINTEL %found %to 2 %mask
; BACK: %found = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> align 4 %from, <2 x i1> %mask, <2 x i32> <i32 7, i32 8>)
; BACK: call void @llvm.masked.scatter.v2i32.v2p1(<2 x i32> %found, <2 x ptr addrspace(1)> align 2 %to, <2 x i1> %mask)

target triple = "spir64"

define spir_func void @copy(ptr addrspace(1) %base, <2 x i64> %reads, <2 x i64> %writes, <2 x i1> %mask) {
  %bases = insertelement <2 x ptr addrspace(1)> poison, ptr addrspace(1) %base, i32 0
  %both = insertelement <2 x ptr addrspace(1)> %bases, ptr addrspace(1) %base, i32 1
  %from = getelementptr i32, <2 x ptr addrspace(1)> %both, <2 x i64> %reads
  %to = getelementptr i32, <2 x ptr addrspace(1)> %both, <2 x i64> %writes
  %found = call <2 x i32> @llvm.masked.gather(<2 x ptr addrspace(1)> align 4 %from, <2 x i1> %mask, <2 x i32> <i32 7, i32 8>)
  call void @llvm.masked.scatter(<2 x i32> %found, <2 x ptr addrspace(1)> align 2 %to, <2 x i1> %mask)
  ret void
}
