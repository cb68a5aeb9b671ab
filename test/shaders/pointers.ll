; Pointers that walk, that may be null, and that travel in a struct.
; RUN: . %S/Inputs/hlsl.sh; translate %s %t.spv; run-shader %t.spv '0=buffer=i32*8' | FileCheck %s
; CHECK: 1023 0 23 1 1023 0 23 1

target triple = "spirv-unknown-vulkan1.3-compute"

@table = internal addrspace(10) global { i32, [2 x i32], i32 } { i32 1000, [2 x i32] [i32 20, i32 1], i32 2 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
entry:
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %odd = and i32 %id, 1
  %start = getelementptr i32, ptr addrspace(10) @table, i32 %odd
  %first = insertvalue { ptr addrspace(10), i32 } zeroinitializer, ptr addrspace(10) %start, 0
  br label %loop

loop:
  %state = phi { ptr addrspace(10), i32 } [ %first, %entry ], [ %after, %loop ]
  %at = extractvalue { ptr addrspace(10), i32 } %state, 0
  %sum = extractvalue { ptr addrspace(10), i32 } %state, 1
  %value = load i32, ptr addrspace(10) %at
  %total = add i32 %sum, %value
  %next = getelementptr i8, ptr addrspace(10) %at, i64 4
  %moved = insertvalue { ptr addrspace(10), i32 } %state, ptr addrspace(10) %next, 0
  %after = insertvalue { ptr addrspace(10), i32 } %moved, i32 %total, 1
  %ends = icmp eq ptr addrspace(10) %next, getelementptr (i8, ptr addrspace(10) @table, i64 16)
  br i1 %ends, label %done, label %loop

done:
  %is.odd = trunc i32 %id to i1
  %maybe = select i1 %is.odd, ptr addrspace(10) null, ptr addrspace(10) @table
  %is.null = icmp eq ptr addrspace(10) %maybe, null
  %flag = zext i1 %is.null to i32
  %buffer = call target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pair = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %buffer, i32 %id)
  store i32 %total, ptr addrspace(11) %pair
  %second = getelementptr i8, ptr addrspace(11) %pair, i64 4
  store i32 %flag, ptr addrspace(11) %second
  ret void
}
