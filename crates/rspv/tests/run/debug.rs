//! Long chains of scopes, types and inlined calls go there and back.

use std::fmt::Write;

use rspv_testkit::sandbox;

const LENGTH: usize = 20_000;

const HEAD: &str = r#"
target triple = "spir64"
define spir_func void @f(i32 %n) !dbg !3 {
    #dbg_value(i32 %n, !4, !DIExpression(), !5)
  ret void, !dbg !5
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = distinct !DILexicalBlock(scope: !3, file: !1, line: 1)
!12 = distinct !DILocation(line: 1, scope: !3)
"#;

/// A variable at the end of a chain of each kind. Each link is three nodes: type, scope and call.
fn chains() -> String {
    let mut text = HEAD.to_owned();
    for link in 1..=LENGTH {
        let (ty, inner) = (10 + 3 * link, 7 + 3 * link);
        let shapes = [
            format!("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{inner}, size: 64)"),
            format!("!DIDerivedType(tag: DW_TAG_typedef, name: \"t{link}\", baseType: !{inner})"),
            format!(
                "distinct !DICompositeType(tag: DW_TAG_structure_type, name: \"s{link}\", size: 64, \
                 elements: !{{!DIDerivedType(tag: DW_TAG_member, name: \"m\", baseType: !{inner}, size: 64)}})"
            ),
        ];
        writeln!(text, "!{ty} = {}", shapes[link % 3]).unwrap();
        writeln!(
            text,
            "!{} = distinct !DILexicalBlock(scope: !{}, file: !1, line: 2)",
            ty + 1,
            inner + 1
        )
        .unwrap();
        writeln!(
            text,
            "!{} = distinct !DILocation(line: 3, scope: !3, inlinedAt: !{})",
            ty + 2,
            inner + 2
        )
        .unwrap();
    }
    let (ty, scope, call) = (10 + 3 * LENGTH, 11 + 3 * LENGTH, 12 + 3 * LENGTH);
    writeln!(text, "!4 = !DILocalVariable(name: \"deep\", scope: !{scope}, type: !{ty})").unwrap();
    writeln!(text, "!5 = !DILocation(line: 4, scope: !{scope}, inlinedAt: !{call})").unwrap();
    text
}

#[test]
fn long_chains_come_back_whole() {
    let sandbox = sandbox!("debug-chains");
    sandbox.write("a.ll", chains());
    for dialect in ["ocl-100", "nonsemantic-shader-100"] {
        let back = sandbox.run(&format!(
            "rspv --spirv-debug-info-version={dialect} a.ll -o a.spv && rspv -r -S a.spv -o -"
        ));
        assert_eq!(back.matches("!DILexicalBlock(").count(), LENGTH + 1);
        assert_eq!(back.matches("distinct !DILocation(").count(), LENGTH + 1);
        assert_eq!(back.matches("DW_TAG_structure_type").count(), (LENGTH + 1) / 3);
    }
}
