//! The round-trip gate catches each kind of damage to a translation.

use rspv::round_trip::{self, Translator};
use rspv::{Action, Job, LlvmForm, SpirvForm};

const KERNEL: &str = r#"
target triple = "spir64"

@table = addrspace(2) constant [2 x i32] [i32 11, i32 22]

define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) !reqd_work_group_size !0 !dbg !3 {
  %difference = sub nsw i32 %a, %b, !dbg !5
    #dbg_value(i32 %difference, !6, !DIExpression(), !5)
  store i32 %difference, ptr addrspace(1) %out
  store i32 1234, ptr addrspace(1) %out
  ret void, !dbg !DILocation(line: 3, column: 7, scope: !3)
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!4}
!0 = !{i32 64, i32 2, i32 1}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "/")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocalVariable(name: "gap", scope: !3, file: !2, line: 2, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
"#;

const SHADER: &str = "#version 450
layout(local_size_x = 8) in;
layout(set = 1, binding = 3) buffer Block { uint first; layout(offset = 48) uint second; };
void main() { second = first; }";

/// Replaces text in the output of every translation in one direction.
struct Damage {
    in_text_of: Action,
    from: &'static str,
    to: &'static str,
}

impl Translator for Damage {
    fn translate(&mut self, job: &Job, input: &[u8]) -> rspv::Result<Vec<u8>> {
        if std::mem::discriminant(&job.action) != std::mem::discriminant(&self.in_text_of) {
            return job.run(input);
        }
        let text = Job { action: self.in_text_of, ..job.clone() }.run(input)?;
        Ok(String::from_utf8(text).unwrap().replace(self.from, self.to).into_bytes())
    }
}

/// The fault that the gate finds in `input` when `from` becomes `to`. Undamaged, it must find none.
fn fault(input: &[u8], in_text_of: Action, from: &'static str, to: &'static str) -> String {
    let job = Job::new(in_text_of);
    round_trip::check(input, &job, &mut Damage { in_text_of, from, to: from }).unwrap();
    let damaged = round_trip::check(input, &job, &mut Damage { in_text_of, from, to });
    damaged.expect_err(from).to_string()
}

#[track_caller]
fn assert_shows(fault: &str, step: &str, shown: &str) {
    assert!(fault.starts_with(step) && fault.contains(shown), "{fault}");
}

#[test]
fn damage_to_the_code_is_caught() {
    let cases = [
        ("store i32 1234", "; store i32 1234", "-  Store"),
        ("i32 %a, %b", "i32 %b, %a", "ISub"),
        ("i32 1234", "i32 1235", "1235"),
        ("sub nsw", "sub", "NoSignedWrap"),
    ];
    for (from, to, shown) in cases {
        let fault = fault(KERNEL.as_bytes(), Action::Reverse(LlvmForm::Text), from, to);
        assert_shows(&fault, "comparing the code", shown);
    }
}

#[test]
fn damage_to_what_a_kernel_module_shows_is_caught() {
    let cases = [
        ("OpEntryPoint Kernel", "; ", "- kernel @k"),
        ("LocalSize 64 2", "LocalSize 64 4", "reqd_work_group_size 64 4"),
        (" 22\n", " 23\n", "- variable @table"),
        ("\"gap\"", "\"gone\"", "- variable gap"),
        ("\"int\"", "\"long\"", "gap at line 2: is int"),
        (" 3 7\n", " 4 7\n", "returns at line 3"),
    ];
    for (from, to, shown) in cases {
        let fault = fault(KERNEL.as_bytes(), Action::Forward(SpirvForm::Assembly), from, to);
        assert!(
            fault.contains(shown) || from.starts_with("OpEntry") && fault.contains("entry"),
            "{fault}"
        );
    }
}

#[test]
fn a_changed_signature_and_invalid_output_are_caught() {
    let reverse = |from, to| fault(KERNEL.as_bytes(), Action::Reverse(LlvmForm::Text), from, to);
    assert_shows(
        &reverse("i32 %b)", "i32 %b, i8 %c)"),
        "comparing the LLVM IR",
        "has 4 parameters",
    );
    assert_shows(&reverse("i32 %a, %b", "i32 %difference, %b"), "reverse", "InvalidLlvmModule");
}

#[test]
fn damage_to_the_interface_of_a_shader_is_caught() {
    let sandbox = rspv_testkit::sandbox!("gate-shader");
    sandbox.write("a.comp", SHADER);
    sandbox.run("glslang -V --target-env vulkan1.3 a.comp -o a.spv");
    let cases = [
        ("Binding 3", "Binding 4", "Binding 3"),
        ("Offset 48", "Offset 32", "{0, 48}"),
        ("OpEntryPoint GLCompute", "OpEntryPoint TaskEXT", "main"),
    ];
    for (from, to, shown) in cases {
        let fault = fault(&sandbox.read("a.spv"), Action::Forward(SpirvForm::Assembly), from, to);
        assert_shows(&fault, "comparing", shown);
    }
}

#[test]
fn a_shader_that_asks_for_more_is_caught() {
    let sandbox = rspv_testkit::sandbox!("gate-needs");
    sandbox.write("a.comp", SHADER);
    sandbox.run("glslang -V --target-env vulkan1.2 a.comp -o a.spv");
    let cases = [
        ("OpCapability Shader", "OpCapability Shader\nOpCapability Int64", "capability Int64"),
        ("OpMemoryModel", "OpExtension \"SPV_KHR_multiview\"\nOpMemoryModel", "SPV_KHR_multiview"),
        ("Version: 1.5", "Version: 1.6", "1.5 became 1.6"),
    ];
    for (from, to, shown) in cases {
        let fault = fault(&sandbox.read("a.spv"), Action::Forward(SpirvForm::Assembly), from, to);
        assert_shows(&fault, "comparing the needs", shown);
    }
}
