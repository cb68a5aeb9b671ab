; What llvm-spirv 23 adds, each with only its own extension.
; RUN: split-file %s %t
; RUN: both() { rspv --spirv-ext=+$2 %t/$1.ll -o $1.spv; spirv-val $1.spv; { spirv-dis $1.spv; rspv -r -S $1.spv -o -; } | FileCheck %t/$1.ll; }; \
; RUN: both poison SPV_KHR_poison_freeze; both halves SPV_NV_shader_atomic_fp16_vector; \
; RUN: both modes SPV_KHR_float_controls2; both integers SPV_ALTERA_arbitrary_precision_integers
; RUN: rspv --spirv-ext=+all -S %t/halves.ll -o - | not grep 'SPV_NV\|OpAtomicF'
; RUN: rspv --spirv-ext=+all,+SPV_ALTERA_arbitrary_precision_integers -S %t/integers.ll -o - | grep SPV_INTEL_arbitrary
; RUN: not rspv %t/image.ll 2>&1 | grep 'spirv-ext=+SPV_EXT_shader_image_int64'
; RUN: rspv --spirv-ext=+SPV_EXT_shader_image_int64 %t/image.ll -o - | rspv -r -S - -o - | FileCheck %t/image.ll

;--- poison.ll
; CHECK: ArithmeticPoisonKHR
; CHECK: freeze i32 poison
; CHECK: store <2 x i32> <i32 poison, i32 undef>
; CHECK: store ptr addrspace(1) poison
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  %any = freeze i32 poison
  store i32 %any, ptr addrspace(1) %out
  store <2 x i32> <i32 poison, i32 undef>, ptr addrspace(1) %out
  store ptr addrspace(1) poison, ptr addrspace(1) %out
  store <5 x i7> poison, ptr addrspace(1) %out
  ret void
}

;--- halves.ll
; CHECK: OpCapability AtomicFloat16VectorNV
; CHECK: OpFNegate %v2half
; CHECK: OpAtomicFAddEXT %v2half
; CHECK: OpAtomicFMaxEXT %v4half
; CHECK: OpAtomicFMinEXT %v2half
target triple = "spir64"
declare spir_func <2 x half> @__spirv_AtomicFMinEXT(ptr addrspace(1), i32, i32, <2 x half>)
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, <2 x half> %x, <4 x half> %y) {
  atomicrmw fsub ptr addrspace(1) %p, <2 x half> %x monotonic
  atomicrmw fmax ptr addrspace(1) %q, <4 x half> %y monotonic
  call spir_func <2 x half> @__spirv_AtomicFMinEXT(ptr addrspace(1) %p, i32 1, i32 0, <2 x half> %x)
  ret void
}

;--- modes.ll
; CHECK-NOT: ContractionOff
; CHECK-DAG: OpExecutionModeId %strict FPFastMathDefault %float %uint_0
; CHECK-DAG: OpExecutionModeId %strict FPFastMathDefault %double %uint_0
; CHECK-DAG: OpExecutionModeId %signed FPFastMathDefault %double %uint_0
; CHECK-NOT: SignedZeroInfNanPreserve
; CHECK: fadd float
; CHECK-NOT: FP_CONTRACT
target triple = "spir64"
define spir_kernel void @strict(ptr addrspace(1) %p, float %x) {
  %sum = fadd float %x, %x
  store float %sum, ptr addrspace(1) %p
  ret void
}
define spir_kernel void @signed(double %x) {
  ret void
}
!spirv.ExecutionMode = !{!0}
!0 = !{ptr @signed, i32 4461, i32 64}

;--- integers.ll
; CHECK: OpExtension "SPV_ALTERA_arbitrary_precision_integers"
; CHECK: add i13
target triple = "spir64"
define spir_func i13 @next(i13 %x) {
  %y = add i13 %x, 1
  ret i13 %y
}

;--- image.ll
; CHECK: target("spirv.Image", i64, 1, 0, 0, 0, 0, 0, 0)
target triple = "spir64"
define spir_kernel void @k(target("spirv.Image", i64, 1, 0, 0, 0, 0, 0, 0) %image) {
  ret void
}
