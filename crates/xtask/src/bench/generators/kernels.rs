//! Kernel modules that have many of one thing.

use super::{Axis, each};

pub const AXES: &[Axis] = &[
    ("kernels", kernels),
    ("kernels on one call graph", shared_call_graph),
    ("blocks", blocks),
    ("switch cases", switch_cases),
    ("allocas", allocas),
    ("phis", phis),
    ("phi parents", phi_parents),
    ("constants", constants),
    ("globals", globals),
    ("types", types),
    ("pointer chain", pointer_chain),
    ("odd integers", odd_integers),
    ("builtin calls", builtin_calls),
    ("intrinsic calls", intrinsic_calls),
    ("nesting", nesting),
    ("hinted loops", hinted_loops),
    ("hinted nesting", hinted_nesting),
    ("debug nodes", debug_nodes),
    ("debug scopes", debug_scopes),
    ("inlined calls", inlined_calls),
    ("debug types", debug_types),
    ("debug functions", debug_functions),
];

const PARAMETERS: &str = "(ptr addrspace(1) %out, i32 %n)";

fn store(value: &str) -> String {
    format!("store i32 {value}, ptr addrspace(1) %out")
}

fn kernel(name: &str, body: &str) -> String {
    format!("define spir_kernel void @{name}{PARAMETERS} {{\nentry:\n{body}\nret void\n}}\n")
}

fn kernels(count: usize) -> String {
    each(count, |i| kernel(&format!("k{i}"), &store("%n")))
}

/// Every kernel calls one chain of functions, whose last uses a builtin variable and a barrier.
fn shared_call_graph(count: usize) -> String {
    let call = |i| format!("call spir_func void @f{i}{PARAMETERS}");
    let function = |i, body| {
        format!("define internal spir_func void @f{i}{PARAMETERS} {{\n{body}\nret void\n}}")
    };
    let last = "%id = call spir_func i64 @_Z13get_global_idj(i32 0)
        store i64 %id, ptr addrspace(1) %out
        call spir_func void @_Z7barrierj(i32 1)";
    each(count, |i| kernel(&format!("k{i}"), &call(0)) + &function(i, call(i + 1)))
        + &function(count, last.into())
        + "declare spir_func i64 @_Z13get_global_idj(i32) declare spir_func void @_Z7barrierj(i32)"
}

fn blocks(count: usize) -> String {
    let chain = each(count, |i| {
        format!("%c{i} = icmp eq i32 %n, {i}\nbr i1 %c{i}, label %exit, label %b{i}\nb{i}:")
    });
    kernel("k", &format!("{chain}br label %exit\nexit:"))
}

/// All the cases of a switch lead to one phi. An instruction holds at most 65,535 words.
fn switch_cases(count: usize) -> String {
    each(5, |k| {
        let cases = each(count / 5, |i| format!("i32 {i}, label %exit"));
        let parents = ", [1, %entry]".repeat(count / 5);
        let body = format!(
            "switch i32 %n, label %other [{cases}]
            other: br label %exit
            exit: %p = phi i32 [%n, %other]{parents}\n{}",
            store("%p")
        );
        kernel(&format!("k{k}"), &body)
    })
}

fn allocas(count: usize) -> String {
    let slots = each(count, |i| format!("%a{i} = alloca i32"));
    kernel("k", &(slots + &each(count, |i| format!("store i32 %n, ptr %a{i}"))))
}

fn phis(count: usize) -> String {
    let phis =
        each(count, |i| format!("%p{i} = phi i32 [{i}, %entry], [%p{}, %loop]", (i + 1) % count));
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
        kernel(&format!("k{k}"), &format!("switch i32 %n, label %exit [{cases}]\n{arms}{join}"))
    })
}

fn constants(count: usize) -> String {
    each(count, |i| format!("@c{i} = addrspace(2) constant [2 x i32] [i32 {i}, i32 1]"))
}

/// Each kernel has a variable of its own.
fn globals(count: usize) -> String {
    each(count, |i| {
        format!("@g{i} = internal addrspace(3) global [4 x i32] undef\n")
            + &kernel(&format!("k{i}"), &format!("store i32 %n, ptr addrspace(3) @g{i}"))
    })
}

fn types(count: usize) -> String {
    let structs = each(count, |i| format!("%t{i} = type {{ i32, [{} x i8] }}", i + 1));
    structs + &kernel("k", &each(count, |i| format!("%a{i} = alloca %t{i}")))
}

/// Only the last of these pointers shows what they point to.
fn pointer_chain(count: usize) -> String {
    let pointer = "ptr addrspace(1)";
    let chain =
        each(count, |i| format!("%p{} = select i1 %c, {pointer} %p{i}, {pointer} null", i + 1));
    let first = format!("%c = icmp eq i32 %n, 0\n%p0 = freeze {pointer} %out");
    kernel("k", &format!("{first}\n{chain}store float 1.0, {pointer} %p{count}"))
}

fn odd_integers(count: usize) -> String {
    let chain = each(count, |i| format!("br label %b{i}\nb{i}:\n%v{} = sdiv i33 %v{i}, 3", i + 1));
    let last = format!("store i33 %v{count}, ptr addrspace(1) %out");
    kernel("k", &format!("%v0 = zext i32 %n to i33\n{chain}{last}"))
}

fn builtin_calls(count: usize) -> String {
    let calls = each(count, |i| format!("%v{i} = call spir_func i32 @_Z3maxii(i32 %n, i32 {i})"));
    kernel("k", &calls) + "declare spir_func i32 @_Z3maxii(i32, i32)"
}

fn intrinsic_calls(count: usize) -> String {
    let calls = each(count, |i| {
        format!(
            "%v{i} = call i32 @llvm.fshl.i32(i32 %n, i32 {i}, i32 %n)
            call void @llvm.memset.p1.i32(ptr addrspace(1) %out, i8 1, i32 %v{i}, i1 false)"
        )
    });
    kernel("k", &calls)
}

fn nesting(depth: usize) -> String {
    nested_loops(depth, |_| String::new())
}

fn hinted_nesting(depth: usize) -> String {
    nested_loops(depth, |i| format!(", !llvm.loop !{i}")) + &loop_hints(depth)
}

/// Loops inside loops. `attachment` gives the end of each one's back edge.
fn nested_loops(depth: usize, attachment: fn(usize) -> String) -> String {
    let headers = each(depth, |i| format!("br label %head{i}\nhead{i}:"));
    let latches = each(depth, |i| {
        let (head, attachment) = (depth - 1 - i, attachment(i));
        format!("br i1 %more, label %head{head}, label %after{i}{attachment}\nafter{i}:")
    });
    kernel("k", &format!("%more = icmp eq i32 %n, 0\n{headers}{latches}"))
}

fn hinted_loops(count: usize) -> String {
    let loops = each(count, |i| {
        format!(
            "br label %head{i}
            head{i}: br i1 %more, label %head{i}, label %after{i}, !llvm.loop !{i}
            after{i}:"
        )
    });
    kernel("k", &format!("%more = icmp eq i32 %n, 0\n{loops}")) + &loop_hints(count)
}

fn loop_hints(count: usize) -> String {
    each(count, |i| format!("!{i} = distinct !{{!{i}, !{{!\"llvm.loop.unroll.disable\"}}}}"))
}

/// Nodes 0 to 4 of a module with debug info. Node 3 is for its kernel, and 4 is a type.
const DEBUG_UNIT: &str = r#"
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "/")
!3 = distinct !DISubprogram(name: "k", file: !2, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
"#;

fn debug_kernel(body: &str, nodes: &str) -> String {
    format!(
        "define spir_kernel void @k{PARAMETERS} !dbg !3 {{\n{body}ret void\n}}{DEBUG_UNIT}{nodes}"
    )
}

/// A store on this line, with a variable that has this scope and type.
fn described_store(line: usize, scope: usize, ty: usize) -> String {
    let place = format!("!DILocation(line: {}, scope: !{scope})", line + 1);
    let variable =
        format!("!DILocalVariable(name: \"v{line}\", scope: !{scope}, file: !2, type: !{ty})");
    format!(
        "#dbg_value(i32 %n, {variable}, !DIExpression(), {place})\n{}, !dbg {place}",
        store("%n")
    )
}

fn debug_nodes(count: usize) -> String {
    debug_kernel(&each(count, |i| described_store(i, 3, 4)), "")
}

fn debug_scopes(count: usize) -> String {
    let scopes = each(count, |i| {
        format!("!{} = distinct !DILexicalBlock(scope: !3, file: !2, line: {i})", i + 5)
    });
    debug_kernel(&each(count, |i| described_store(i, i + 5, 4)), &scopes)
}

/// Each store is inlined one call deeper than the last.
fn inlined_calls(count: usize) -> String {
    let callee = "!5 = distinct !DISubprogram(name: \"f\", file: !2, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !1)
        !6 = distinct !DILocation(line: 1, scope: !3)\n";
    let place = |i| {
        format!("!{} = distinct !DILocation(line: {i}, scope: !5, inlinedAt: !{})", i + 7, i + 6)
    };
    let stores = each(count, |i| format!("store i32 %n, ptr addrspace(1) %out, !dbg !{}", i + 7));
    debug_kernel(&stores, &(callee.to_owned() + &each(count, place)))
}

/// Structs that point to themselves.
fn debug_types(count: usize) -> String {
    let structs = each(count, |i| {
        let own = i + 5;
        let pointer =
            format!("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{own}, size: 64)");
        let member = format!(
            "!DIDerivedType(tag: DW_TAG_member, name: \"next\", scope: !{own}, file: !2, baseType: {pointer}, size: 64)"
        );
        format!(
            "!{own} = distinct !DICompositeType(tag: DW_TAG_structure_type, name: \"s{i}\", file: !2, size: 64, elements: !{{{member}}})"
        )
    });
    debug_kernel(&each(count, |i| described_store(i, 3, i + 5)), &structs)
}

fn debug_functions(count: usize) -> String {
    let functions = each(count, |i| {
        let (own, body) = (i + 5, described_store(i, i + 5, 4));
        format!(
            "define spir_func void @f{i}{PARAMETERS} !dbg !{own} {{\n{body}\nret void\n}}
            !{own} = distinct !DISubprogram(name: \"f{i}\", file: !2, type: !DISubroutineType(types: !{{null}}), spFlags: DISPFlagDefinition, unit: !1)"
        )
    });
    debug_kernel("", &functions)
}
