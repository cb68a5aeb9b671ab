; What Vulkan forbids is refused by name.
; RUN: split-file %s %t
; RUN: for case in gather number atomic import unknown shared overlap kernel holder local indirect class shape; do \
; RUN:   not rspv --spirv-ext=+all -mtriple=spirv-vulkan-library %t/$case.ll -o %t.spv 2>&1 | FileCheck %t/$case.ll; done

;--- gather.ll
; CHECK: Gather operations are only supported for 2D, Cube, and Rect images.
; CHECK: in @line, instruction 1
define void @line() {
  call <4 x float> @llvm.spv.resource.gather(target("spirv.Image", float, 0, 0, 0, 0, 1, 0) poison, target("spirv.Sampler") poison, float 0.0, i32 0, i32 0)
  ret void
}
declare <4 x float> @llvm.spv.resource.gather(target("spirv.Image", float, 0, 0, 0, 0, 1, 0), target("spirv.Sampler"), float, i32, i32)

;--- number.ll
; CHECK: cannot be traced to a variable
define i32 @peek(i64 %address) {
  %pointer = inttoptr i64 %address to ptr
  %value = load i32, ptr %pointer
  ret i32 %value
}

;--- atomic.ll
; CHECK: atomic operations only on buffers, images and shared memory
@own = internal addrspace(10) global i32 0
define i32 @count() {
  %old = atomicrmw add ptr addrspace(10) @own, i32 1 seq_cst
  ret i32 %old
}

;--- import.ll
; CHECK: cannot call {{.+}}, which has no definition
declare void @elsewhere()
define void @main() "hlsl.shader"="vertex" {
  call void @elsewhere()
  ret void
}

;--- unknown.ll
; CHECK: llvm.spv.teleport
declare void @llvm.spv.teleport()
define void @jump() {
  call void @llvm.spv.teleport()
  ret void
}

;--- shared.ll
; CHECK: have no group to wait for or share memory with
@shared = external addrspace(3) global i32
define void @main() "hlsl.shader"="pixel" {
  store i32 1, ptr addrspace(3) @shared
  ret void
}

;--- kernel.ll
; CHECK: kernel
; CHECK: scale
define spir_kernel void @scale(ptr addrspace(1) %data) {
  store i32 2, ptr addrspace(1) %data
  ret void
}

;--- overlap.ll
; CHECK: no form for sharing location 1 with columns
@columns = external addrspace(7) constant [2 x <2 x float>], !spirv.Decorations !{!{i32 30, i32 0}}
@weight = external addrspace(7) constant float, !spirv.Decorations !{!{i32 30, i32 1}}
define void @main() "hlsl.shader"="vertex" {
  load volatile float, ptr addrspace(7) @columns
  load volatile float, ptr addrspace(7) @weight
  ret void
}

;--- holder.ll
; CHECK: no variable can hold one
; CHECK: in @pair
@first = internal addrspace(10) global i32 5
@pair = internal addrspace(10) global { i32, ptr addrspace(10) } { i32 1, ptr addrspace(10) @first }
define i32 @peek() {
  %value = load volatile i32, ptr addrspace(10) @pair
  ret i32 %value
}

;--- local.ll
; CHECK: no variable can hold one
; CHECK: in @peek
define i32 @peek(i32 %index) {
  %pairs = alloca [4 x { i32, ptr }]
  %at = getelementptr { i32, ptr }, ptr %pairs, i32 %index
  %value = load volatile i32, ptr %at
  ret i32 %value
}

;--- indirect.ll
; CHECK: Vulkan has no calls through a pointer
@code = internal global i32 5
define void @jump() {
  call void @code()
  ret void
}

;--- class.ll
; CHECK: Invalid LLVM module: a spirv.VulkanBuffer must be in Uniform or StorageBuffer memory
define void @bind() {
  call target("spirv.VulkanBuffer", i32, 8, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}

;--- shape.ll
; CHECK: Invalid LLVM module: the shape of {{.+}} must be constants
define void @take(target("spirv.TensorLayoutNV", float, i32) %layout) {
  ret void
}
