//! Runs functions `(out, in)` with `lli`, before and after a trip through SPIR-V.

use rspv_testkit::{Random, Sandbox, for_host};

/// The bytes that a function may read.
pub const INPUT_SIZE: u32 = 512;
/// The bytes that a function may write.
pub const OUTPUT_SIZE: u32 = 4096;

/// How many inputs each function is run on.
pub const ROUNDS: usize = 24;

/// Asserts that `code` gives valid SPIR-V, in which the functions `names` have the results that
/// they have in `reference`, also after a driver's optimiser.
pub fn compare(sandbox: &Sandbox, code: &str, reference: &str, names: &[String], flags: &str) {
    sandbox.write("original.ll", code);
    let translated = sandbox.run(&format!(
        "rspv --mtriple=spir64 {flags} original.ll -o legal.spv
         spirv-val legal.spv
         rspv -r -S --spirv-target-env=SPV-IR legal.spv -o -"
    ));
    let expected = run(sandbox, "expected.ll", reference, names);
    assert_eq!(expected.lines().count(), names.len());
    sandbox.write("back.ll", for_host(&translated));
    // That pass makes loads of booleans that the host gets wrong.
    let optimised = sandbox.run("opt -O2 -disable-vector-combine -S back.ll");
    for (file, code) in [("found.ll", &translated), ("optimised.ll", &optimised)] {
        let found = run(sandbox, file, code, names);
        let results = expected.lines().zip(found.lines());
        let wrong: Vec<_> =
            names.iter().zip(results).filter(|(_, (a, b))| a != b).map(|(name, _)| name).collect();
        assert!(
            expected == found,
            "{wrong:?} differ with flags `{flags}` in {:?}",
            sandbox.path(file)
        );
    }
}

/// A line for each function, with a hash of all that it wrote.
fn run(sandbox: &Sandbox, file: &str, code: &str, names: &[String]) -> String {
    execute(sandbox, file, &(for_host(code) + &driver(names)))
}

/// What a program prints.
pub fn execute(sandbox: &Sandbox, file: &str, program: &str) -> String {
    sandbox.write(file, program);
    sandbox.run(&format!(
        "opt -passes=lower-matrix-intrinsics,scalarizer {file} | lli -O0 --jit-kind=mcjit"
    ))
}

/// Inputs of every mixture, from all bits clear to all set.
pub fn inputs() -> Vec<u8> {
    let mut random = Random::new(1);
    let mut byte = |round: usize| match (round, random.below(4)) {
        (0, _) | (2..6, 1..) => 0,
        (1, _) | (6..10, 1..) => 0xff,
        (10..14, kind) => [0, 0x7f, 0x80, 0xff][kind],
        _ => random.below(256) as u8,
    };
    (0..ROUNDS * INPUT_SIZE as usize).map(|at| byte(at / INPUT_SIZE as usize)).collect()
}

fn driver(names: &[String]) -> String {
    let inputs = inputs();
    let (size, words) = (inputs.len(), OUTPUT_SIZE / 8);
    let bytes: String = inputs.iter().map(|byte| format!("\\{byte:02x}")).collect();
    let calls: String =
        names.iter().map(|name| format!("  call void @try(ptr @{name})\n")).collect();
    format!(
        r#"
@inputs = addrspace(1) global [{size} x i8] c"{bytes}", align 128
@output = addrspace(1) global [{words} x i64] zeroinitializer, align 128
@format = constant [5 x i8] c"%lx\0a\00"
declare i32 @printf(ptr, ...)
define void @try(ptr %function) {{
entry:
  br label %round
round:
  %at = phi i64 [0, %entry], [%next, %more]
  %before = phi i64 [0, %entry], [%hash, %more]
  %in = getelementptr i8, ptr addrspace(1) @inputs, i64 %at
  call void %function(ptr addrspace(1) @output, ptr addrspace(1) %in)
  br label %word
word:
  %index = phi i64 [0, %round], [%further, %word]
  %partial = phi i64 [%before, %round], [%hash, %word]
  %place = getelementptr i64, ptr addrspace(1) @output, i64 %index
  %data = load i64, ptr addrspace(1) %place
  store i64 0, ptr addrspace(1) %place
  %mixed = xor i64 %partial, %data
  %spread = mul i64 %mixed, 6364136223846793005
  %hash = call i64 @llvm.fshl(i64 %spread, i64 %spread, i64 29)
  %further = add i64 %index, 1
  %hashed = icmp eq i64 %further, {words}
  br i1 %hashed, label %more, label %word
more:
  %next = add i64 %at, {INPUT_SIZE}
  %done = icmp eq i64 %next, {size}
  br i1 %done, label %exit, label %round
exit:
  call i32 (ptr, ...) @printf(ptr @format, i64 %hash)
  ret void
}}
define i32 @main() {{
{calls}  ret i32 0
}}
"#
    )
}
