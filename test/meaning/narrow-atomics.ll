; An atomic on 8 or 16 bits uses the word around them, so each variable that it may reach owns that.
; RUN: rspv %s -o %t.spv && spirv-val %t.spv && run-kernel %t.spv k 'u8*3' | FileCheck %s --check-prefix=RESULT
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; RUN: rspv --spirv-ext=+SPV_KHR_untyped_pointers %s -o %t.spv && spirv-val %t.spv
; RUN: rspv -r -S %t.spv -o - | FileCheck %s
; RESULT: 8 3 6
target triple = "spir64"

; CHECK-DAG: %[[FLAGS:.*]] = type { [5 x i8], [3 x i8] }
; CHECK-DAG: @flags = internal addrspace(1) global %[[FLAGS]] { [5 x i8] c"abcd\07", {{.*}} align 4
@flags = internal addrspace(1) global [5 x i8] c"abcd\07", align 1
; CHECK-DAG: @plain = internal addrspace(1) global i8 0, align 1
@plain = internal addrspace(1) global i8 0, align 1
; CHECK-DAG: @passed = internal addrspace(3) global %structtype{{.*}}, align 4
@passed = internal addrspace(3) global i8 undef, align 1
; CHECK-DAG: @pair = internal addrspace(3) global [2 x i16] poison, align 4
@pair = internal addrspace(3) global [2 x i16] undef, align 2

define internal spir_func void @set(ptr addrspace(3) %p) {
  store atomic i8 3, ptr addrspace(3) %p monotonic, align 1
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %last = getelementptr i8, ptr addrspace(1) @flags, i64 4
  %old = atomicrmw add ptr addrspace(1) %last, i8 1 monotonic
  %new = load i8, ptr addrspace(1) %last
  store i8 %new, ptr addrspace(1) %out
  store i8 %new, ptr addrspace(1) @plain
  call spir_func void @set(ptr addrspace(3) @passed)
  %three = load i8, ptr addrspace(3) @passed
  %second = getelementptr i8, ptr addrspace(1) %out, i64 1
  store i8 %three, ptr addrspace(1) %second
  %third = getelementptr i8, ptr addrspace(1) %out, i64 2
  %none = atomicrmw or ptr addrspace(1) %third, i8 6 monotonic
  ret void
}

; CHECK-LABEL: @private(
; CHECK: %own = alloca %structtype{{.*}}, align 4
define spir_func i16 @private() {
  %own = alloca i16, align 2
  store i16 1, ptr %own
  %old = atomicrmw nand ptr %own, i16 1 monotonic
  ret i16 %old
}
