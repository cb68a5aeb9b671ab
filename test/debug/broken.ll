; Debug info that LLVM's verifier refuses is dropped, and the code is translated.
; RUN: rspv -S %s -o - | FileCheck %s --implicit-check-not=Debug
; CHECK: OpReturn

target triple = "spir64"

define spir_func void @f() !dbg !3 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "without a unit", spFlags: DISPFlagDefinition)
