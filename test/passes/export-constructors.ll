; A library's constructor is exported, for the shader that links it to call.
; RUN: snapshot %s --stop-after=export-constructors
target triple = "spirv-unknown-vulkan1.3-library"

@count = internal addrspace(10) global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
  [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

define internal void @start() {
  store i32 7, ptr addrspace(10) @count
  ret void
}

define i32 @f() {
  %value = load i32, ptr addrspace(10) @count
  ret i32 %value
}
