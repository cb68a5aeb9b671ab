; Where a dialect has no form for an expression or a value, the variable is optimised out.
; RUN: . %S/Inputs/dialects.sh; trip ocl-100 %s
; RUN: FileCheck %s --input-file trip.ll --check-prefixes=CHECK,PLAIN
; RUN: . %S/Inputs/dialects.sh; trip nonsemantic-shader-100 %s
; RUN: FileCheck %s --input-file trip.ll --check-prefixes=CHECK,PLAIN
; RUN: . %S/Inputs/dialects.sh; trip nonsemantic-shader-200 %s
; RUN: FileCheck %s --input-file trip.ll --check-prefixes=CHECK,RICH

target triple = "spir64"

define spir_func i32 @f(i32 %a, i32 %b, ptr %p, i1 %c) !dbg !4 {
entry:
; CHECK: #dbg_value(i32 %a, ![[#V:]], !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value),
    #dbg_value(i32 %a, !5, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !6)
; PLAIN-NEXT: #dbg_value(i32 undef, ![[#V]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
; RICH-NEXT: #dbg_value(i32 %a, ![[#V]], !DIExpression(DW_OP_consts, 18446744073709551613, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32),
    #dbg_value(i32 %a, !5, !DIExpression(DW_OP_consts, 18446744073709551613, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32), !6)
; PLAIN-NEXT: #dbg_value(i32 undef, ![[#V]], !DIExpression(),
; RICH-NEXT: #dbg_value(i32 %a, ![[#V]], !DIExpression(DW_OP_plus_uconst, 4294967296, DW_OP_stack_value),
    #dbg_value(i32 %a, !5, !DIExpression(DW_OP_plus_uconst, 4294967296, DW_OP_stack_value), !6)
; PLAIN-NEXT: #dbg_value(i32 %b, ![[#V]], !DIExpression(DW_OP_stack_value),
; RICH-NEXT: #dbg_value(!DIArgList(i32 %b), ![[#V]], !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value),
    #dbg_value(!DIArgList(i32 %b), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !6)
; CHECK-NEXT: #dbg_value(i32 undef, ![[#V]], !DIExpression(),
    #dbg_value(!DIArgList(i32 %a, i32 %b), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !6)
  %field = getelementptr i8, ptr %p, i64 8
; PLAIN: #dbg_value(ptr %field, ![[#]], !DIExpression(DW_OP_deref),
; RICH: #dbg_declare(ptr %field, ![[#]], !DIExpression(),
    #dbg_declare(ptr %field, !7, !DIExpression(), !6)
  br i1 %c, label %side, label %join

side:
  %sum = add i32 %a, %b
  br label %join

; LLVM lets a record name a value that does not dominate it, and SPIR-V does not.
; CHECK: join:
; CHECK-NEXT: #dbg_value(i32 undef, ![[#V]],
join:
    #dbg_value(i32 %sum, !5, !DIExpression(), !6)
  ret i32 %a, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "v", scope: !4, file: !1, line: 2, type: !3)
!6 = !DILocation(line: 2, column: 1, scope: !4)
!7 = !DILocalVariable(name: "w", scope: !4, file: !1, line: 3, type: !3)
