; Calls of OpenCL C become operations, and loads of builtin variables.
; RUN: snapshot %s --stop-after=lower-builtins
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z3maxmm(i64, i64)

define i64 @f() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %most = call spir_func i64 @_Z3maxmm(i64 %id, i64 4)
  ret i64 %most
}
