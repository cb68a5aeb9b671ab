; Annotations become decorations where an extension has them and UserSemantic otherwise, and come back.
; RUN: rspv --spirv-ext=+SPV_INTEL_fpga_memory_attributes,+SPV_INTEL_fpga_memory_accesses,+SPV_INTEL_fpga_reg %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: rspv -to-text %t.spv -o - | FileCheck %s --check-prefix=FPGA
; RUN: rspv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: rspv %s -o %t.plain.spv && spirv-val %t.plain.spv
; RUN: rspv -to-text %t.plain.spv -o - | FileCheck %s --check-prefix=PLAIN --implicit-check-not=INTEL

; FPGA: Name [[#TABLE:]] "table"
; FPGA: Name [[#SLOT:]] "slot"
; FPGA: Name [[#CELL:]] "cell"
; FPGA-DAG: Decorate [[#TABLE]] UserSemantic "mine: -3, 1"
; FPGA-DAG: Decorate [[#SLOT]] MemoryINTEL "MLAB"
; FPGA-DAG: Decorate [[#SLOT]] BankBitsINTEL 4 5
; FPGA-DAG: Decorate [[#CELL]] CacheSizeINTEL 64
; FPGA: FPGARegINTEL

; BACK-DAG: c"mine: -3, 1\00", section "llvm.metadata"
; BACK-DAG: [[MEMORY:@.*]] = {{.*}} c"{memory:MLAB}{bank_bits:4,5}\00"
; BACK-DAG: [[ACCESS:@.*]] = {{.*}} c"{params:2}{cache-size:64}\00"
; BACK: @llvm.var.annotation.p0.p0(ptr %slot, ptr [[MEMORY]]
; BACK: [[CELL:%.*]] = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %cell, ptr [[ACCESS]]
; BACK: [[HELD:%.*]] = call i32 @llvm.annotation.i32.p0(i32 %value,
; BACK: store i32 [[HELD]], ptr addrspace(1) [[CELL]]

; PLAIN: UserSemantic "{memory:MLAB}{5835:4,5}"

target triple = "spir64-unknown-unknown"

@table = addrspace(1) global i32 0
@mine = private constant [5 x i8] c"mine\00", section "llvm.metadata"
@arguments = private constant { i32, i1 } { i32 -3, i1 true }, section "llvm.metadata"
@memory = private constant [24 x i8] c"{memory:MLAB}{5835:4,5}\00", section "llvm.metadata"
@access = private constant [26 x i8] c"{params:2}{cache-size:64}\00", section "llvm.metadata"
@register = private constant [25 x i8] c"__builtin_intel_fpga_reg\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [{ ptr, ptr, ptr, i32, ptr } { ptr addrspacecast (ptr addrspace(1) @table to ptr), ptr @mine, ptr null, i32 0, ptr @arguments }], section "llvm.metadata"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %value) {
  %slot = alloca i32
  call void @llvm.var.annotation.p0.p0(ptr %slot, ptr @memory, ptr null, i32 0, ptr null)
  %cell = getelementptr i32, ptr addrspace(1) %out, i64 1
  %cached = call ptr addrspace(1) @llvm.ptr.annotation.p1.p0(ptr addrspace(1) %cell, ptr @access, ptr null, i32 0, ptr null)
  %held = call i32 @llvm.annotation.i32.p0(i32 %value, ptr @register, ptr null, i32 0)
  store i32 %held, ptr addrspace(1) %cached
  ret void
}
