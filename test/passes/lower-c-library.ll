; No driver has `strlen`, so its loop stands in place of the call.
; RUN: snapshot %s --stop-after=lower-c-library
target triple = "spir64"

declare i64 @strlen(ptr)

define i64 @f(ptr %text) {
  %length = call i64 @strlen(ptr %text)
  ret i64 %length
}
