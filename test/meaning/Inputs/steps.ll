; Succeeds if both ways through `steps` stop after the first.
@reached = external addrspace(1) global i32
declare void @steps(i1)

define i32 @main() {
  call void @steps(i1 false)
  %called = atomicrmw xchg ptr addrspace(1) @reached, i32 0 monotonic
  call void @steps(i1 true)
  %quit = load i32, ptr addrspace(1) @reached
  %both = mul i32 %called, %quit
  %status = sub i32 %both, 1
  ret i32 %status
}
