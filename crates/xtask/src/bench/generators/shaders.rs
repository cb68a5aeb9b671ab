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
    ("shader pointer steps", pointer_steps),
    ("shader pointer choices", pointer_choices),
    ("shader chosen variables", chosen_variables),
    ("shader back edges", back_edges),
    ("shader deep breaks", deep_breaks),
    ("shader irreducible phis", irreducible_phis),
    ("shader interpreter", interpreter),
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

/// Each pointer is a step from the last, by an amount that only the buffer knows.
fn pointer_steps(count: usize) -> String {
    let steps = each(count, |i| {
        let step = format!("%p{0} = getelementptr i32, ptr %p{i}, i32 %by{i}", i + 1);
        format!("%by{i} = load i32, {OUT}\n{step}\nstore i32 {i}, ptr %p{}", i + 1)
    });
    shader(
        "main",
        &format!("%p0 = alloca [64 x i32]\n{steps}%r = load i32, ptr %p0\nstore i32 %r, {OUT}"),
    )
}

/// `%p{i + 1}` is `%p{i}` or `other`.
fn choice(i: usize, other: &str) -> String {
    format!("%c{i} = icmp eq i32 %n, {i}\n%p{} = select i1 %c{i}, ptr {other}, ptr %p{i}", i + 1)
}

/// Each pointer is the last or a step from it, and is stored through.
fn pointer_choices(count: usize) -> String {
    let choices = each(count, |i| {
        let step = format!("%q{i} = getelementptr i32, ptr %p{i}, i32 1");
        format!("{step}\n{}\nstore i32 {i}, ptr %p{}", choice(i, &format!("%q{i}")), i + 1)
    });
    shader(
        "main",
        &format!("%p0 = alloca [64 x i32]\n{choices}%r = load i32, ptr %p0\nstore i32 %r, {OUT}"),
    )
}

/// Each pointer is the last or one to a variable of its own, and is stored through.
fn chosen_variables(count: usize) -> String {
    let slots = each(count, |i| format!("%a{i} = alloca i32"));
    let choices = each(count, |i| {
        format!("{}\nstore i32 {i}, ptr %p{}", choice(i, &format!("%a{i}")), i + 1)
    });
    let end = format!("%r = load i32, ptr %p0\nstore i32 %r, {OUT}");
    shader("main", &format!("%p0 = alloca i32\n{slots}{choices}{end}"))
}

/// One loop with many latches, each with its own number and pointer for the header's phis.
fn back_edges(count: usize) -> String {
    let incoming =
        |value: &dyn Fn(usize) -> String| each(count, |i| format!(", [{}, %from{i}]", value(i)));
    let latches = each(count, |i| {
        let step = format!("%q{i} = getelementptr i32, ptr %p, i32 {}", i % 7);
        format!("br label %from{i}\nfrom{i}:\n{step}\n{}", test(i, "head"))
    });
    let body = format!(
        "%cells = alloca [64 x i32]
        br label %start
        start: br label %head
        head: %sum = phi i32 [0, %start] {}
        %p = phi ptr [%cells, %start] {}
        store i32 %sum, ptr %p
        {latches}%r = load i32, ptr %cells\nstore i32 %r, {OUT}",
        incoming(&|i| format!("%v{i}")),
        incoming(&|i| format!("%q{i}")),
    );
    shader("main", &body)
}

/// Loops inside loops, in five shaders. Each may leave all of them, with a value of its own, and
/// sets a variable that the outermost reads.
fn deep_breaks(count: usize) -> String {
    let depth = count / 5;
    let headers = each(depth, |i| {
        let test = test(depth + i, "exit");
        format!("br label %head{i}\nhead{i}:\n{test}\nstore i32 %v{}, ptr %last", depth + i)
    });
    let latches = each(depth, |i| test(i, &format!("head{}", depth - 1 - i)));
    let left = each(depth, |i| format!(", [%v{}, %head{i}]", depth + i));
    let body = format!(
        "%last = alloca i32\n{headers}{latches}br label %end
        end: %seen = load i32, ptr %last
        br label %exit
        exit: %r = phi i32 [%seen, %end] {left}store i32 %r, {OUT}"
    );
    each(5, |k| shader(&format!("main{k}"), &body))
}

/// A row of blocks that is entered at both ends. Each goes to either neighbour, and has a phi.
fn irreducible_phis(count: usize) -> String {
    let len = count / 5;
    let blocks = each(len, |i| {
        let (before, after) = ((i + len - 1) % len, (i + 1) % len);
        let entered = if i == 0 || i == len / 2 { ", [%n, %start]" } else { "" };
        format!(
            "b{i}: %x{i} = phi i32 [%y{before}, %go{before}], [%y{after}, %go{after}]{entered}
            %y{i} = mul i32 %x{i}, {i}
            store i32 %y{i}, {OUT}
            %z{i} = icmp eq i32 %y{i}, 0
            br i1 %z{i}, label %exit, label %go{i}
            go{i}: %c{i} = icmp slt i32 %y{i}, 0
            br i1 %c{i}, label %b{before}, label %b{after}"
        )
    });
    let start = format!(
        "br label %start\nstart: %c = icmp eq i32 %n, 0\nbr i1 %c, label %b0, label %b{}",
        len / 2
    );
    each(5, |k| shader(&format!("main{k}"), &format!("{start}\n{blocks}exit:")))
}

/// A switch in a loop, each of whose cases copies one variable to the next.
fn interpreter(count: usize) -> String {
    let len = count / 5;
    let slots = each(len, |i| format!("%a{i} = alloca i32\nstore i32 %n, ptr %a{i}"));
    let cases = each(len, |i| format!("i32 {i}, label %b{i}"));
    let arms = each(len, |i| {
        let next = (i + 1) % len;
        format!(
            "b{i}: %v{i} = load i32, ptr %a{i}\nstore i32 %v{i}, ptr %a{next}\nstore i32 %v{i}, {OUT}\nbr label %head"
        )
    });
    let head = format!("head: %code = load i32, {OUT}\nswitch i32 %code, label %exit [{cases}]");
    each(5, |k| shader(&format!("main{k}"), &format!("{slots}br label %head\n{head}\n{arms}exit:")))
}
