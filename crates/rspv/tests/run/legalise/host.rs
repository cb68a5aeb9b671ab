//! Runs functions `(out, in)` with `lli`, before and after a trip through SPIR-V.

use std::fmt::Write;

use rspv_testkit::{Random, Sandbox};

/// The bytes that a function may read.
pub const INPUT_SIZE: u32 = 512;
/// The bytes that a function may write.
pub const OUTPUT_SIZE: u32 = 4096;

/// How many inputs each function is run on.
pub const ROUNDS: usize = 24;

const HEADER: &str = "\
target datalayout = \"e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024\"
target triple = \"spir64-unknown-unknown\"
";

/// Asserts that `code` gives valid SPIR-V, in which the functions `names` have the results that
/// they have in `reference`.
pub fn compare(sandbox: &Sandbox, code: &str, reference: &str, names: &[String], flags: &str) {
    sandbox.write("original.ll", format!("{HEADER}{code}"));
    let translated = sandbox.run(&format!(
        "rspv {flags} original.ll -o legal.spv
         spirv-val legal.spv
         rspv -r -S --spirv-target-env=SPV-IR legal.spv -o -"
    ));
    let expected = run(sandbox, "expected.ll", reference, names);
    let found = run(sandbox, "found.ll", &translated, names);
    assert_eq!(expected.lines().count(), names.len());
    let results = expected.lines().zip(found.lines());
    let wrong: Vec<_> =
        names.iter().zip(results).filter(|(_, (a, b))| a != b).map(|(name, _)| name).collect();
    assert!(expected == found, "{wrong:?} differ with flags `{flags}` in {:?}", sandbox.path(""));
}

/// A line for each function, with a hash of all that it wrote.
fn run(sandbox: &Sandbox, file: &str, code: &str, names: &[String]) -> String {
    let mut program = String::new();
    for line in code.lines().filter(|line| !line.starts_with("target ")) {
        let line = line.replace("spir_func ", "");
        let builtin = line.strip_prefix("declare ").filter(|line| line.contains("__spirv_"));
        writeln!(program, "{}", builtin.map_or(line.clone(), define_builtin)).unwrap();
    }
    execute(sandbox, file, &(program + &driver(names)))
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

/// The definition, in plain LLVM IR, of the builtin that `declaration` declares.
fn define_builtin(declaration: &str) -> String {
    let (result, rest) = declaration.split_once(" @").unwrap();
    let (symbol, rest) = rest.split_once('(').unwrap();
    let types: Vec<_> = rest[..rest.rfind(')').unwrap()].split(", ").collect();
    let params: Vec<_> =
        types.iter().zip('a'..).map(|(ty, name)| format!("{ty} %{name}")).collect();
    let (length, name) = symbol.trim_start_matches("_Z").split_once("__spirv_").unwrap();
    let name = &name[..length.parse::<usize>().unwrap() - "__spirv_".len()];
    let name = name.trim_start_matches("ocl_").split("_R").next().unwrap();
    let body = builtin_body(name, result, types[0], &params);
    let end = if result == "void" { "ret void".into() } else { format!("ret {result} %r") };
    format!("define {result} @{symbol}({}) {{\n  {body}\n  {end}\n}}", params.join(", "))
}

/// Instructions that leave the result of a builtin in `%r`. `ty` is that of its first parameter.
fn builtin_body(name: &str, result: &str, ty: &str, params: &[String]) -> String {
    let (all, a, last) = (params.join(", "), &params[0], &params[params.len() - 1]);
    let call = |intrinsic: &str| format!("%r = call {result} @llvm.{intrinsic}({all})");
    let lanes_of = |element: &str| match ty.split_once(" x ") {
        Some((lanes, _)) => format!("{lanes} x {element}>"),
        None => element.into(),
    };
    let truth = lanes_of("i1");
    let widen = if result == truth { "bitcast" } else { "sext" };
    let test = |test: String| format!("%t = {test}\n  %r = {widen} {truth} %t to {result}");
    let class = |classes: u32| test(format!("call {truth} @llvm.is.fpclass({a}, i32 {classes})"));
    let update = |op: &str| format!("%r = atomicrmw {op} {a}, {last} seq_cst");
    match name {
        "s_abs" => format!("%r = call {result} @llvm.abs({a}, i1 false)"),
        "clz" | "ctz" => format!(
            "%r = call {result} @llvm.{}({a}, i1 false)",
            if name == "clz" { "ctlz" } else { "cttz" }
        ),
        "BitCount" => call("ctpop"),
        "BitReverse" => call("bitreverse"),
        "s_add_sat" | "u_add_sat" | "s_sub_sat" | "u_sub_sat" => {
            call(&name.replacen('_', "", 1).replace('_', "."))
        }
        "s_mul_hi" | "u_mul_hi" => {
            let (wide, extend) =
                (lanes_of("i128"), if name == "s_mul_hi" { "sext" } else { "zext" });
            let bits = ty.rsplit('i').next().unwrap().trim_end_matches('>');
            let shift =
                if ty.starts_with('<') { format!("splat (i128 {bits})") } else { bits.into() };
            format!(
                "%x = {extend} {a} to {wide}\n  %y = {extend} {last} to {wide}\n  %p = mul {wide} %x, %y
                 %h = lshr {wide} %p, {shift}\n  %r = trunc {wide} %h to {result}"
            )
        }
        "ConvertFToS" => call("fptosi.sat"),
        "ConvertFToU" => call("fptoui.sat"),
        "ConvertSToF" => format!("%r = sitofp {a} to {result}"),
        "ConvertUToF" => format!("%r = uitofp {a} to {result}"),
        "FConvert" => format!(
            "%r = {} {a} to {result}",
            if ty.contains("double") { "fptrunc" } else { "fpext" }
        ),
        "fmax" => call("maxnum"),
        "fmin" => call("minnum"),
        "mad" => call("fmuladd"),
        "pown" => call("powi"),
        "sinpi" | "cospi" => format!(
            "%x = fmul {a}, 0x400921FB60000000\n  %r = call {ty} @llvm.{}({ty} %x)",
            &name[..3]
        ),
        "frexp" | "modf" => {
            let second = if name == "modf" { ty.into() } else { lanes_of("i32") };
            let pair = format!("{{ {ty}, {second} }}");
            format!(
                "%p = call {pair} @llvm.{name}({a})\n  %s = extractvalue {pair} %p, 1
                 store {second} %s, {last}, align 1\n  %r = extractvalue {pair} %p, 0"
            )
        }
        "IsNan" => class(0x3),
        "IsInf" => class(0x204),
        "IsNormal" => class(0x108),
        "SignBitSet" => {
            let bits = lanes_of(if ty.contains("double") { "i64" } else { "i32" });
            format!(
                "%i = bitcast {a} to {bits}\n  {}",
                test(format!("icmp slt {bits} %i, zeroinitializer"))
            )
        }
        "Ordered" => test(format!("fcmp ord {a}, %b")),
        "Unordered" => test(format!("fcmp uno {a}, %b")),
        "AtomicLoad" => format!("%r = load {result}, {a}"),
        "AtomicStore" => format!("store {last}, {a}"),
        "AtomicExchange" => update("xchg"),
        "AtomicIAdd" => update("add"),
        "AtomicSMin" => update("min"),
        "AtomicCompareExchange" => format!(
            "%p = cmpxchg {a}, {last}, {} seq_cst seq_cst\n  %r = extractvalue {{ {result}, i1 }} %p, 0",
            params[4]
        ),
        same => call(same),
    }
}
