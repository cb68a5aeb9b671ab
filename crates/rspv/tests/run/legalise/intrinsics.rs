//! Each of LLVM's target-independent intrinsics is translated, with its meaning, or refused by name.

use std::fs;

use rspv_ir::Llvm;
use rspv_testkit::{llvm_bin_dir, sandbox};

use super::host;

/// Rows of `names | result type | arguments`; see the head of the file.
const SAMPLES: &str = include_str!("intrinsics.txt");

/// The values that the samples use.
const OPERANDS: &str = "
  %a = load i32, ptr addrspace(1) %in
  %v = load <4 x i32>, ptr addrspace(1) %in
  %in.16 = getelementptr i8, ptr addrspace(1) %in, i64 16
  %b = load i32, ptr addrspace(1) %in.16
  %w = load <4 x i32>, ptr addrspace(1) %in.16
  %in.32 = getelementptr i8, ptr addrspace(1) %in, i64 32
  %u = load <6 x i32>, ptr addrspace(1) %in.32, align 4
  %m = icmp slt <4 x i32> %w, zeroinitializer
  %c = icmp slt i32 %a, %b
  %n = urem i32 %b, 5
  %low = and i32 %b, 31
  %d = add i32 %low, 2
  %i = and <4 x i32> %w, splat (i32 7)
  %j = add <4 x i32> %i, splat (i32 1)
  %small = srem <4 x i32> %v, splat (i32 1000)
  %whole = sitofp <4 x i32> %small to <4 x float>
  %x = fdiv <4 x float> %whole, splat (float 8.0)
  %y = uitofp <4 x i32> %j to <4 x float>
  %f = extractelement <4 x float> %x, i32 1
  %g = extractelement <4 x float> %y, i32 1
  %h = fdiv float 1.0, %g
  %wide = fpext float %f to double
  %from = getelementptr i32, ptr addrspace(1) %in, <4 x i32> %i
  %to = getelementptr i32, ptr addrspace(1) %out, <4 x i32> %i
  %local = alloca [16 x i32]
  store <6 x i32> %u, ptr %local, align 4
  
  %out.4 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store <4 x i32> %v, ptr addrspace(1) %out
  %lengths = insertelement <4 x i32> poison, i32 %n, i32 0
  %length = shufflevector <4 x i32> %lengths, <4 x i32> poison, <4 x i32> zeroinitializer
  %inside = icmp ult <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %length
  %active = and <4 x i1> %m, %inside
  %result = getelementptr i8, ptr addrspace(1) %out, i64 256
";

/// Each intrinsic in the file, with its result type and arguments.
fn samples() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let rows = SAMPLES.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    rows.flat_map(|row| {
        let mut cells = row.split('|').map(str::trim);
        let (names, result, arguments) =
            (cells.next().unwrap(), cells.next().unwrap(), cells.next());
        names.split(' ').map(move |name| (name, result, arguments.unwrap_or_default()))
    })
}

fn function(symbol: &str, name: &str, result: &str, arguments: &str) -> String {
    let long = |text: &str| {
        let shorthands = [
            ("V ", "<4 x i32> "),
            ("F ", "<4 x float> "),
            ("M ", "<4 x i1> "),
            ("P ", "ptr addrspace(1) "),
        ];
        let text = format!("{text} ")
            .replace("EVL", "M %m, i32 %n")
            .replace("ROUND", "metadata !\"round.dynamic\", EXCEPT")
            .replace("EXCEPT", "metadata !\"fpexcept.ignore\"")
            .replace("PS ", "<4 x ptr addrspace(1)> align 4 ");
        shorthands.iter().fold(text, |text, (short, long)| text.replace(short, long))
    };
    let (ty, observed) =
        result.strip_prefix('?').map_or((result, result != "void"), |ty| (ty, false));
    let (ty, arguments) = (long(ty), long(arguments));
    let mut code = format!("call {ty} @llvm.{name}({arguments})");
    if observed {
        // Inactive lanes are undefined.
        let is_partial = name.contains("vp.") && ty.starts_with("<4") && name != "vp.merge";
        let kept = if is_partial { "<4 x i1> %active" } else { "i1 true" };
        code = format!(
            "%r = {code}\n  %s = select {kept}, {ty} %r, {ty} zeroinitializer\n  store {ty} %s, ptr addrspace(1) %result"
        );
    }
    format!(
        "define spir_func void @{symbol}(ptr addrspace(1) %out, ptr addrspace(1) %in) convergent {{{OPERANDS}  {code}
           %left = load <6 x i32>, ptr %local, align 4
           %out.512 = getelementptr i8, ptr addrspace(1) %out, i64 512
           store <6 x i32> %left, ptr addrspace(1) %out.512\n  ret void\n}}\n"
    )
}

#[test]
fn translated_intrinsics_keep_their_meaning() {
    let runs = |(_, result, _): &(_, &str, _)| !["refused", "elsewhere"].contains(result);
    let (names, code): (Vec<_>, String) = (samples().filter(runs).enumerate())
        .map(|(index, (name, result, arguments))| {
            let symbol = format!("{name}.{index}");
            (symbol.clone(), function(&symbol, name, result, arguments))
        })
        .unzip();
    host::compare(&sandbox!("legalise-intrinsics"), &code, &code, &names, "");
}

#[test]
fn every_intrinsic_is_translated_or_refused() {
    let list =
        fs::read_to_string(llvm_bin_dir().join("../include/llvm/IR/IntrinsicEnums.inc")).unwrap();
    let names: Vec<_> =
        list.lines().filter_map(|line| line.split_once("// llvm.")?.1.split(' ').next()).collect();
    assert!(names.len() > 400, "LLVM's list has moved");
    for name in names {
        let covers = |row: &str| {
            row == name || row.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        };
        let (_, result, _) =
            samples().find(|(row, ..)| covers(row)).unwrap_or_else(|| panic!("{name} has no row"));
        let has_op = Llvm::from_intrinsic(&format!("llvm.{name}")).is_some();
        assert!(result == "elsewhere" || has_op == (result != "refused"), "{name}");
    }
}
