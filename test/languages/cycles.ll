; Variables that point at each other are joined when the first kernel starts, and only then.
; RUN: rspv %s -o %t.spv && bash %S/Inputs/twice.sh %t.spv k --items=3 'i32*3' | FileCheck %s
; RUN: sed 's/spir_kernel/spir_func/' %s | not rspv - -o %t.spv 2>&1 | FileCheck %s --check-prefix=LIBRARY

; CHECK: 1010 2020 3030
; LIBRARY: an initialiser that leads back to its own variable

target triple = "spir64"

@first = constant { i32, ptr } { i32 10, ptr @second }
@second = internal global { i32, ptr } { i32 20, ptr @third }
@third = internal constant { i32, [1 x ptr] } { i32 30, [1 x ptr] [ptr @first] }
@a = private constant i32 1000
@b = private constant i32 2000
@c = private constant i32 3000
@distances = private constant [3 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @distances to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @b to i64), i64 ptrtoint (ptr @distances to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @c to i64), i64 ptrtoint (ptr @distances to i64)) to i32)]

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr %out) {
entry:
  %item = call spir_func i64 @_Z13get_global_idj(i32 0)
  %steps = add i64 %item, 3
  br label %walk
walk:
  %node = phi ptr [ @first, %entry ], [ %next, %walk ]
  %left = phi i64 [ %steps, %entry ], [ %fewer, %walk ]
  %link = getelementptr { i32, ptr }, ptr %node, i32 0, i32 1
  %next = load ptr, ptr %link
  %fewer = sub i64 %left, 1
  %more = icmp ne i64 %fewer, 0
  br i1 %more, label %walk, label %done
done:
  %value = load i32, ptr %next
  %offset = shl i64 %item, 2
  %number = call ptr @llvm.load.relative.i64(ptr @distances, i64 %offset)
  %thousands = load i32, ptr %number
  %sum = add i32 %value, %thousands
  %place = getelementptr i32, ptr %out, i64 %item
  store i32 %sum, ptr %place
  ret void
}
