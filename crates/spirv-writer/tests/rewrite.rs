//! SPIR-V through the reader, the verifier and the writer, with no LLVM in between.

use rspv_ir::{Extension, ExtensionSet, ForwardOptions, Result, Version, verify};
use rspv_spirv_reader::{from_assembly, from_binary, from_text, read};
use rspv_spirv_writer::{to_assembly, to_text, write};
use rspv_testkit::Random;

const KERNEL: &str = include_str!("kernel.spvasm");

/// Reads `words` and writes them again, with what they need worked out afresh.
fn rewrite(words: &[u32], max_version: Version, extensions: ExtensionSet) -> Result<Vec<u32>> {
    let mut module = read(words, &Default::default())?;
    verify(&module, rspv_ir::Stage::Read)?;
    (module.capabilities, module.extensions, module.version) = Default::default();
    write(&module, &ForwardOptions { max_version, extensions, ..Default::default() })
}

fn rewritten(source: &str, max_version: Version, extensions: &[Extension]) -> Result<String> {
    let words = from_assembly(source.as_bytes())?;
    to_assembly(&rewrite(&words, max_version, extensions.iter().copied().collect())?)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn only_what_is_used_is_written_and_declared() {
    let text = rewritten(KERNEL, Version::V1_6, &[]).unwrap();
    assert_has(
        &text,
        &["Version: 1.4", "OpCapability Int64", "OpTypeForwardPointer", " 4294967296 %"],
    );
    assert!(!text.contains("Float64") && !text.contains("OpTypeFloat 64"), "{text}");
    assert_eq!(text.matches("Alignment 8").count(), 2);
}

#[test]
fn hints_follow_the_allowed_version_and_extensions() {
    let oldest = rewritten(KERNEL, Version::V1_0, &[]).unwrap();
    assert_has(&oldest, &["Version: 1.0", " None\n               OpBranchConditional"]);
    assert!(!oldest.contains("NoSignedWrap"));
    let extensions =
        [Extension::SPV_KHR_no_integer_wrap_decoration, Extension::SPV_INTEL_fpga_loop_controls];
    let extended = rewritten(KERNEL, Version::V1_3, &extensions).unwrap();
    assert_has(
        &extended,
        &[
            "Version: 1.1",
            "NoSignedWrap",
            "integer_wrap",
            "DependencyLength|InitiationIntervalALTERA 3 5\n",
        ],
    );
}

#[test]
fn the_interface_lists_what_callees_use_from_version_1_4() {
    let listed = |version| {
        let text = rewritten(KERNEL, version, &[]).unwrap();
        text.lines().find_map(|line| line.split_once("\"main\"")).unwrap().1.matches('%').count()
    };
    assert_eq!([listed(Version::V1_3), listed(Version::V1_4)], [0, 1]);
}

#[test]
fn what_is_no_hint_is_refused_by_name() {
    let refusal = |instruction, version| {
        let source = KERNEL.replace("OpIAdd %int %index %step", instruction);
        rewritten(&source, version, &[]).unwrap_err().to_string()
    };
    assert_has(
        &refusal("OpBitReverse %int %step", Version::V1_6),
        &["+SPV_KHR_bit_instructions", "OpBitReverse"],
    );
    assert_has(&refusal("OpPtrDiff %int %head %head", Version::V1_3), &["RequiresVersion", "1.4"]);
}

#[test]
fn a_long_struct_is_continued_and_joined_again() {
    let members = |count| " %int".repeat(count);
    let long =
        format!("%row{}\nOpTypeStructContinuedINTEL{}\n%link =", members(60_000), members(10_000));
    let source = KERNEL.replace("%row\n%link =", &long);
    assert_has(
        &rewritten(&source, Version::V1_6, &[]).unwrap_err().to_string(),
        &["InvalidWordCount"],
    );
    let text = rewritten(&source, Version::V1_6, &[Extension::SPV_INTEL_long_composites]).unwrap();
    let rest = text.lines().find(|line| line.contains("OpTypeStructContinuedINTEL")).unwrap();
    assert_eq!(rest.matches('%').count(), 70_003 - 65_533);
}

#[test]
fn every_form_gives_back_the_same_words() {
    let words = from_assembly(KERNEL.as_bytes()).unwrap();
    let big_endian: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(from_binary(&big_endian).unwrap(), words);
    assert_eq!(from_text(to_text(&words).unwrap().as_bytes()).unwrap(), words);
    assert_eq!(from_assembly(to_assembly(&words).unwrap().as_bytes()).unwrap(), words);
}

#[test]
fn the_verifier_names_the_instruction_at_fault() {
    let cases = [
        (
            "OpIAdd %int %index %step",
            "OpIAdd %int %index %key",
            "OpIAdd: operand 1 has the wrong type",
        ),
        (
            "OpIAdd %int %index %step",
            "OpIAdd %int %index %int",
            "OpIAdd: operand 1 is of the wrong kind",
        ),
        ("OpIAdd %int %index %step", "OpIAdd %int %index %sum", "not defined on every path"),
        ("OpIAdd %int %index %step", "OpIAdd %int %index %value", "cannot be used here"),
        ("OpIAdd %int %index %step", "OpIAdd %int %index %absent", "never defined"),
        ("%zero %entry %sum %loop", "%zero %entry", "not its block's predecessors"),
        ("%head %zero %one", "%head %zero %size", "an index selects nothing"),
        ("%new %old 1 2", "%new %old 1 4", "a lane that is not there"),
        ("%pair %half %half", "%pair %half", "wrong number of parts"),
        ("OpReturnValue %value", "OpReturn", "the function returns a value"),
        ("OpReturnValue %value", "", "does not end with a terminator"),
        ("%int %count", "%int %main", "its result is not the callee's"),
        ("OpTypeStruct %link", "OpTypeStruct %node", "used by value before it is defined"),
        ("OpTypeArray %pair", "OpTypeArray %row", "past the limit"),
    ];
    for (good, bad, fault) in cases {
        assert_has(
            &rewritten(&KERNEL.replace(good, bad), Version::V1_6, &[]).unwrap_err().to_string(),
            &[fault],
        );
    }
}

/// Whatever is accepted must be accepted again once written.
#[test]
fn damaged_words_give_a_module_or_an_error() {
    let sound = from_assembly(KERNEL.as_bytes()).unwrap();
    let mut accepted = 0;
    for seed in 0..3000 {
        let (mut random, mut words) = (Random::new(seed), sound.clone());
        for _ in 0..=random.below(2) {
            let at = random.below(words.len());
            words[at] = match random.below(3) {
                0 => words[at] ^ 1 << random.below(20),
                1 => random.below(50) as u32,
                _ => words[random.below(words.len())],
            };
        }
        assert_eq!(to_text(&words).is_ok(), to_assembly(&words).is_ok(), "seed {seed}");
        if let Ok(written) = rewrite(&words, Version::V1_6, ExtensionSet::all()) {
            let again = rewrite(&written, Version::V1_6, ExtensionSet::all());
            assert_eq!(again.err(), None, "seed {seed}");
            accepted += 1;
        }
    }
    assert!((100..2000).contains(&accepted), "{accepted}");
}
