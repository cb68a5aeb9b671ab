; Vulkan has no sequential consistency, so this atomic acquires and releases.
; RUN: snapshot %s --stop-after=apply-vulkan-rules
target triple = "spirv-unknown-vulkan1.3-compute"

@shared = external addrspace(3) global i32

define void @main() #0 {
  %old = atomicrmw add ptr addrspace(3) @shared, i32 1 syncscope("workgroup") seq_cst
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
