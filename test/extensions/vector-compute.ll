; RUN: rspv %s --spirv-ext=+SPV_INTEL_vector_compute,+SPV_INTEL_float_controls2 -o %t.spv
; RUN: rspv -to-assembly %t.spv -o - | FileCheck %s --check-prefix=SPIRV
; RUN: rspv -r -S %t.spv -o - | FileCheck %s

; SPIRV-DAG: RoundingModeRTPINTEL 32
; SPIRV-DAG: DenormPreserve 32
; SPIRV-DAG: DenormFlushToZero 64
; SPIRV-DAG: FunctionRoundingModeINTEL 16 RTZ

; CHECK: @state = internal global i32 {{.*}} [[STATE:#[0-9]+]]
; CHECK: @helper(i32 "VCArgumentDesc"="buffer_t" "VCArgumentIOKind"="2" %x) [[HELPER:#[0-9]+]]
; CHECK: store i32 %x, ptr @state
; CHECK: @k() [[KERNEL:#[0-9]+]]
; CHECK-DAG: attributes [[STATE]] = { "VCByteOffset"="8" "VCGlobalVariable" }
; CHECK-DAG: attributes [[HELPER]] = { nounwind "VCFloatControl"="1073" "VCFunction" "VCStackCall" }
; CHECK-DAG: attributes [[KERNEL]] = { nounwind "VCFloatControl"="144" "VCFunction" "VCSLMSize"="64" }

target triple = "spir64"

@state = internal global i32 0 "VCGlobalVariable" "VCByteOffset"="8"

define spir_func void @helper(i32 "VCArgumentDesc"="buffer_t" "VCArgumentIOKind"="2" %x) "VCFunction" "VCStackCall" "VCFloatControl"="1073" {
  store i32 %x, ptr @state
  ret void
}

define spir_kernel void @k() "VCFunction" "VCSLMSize"="64" "VCFloatControl"="144" {
  ret void
}
