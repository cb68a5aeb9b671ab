; No value of a shader may hold a pointer, so each member is chosen alone.
; RUN: snapshot %s --stop-after=split-aggregates
target triple = "spirv-unknown-vulkan1.3-library"

@a = external addrspace(3) global i32
@b = external addrspace(3) global i32

define void @f(i1 %flag) {
  %pair = select i1 %flag, { ptr addrspace(3), i32 } { ptr addrspace(3) @a, i32 1 },
                           { ptr addrspace(3), i32 } { ptr addrspace(3) @b, i32 2 }
  %pointer = extractvalue { ptr addrspace(3), i32 } %pair, 0
  %number = extractvalue { ptr addrspace(3), i32 } %pair, 1
  store i32 %number, ptr addrspace(3) %pointer
  ret void
}
