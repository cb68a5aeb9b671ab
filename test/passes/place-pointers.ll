; A table without an address space is constant memory, and so is each pointer into it.
; RUN: snapshot %s --stop-after=place-pointers
target triple = "spir64"

@table = internal constant [2 x i32] [i32 3, i32 5]

define i32 @f(i64 %index) {
  %element = getelementptr i32, ptr @table, i64 %index
  %value = load i32, ptr %element
  ret i32 %value
}
