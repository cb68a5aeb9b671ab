; A program-scope pipe is an opaque constant, in a class, a variable or an argument. Two of one size stay two.
; spirv-val refuses any OpConstantPipeStorage outside a function.
; RUN: for ext in -all +SPV_KHR_untyped_pointers; do rspv %s --spirv-ext=$ext -o %t.spv \
; RUN:   && spirv-dis %t.spv | FileCheck %s \
; RUN:   && rspv -r -S %t.spv -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll \
; RUN:   && rspv %t.ll --spirv-ext=$ext -o %t.spv && spirv-dis %t.spv | FileCheck %s || exit 1; done

target triple = "spir64"

%spirv.ConstantPipeStorage = type { i32, i32, i32 }
%holder = type { i32, ptr addrspace(1) }

; CHECK-DAG: [[STORAGE:%.*]] = OpTypePipeStorage
; CHECK-DAG: %holder = OpTypeStruct %uint [[STORAGE]]
; CHECK-DAG: %first = OpConstantPipeStorage [[STORAGE]] 8 4 32
; CHECK-DAG: %second = OpConstantPipeStorage [[STORAGE]] 8 4 32
; CHECK-DAG: OpConstantComposite %holder %uint_7 %first
; CHECK-DAG: %bare = Op{{.*}}Variable{{.*}} %second
; BACK-DAG: @first = {{.*}} { i32 8, i32 4, i32 32 }
; BACK-DAG: @second = {{.*}} { i32 8, i32 4, i32 32 }
; BACK-DAG: @held = addrspace(1) global %holder { i32 7, ptr addrspace(1) @first }
; BACK-DAG: @bare = addrspace(1) global ptr addrspace(1) @second
@first = linkonce_odr addrspace(1) global %spirv.ConstantPipeStorage { i32 8, i32 4, i32 32 }
@second = linkonce_odr addrspace(1) global %spirv.ConstantPipeStorage { i32 8, i32 4, i32 32 }
@held = addrspace(1) global %holder { i32 7, ptr addrspace(1) @first }
@bare = addrspace(1) global ptr addrspace(1) @second

define spir_kernel void @pipes() {
  ; CHECK: %member = OpLoad [[STORAGE]]
  ; CHECK: %spilled = OpLoad [[STORAGE]]
  ; CHECK: OpCreatePipeFromPipeStorage {{.*}} %spilled
  ; BACK: @_Z38__spirv_CreatePipeFromPipeStorage_read{{.*}}(ptr addrspace(1) %spilled)
  %slot = alloca ptr addrspace(1)
  %at = getelementptr %holder, ptr addrspace(1) @held, i64 0, i32 1
  %member = load ptr addrspace(1), ptr addrspace(1) %at
  store ptr addrspace(1) %member, ptr %slot
  %spilled = load ptr addrspace(1), ptr %slot
  %a = call spir_func target("spirv.Pipe", 0) @_Z38__spirv_CreatePipeFromPipeStorage_readPU3AS1K19__spirv_PipeStorage(ptr addrspace(1) %spilled)
  ; CHECK: %whole = OpLoad [[STORAGE]] %bare
  ; CHECK: OpCreatePipeFromPipeStorage {{.*}} %whole
  %whole = load ptr addrspace(1), ptr addrspace(1) @bare
  %b = call spir_func target("spirv.Pipe", 1) @_Z39__spirv_CreatePipeFromPipeStorage_writePU3AS1K19__spirv_PipeStorage(ptr addrspace(1) %whole)
  ; CHECK: OpCreatePipeFromPipeStorage {{.*}} %first
  ; BACK: @_Z39__spirv_CreatePipeFromPipeStorage_write{{.*}}(ptr addrspace(1) @first)
  %c = call spir_func target("spirv.Pipe", 1) @_Z39__spirv_CreatePipeFromPipeStorage_writePU3AS1K19__spirv_PipeStorage(ptr addrspace(1) @first)
  ret void
}

declare spir_func target("spirv.Pipe", 0) @_Z38__spirv_CreatePipeFromPipeStorage_readPU3AS1K19__spirv_PipeStorage(ptr addrspace(1))
declare spir_func target("spirv.Pipe", 1) @_Z39__spirv_CreatePipeFromPipeStorage_writePU3AS1K19__spirv_PipeStorage(ptr addrspace(1))
