//! Shader modules that have many of one thing.

use super::{Axis, each};

pub const AXES: &[Axis] = &[
    ("shader branches", branches),
    ("shader early exits", early_exits),
    ("shader loops", loops),
    ("shader nesting", nesting),
    ("shader switch cases", switch_cases),
    ("shader variables", variables),
    ("shader buffers", buffers),
    ("shader calls", calls),
    ("shader call depth", call_depth),
    ("shader entry points", entry_points),
];

const BUFFER: &str = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
const OUT: &str = "ptr addrspace(11) %out";

/// Makes `%NAME` a pointer into the buffer at `binding`.
fn bind(name: &str, binding: usize) -> String {
    format!(
        "%{name}.buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 {binding}, i32 1, i32 0, ptr null)
        %{name} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %{name}.buffer, i32 0)"
    )
}

/// A compute shader in whose `body` the buffer is `%out`, and its first element is `%n`.
fn shader(name: &str, body: &str) -> String {
    format!(
        r#"define void @{name}() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
        {}
        %n = load i32, {OUT}
        {body}
        ret void
        }}
        "#,
        bind("out", 0)
    )
}

/// Goes on to `%b{i}` unless the buffer holds `i`, and then to `other`.
fn test(i: usize, other: &str) -> String {
    format!(
        "%v{i} = load i32, {OUT}
        %c{i} = icmp eq i32 %v{i}, {i}
        br i1 %c{i}, label %{other}, label %b{i}
        b{i}: store i32 {i}, {OUT}"
    )
}

fn branches(count: usize) -> String {
    let body =
        each(count, |i| format!("{}\nbr label %join{i}\njoin{i}:", test(i, &format!("join{i}"))));
    shader("main", &body)
}

fn early_exits(count: usize) -> String {
    shader("main", &(each(count, |i| test(i, "exit")) + "br label %exit\nexit:"))
}

fn loops(count: usize) -> String {
    let body =
        each(count, |i| format!("br label %head{i}\nhead{i}:\n{}", test(i, &format!("head{i}"))));
    shader("main", &body)
}

/// Loops inside loops, in a hundred shaders. SPIR-V bounds their depth.
fn nesting(count: usize) -> String {
    let depth = count / 100;
    let headers = each(depth, |i| format!("br label %head{i}\nhead{i}: store i32 %n, {OUT}"));
    let nest = headers + &each(depth, |i| test(i, &format!("head{}", depth - 1 - i)));
    each(100, |i| shader(&format!("main{i}"), &nest))
}

/// SPIR-V allows a switch 16,383 cases.
fn switch_cases(count: usize) -> String {
    each(5, |k| {
        let cases = each(count / 5, |i| format!("i32 {i}, label %b{i}"));
        let arms = each(count / 5, |i| format!("b{i}: store i32 {i}, {OUT}\nbr label %exit"));
        shader(&format!("main{k}"), &format!("switch i32 %n, label %exit [{cases}]\n{arms}exit:"))
    })
}

/// Each variable is set in a branch, and read at the end.
fn variables(count: usize) -> String {
    let slots = each(count, |i| format!("%a{i} = alloca i32\nstore i32 %n, ptr %a{i}"));
    let branches = each(count, |i| {
        let test = test(i, &format!("join{i}"));
        format!("{test}\nstore i32 {i}, ptr %a{i}\nbr label %join{i}\njoin{i}:")
    });
    let reads = each(count, |i| format!("%r{i} = load i32, ptr %a{i}\nstore i32 %r{i}, {OUT}"));
    shader("main", &(slots + &branches + &reads))
}

fn buffers(count: usize) -> String {
    let stores = each(count, |i| {
        format!("{}\nstore i32 %n, ptr addrspace(11) %p{i}", bind(&format!("p{i}"), i + 1))
    });
    shader("main", &stores)
}

/// A function that takes a pointer into a buffer, and so must be inlined.
fn helper(i: usize, body: &str) -> String {
    format!("define internal void @f{i}({OUT}) {{\n{body}\nret void\n}}\n")
}

fn calls(count: usize) -> String {
    shader("main", &each(count, |_| format!("call void @f0({OUT})")))
        + &helper(0, &(test(0, "exit") + "\nbr label %exit\nexit:"))
}

fn call_depth(depth: usize) -> String {
    let chain =
        each(depth, |i| helper(i, &format!("store i32 {i}, {OUT}\ncall void @f{}({OUT})", i + 1)));
    shader("main", &format!("call void @f0({OUT})")) + &chain + &helper(depth, "")
}

fn entry_points(count: usize) -> String {
    each(count, |i| shader(&format!("main{i}"), &format!("store i32 {i}, {OUT}")))
}
