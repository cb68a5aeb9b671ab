; Fortran's arrays, strings and modules, Rust's variants and bit-fields. Version 200 has them all;
; the other dialects show less, and nothing wrong.
; RUN: . %S/Inputs/dialects.sh; trip nonsemantic-shader-200 %s
; RUN: FileCheck %s --input-file trip.ll --check-prefixes=CHECK,RICH
; RUN: . %S/Inputs/dialects.sh; trip ocl-100 %s
; RUN: FileCheck %s --input-file trip.ll --check-prefixes=CHECK,PLAIN
; RUN: . %S/Inputs/dialects.sh; trip nonsemantic-shader-100 %s
; RUN: FileCheck %s --input-file trip.ll --check-prefixes=CHECK,PLAIN

target triple = "spir64"

define spir_func void @solve() !dbg !4 {
  ret void, !dbg !DILocation(line: 9, scope: !DILexicalBlockFile(scope: !4, file: !3, discriminator: 6))
}
; CHECK-DAG: !DILexicalBlockFile(scope: ![[#]], file: ![[#OTHER:]], discriminator: 6)
; CHECK-DAG: ![[#OTHER]] = !DIFile(filename: "body.inc", directory: "/include")

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
; RICH-DAG: !DICompileUnit(language: DW_LANG_Fortran08
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran08, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "solve.f90", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIFile(filename: "/include/body.inc", directory: "/src")
; RICH-DAG: !DIModule(scope: null, name: "numerics", file: ![[#]], line: 2)
; PLAIN-DAG: !DINamespace(name: "numerics"
!4 = distinct !DISubprogram(name: "solve", scope: !DIModule(scope: null, name: "numerics", file: !1, line: 2), file: !1, line: 3, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!10, !11, !12, !13, !14})
!5 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)

; RICH-DAG: !DISubrange(lowerBound: -2, upperBound: 2)
; PLAIN-DAG: !DISubrange(count: 5)
!10 = !DILocalVariable(name: "fixed", scope: !4, type: !DICompositeType(tag: DW_TAG_array_type, baseType: !5, elements: !{!DISubrange(lowerBound: -2, upperBound: 2)}))
; RICH-DAG: dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref)
; PLAIN-DAG: !DIBasicType(tag: DW_TAG_unspecified_type, name: "dynamic array")
!11 = !DILocalVariable(name: "grown", scope: !4, type: !DICompositeType(tag: DW_TAG_array_type, baseType: !5, elements: !{!DISubrange(upperBound: !13)}, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref)))
; RICH-DAG: !DIStringType(name: "character", stringLength: ![[#]])
; PLAIN-DAG: !DIBasicType(tag: DW_TAG_unspecified_type, name: "character")
!12 = !DILocalVariable(name: "label", scope: !4, type: !DIStringType(name: "character", stringLength: !13))
!13 = !DILocalVariable(name: "length", scope: !4, type: !5)
!14 = !DILocalVariable(name: "choice", scope: !4, type: !20)

; CHECK-DAG: ![[#CHOICE:]] = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Choice"
; CHECK-DAG: name: "Some", scope: ![[#CHOICE]], {{.*}}offset: 32
; RICH-DAG: name: "tag", scope: ![[#CHOICE]], {{.*}}size: 3, flags: DIFlagPublic | DIFlagBitField
; PLAIN-DAG: name: "tag", scope: ![[#CHOICE]], baseType: ![[#UNKNOWN:]], size: 3
; PLAIN-DAG: ![[#UNKNOWN]] = !DIBasicType(tag: DW_TAG_unspecified_type
!20 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Choice", size: 64, elements: !{!21})
!21 = distinct !DICompositeType(tag: DW_TAG_variant_part, scope: !20, size: 64, elements: !{!22}, discriminator: !23)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !21, baseType: !5, size: 32, offset: 32, extraData: i32 1)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "tag", scope: !20, baseType: !5, size: 3, flags: DIFlagBitField, extraData: i64 0)
