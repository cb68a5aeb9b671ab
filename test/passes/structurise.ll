; A loop gets a header that names its merge block and its continue block.
; RUN: snapshot %s --stop-after=structurise
target triple = "spirv-unknown-vulkan1.3-library"

define i32 @f(i32 %limit) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}
