; A function that takes a pointer is inlined, and the variable then becomes a value.
; RUN: snapshot %s --stop-after=flatten
target triple = "spirv-unknown-vulkan1.3-compute"

@shared = external addrspace(3) global i32

define internal void @set(ptr %p) {
  store i32 7, ptr %p
  ret void
}

define void @main() #0 {
  %x = alloca i32
  call void @set(ptr %x)
  %value = load i32, ptr %x
  store i32 %value, ptr addrspace(3) @shared
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
