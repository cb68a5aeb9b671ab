//! Makes a module that rspv wrote for `SPV-IR` one that the host can run.

/// The text of `module` for no target but with its data layout, and a definition of each builtin that it declares.
pub fn for_host(module: &str) -> String {
    let lines = module.lines().filter(|line| !line.starts_with("target triple"));
    let adapt = |line: &str| {
        let line = line.replace("spir_func ", "");
        let builtin = line.strip_prefix("declare ").filter(|line| line.contains("__spirv_"));
        builtin.map(define_builtin).unwrap_or(line) + "\n"
    };
    lines.map(adapt).collect()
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
