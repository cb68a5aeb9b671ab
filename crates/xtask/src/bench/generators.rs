//! Writes LLVM IR that has many of one thing.

/// Gives the body of a module with this many of its thing.
pub type Generator = fn(usize) -> String;

pub const AXES: &[(&str, Generator)] = &[
    ("kernels", kernels),
    ("blocks", blocks),
    ("allocas", allocas),
    ("phis", phis),
    ("phi parents", phi_parents),
    ("constants", constants),
    ("types", types),
    ("builtin calls", builtin_calls),
    ("nesting", nesting),
    ("debug nodes", debug_nodes),
];

const PARAMETERS: &str = "(ptr addrspace(1) %out, i32 %n)";

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|i| text(i) + "\n").collect()
}

fn store(value: &str) -> String {
    format!("store i32 {value}, ptr addrspace(1) %out")
}

fn kernel(name: &str, body: &str) -> String {
    format!("define spir_kernel void @{name}{PARAMETERS} {{\nentry:\n{body}\nret void\n}}\n")
}

fn kernels(count: usize) -> String {
    each(count, |i| kernel(&format!("k{i}"), &store("%n")))
}

fn blocks(count: usize) -> String {
    let chain = each(count, |i| {
        format!("%c{i} = icmp eq i32 %n, {i}\nbr i1 %c{i}, label %exit, label %b{i}\nb{i}:")
    });
    kernel("k", &format!("{chain}br label %exit\nexit:"))
}

fn allocas(count: usize) -> String {
    let slots = each(count, |i| format!("%a{i} = alloca i32"));
    kernel(
        "k",
        &(slots + &each(count, |i| format!("store i32 %n, ptr %a{i}"))),
    )
}

fn phis(count: usize) -> String {
    let phis = each(count, |i| {
        format!(
            "%p{i} = phi i32 [{i}, %entry], [%p{}, %loop]",
            (i + 1) % count
        )
    });
    let latch = "%more = icmp ult i32 %p0, %n\nbr i1 %more, label %loop, label %exit";
    kernel("k", &format!("br label %loop\nloop:\n{phis}{latch}\nexit:"))
}

/// An instruction holds at most 65,535 words, so each phi joins a fifth of the blocks.
fn phi_parents(count: usize) -> String {
    each(5, |k| {
        let cases = each(count / 5, |i| format!("i32 {i}, label %b{i}"));
        let arms = each(count / 5, |i| format!("b{i}:\nbr label %exit"));
        let parents = each(count / 5, |i| format!(", [{i}, %b{i}]"));
        let join = format!("exit:\n%p = phi i32 [%n, %entry]{parents}{}", store("%p"));
        kernel(
            &format!("k{k}"),
            &format!("switch i32 %n, label %exit [{cases}]\n{arms}{join}"),
        )
    })
}

fn constants(count: usize) -> String {
    each(count, |i| {
        format!("@c{i} = addrspace(2) constant [2 x i32] [i32 {i}, i32 1]")
    })
}

fn types(count: usize) -> String {
    let structs = each(count, |i| {
        format!("%t{i} = type {{ i32, [{} x i8] }}", i + 1)
    });
    structs + &kernel("k", &each(count, |i| format!("%a{i} = alloca %t{i}")))
}

fn builtin_calls(count: usize) -> String {
    let calls = each(count, |i| {
        format!("%v{i} = call spir_func i32 @_Z3maxii(i32 %n, i32 {i})")
    });
    kernel("k", &calls) + "declare spir_func i32 @_Z3maxii(i32, i32)"
}

/// Loops inside loops.
fn nesting(depth: usize) -> String {
    let headers = each(depth, |i| format!("br label %head{i}\nhead{i}:"));
    let latches = each(depth, |i| {
        format!(
            "br i1 %more, label %head{}, label %after{i}\nafter{i}:",
            depth - 1 - i
        )
    });
    kernel(
        "k",
        &format!("%more = icmp eq i32 %n, 0\n{headers}{latches}"),
    )
}

fn debug_nodes(count: usize) -> String {
    let body = each(count, |i| {
        let place = format!("!DILocation(line: {}, scope: !3)", i + 1);
        format!(
            "#dbg_value(i32 %n, !{}, !DIExpression(), {place})\n{}, !dbg {place}",
            i + 5,
            store("%n")
        )
    });
    let variables = each(count, |i| {
        format!(
            "!{} = !DILocalVariable(name: \"v{i}\", scope: !3, file: !2, type: !4)",
            i + 5
        )
    });
    format!(
        r#"define spir_kernel void @k{PARAMETERS} !dbg !3 {{
{body}ret void
}}
!llvm.module.flags = !{{!0}}
!llvm.dbg.cu = !{{!1}}
!0 = !{{i32 2, !"Debug Info Version", i32 3}}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "/")
!3 = distinct !DISubprogram(name: "k", file: !2, type: !DISubroutineType(types: !{{null}}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
{variables}"#
    )
}
