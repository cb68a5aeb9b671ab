; A trap reaches the callers that call through a pointer, and a function of another module that was
; not to come back may do so.
; RUN: rspv --spirv-ext=+SPV_INTEL_function_pointers %s -o %t.spv
; RUN: rspv -r -S %t.spv -o - | sed '/^target/d; s/spir_func//' | opt -O2 -o %t.bc
; RUN: lli --extra-module=%t.bc %S/Inputs/steps.ll
target triple = "spir64"

@methods = addrspace(1) global [2 x ptr] [ptr @harmless, ptr @fatal]
@reached = addrspace(1) global i32 0

define internal spir_func i32 @harmless(ptr addrspace(1) %p) {
  ret i32 1
}

define internal spir_func i32 @fatal(ptr addrspace(1) %p) {
  store i16 0, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @reached, i64 2)
  call void @llvm.trap()
  unreachable
}

define internal spir_func i32 @dispatch(i64 %index) {
  %slot = getelementptr ptr, ptr addrspace(1) @methods, i64 %index
  %method = load ptr, ptr addrspace(1) %slot
  %result = call spir_func i32 %method(ptr addrspace(1) null)
  ret i32 %result
}

declare spir_func i32 @getpid()

define internal spir_func void @give_up() {
  %ignored = call spir_func i32 @getpid()
  unreachable
}

define spir_func void @steps(i1 %gives_up) {
  %first = call spir_func i32 @dispatch(i64 0)
  store i32 %first, ptr addrspace(1) @reached
  br i1 %gives_up, label %quit, label %call
quit:
  call spir_func void @give_up()
  br label %end
call:
  %second = call spir_func i32 @dispatch(i64 1)
  br label %end
end:
  store i32 2, ptr addrspace(1) @reached
  ret void
}
