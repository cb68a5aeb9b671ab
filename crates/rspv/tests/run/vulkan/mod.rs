//! Random programs compute the same on lavapipe as the same LLVM IR does on the host.

mod control_flow;
mod fused;
mod memory;
mod reconvergence;

use rspv_testkit::{Random, Sandbox, sandbox};

/// How many words of the buffer each invocation has to itself.
const WORDS: usize = 32;
const INVOCATIONS: usize = 16;

const SHADER: &str = r#"
target triple = "spirv-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="16,1,1" {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %handle = call target("spirv.VulkanBuffer", [0 x [32 x i32]], 12, 1)
      @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %own = call ptr addrspace(11) @llvm.spv.resource.getpointer(
      target("spirv.VulkanBuffer", [0 x [32 x i32]], 12, 1) %handle, i32 %id)
  %data = addrspacecast ptr addrspace(11) %own to ptr
  call void @program(ptr %data)
  ret void
}"#;

const HOST: &str = r#"
@format = constant [4 x i8] c"%u \00"
declare i32 @printf(ptr, ...)
define i32 @main() {
entry:
  br label %word
word:
  %i = phi i32 [ 0, %entry ], [ %next, %print ]
  %at = getelementptr i32, ptr @words, i32 %i
  %within = urem i32 %i, 32
  %starts = icmp eq i32 %within, 0
  br i1 %starts, label %run, label %print
run:
  call void @program(ptr %at)
  br label %print
print:
  %value = load i32, ptr %at
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 512
  br i1 %more, label %word, label %done
done:
  ret i32 0
}"#;

/// `$RSPV_CASES` asks for more programs than the `usual` number.
fn case_count(usual: u64) -> u64 {
    std::env::var("RSPV_CASES").map_or(usual, |count| count.parse().unwrap())
}

/// Takes `STEM.spv` back, through `opt -O2` and `-O3`, and forward again. Gives the stems of the
/// results, which are valid and have its version, capabilities and extensions.
pub fn optimised_forms(sandbox: &Sandbox, stem: &str) -> [String; 2] {
    ["O2", "O3"].map(|level| {
        let form = format!("{stem}.{level}");
        sandbox.run(&format!(
            "rspv -r {stem}.spv -o - | opt -{level} -S -o {form}.ll
             rspv {form}.ll -o {form}.spv
             spirv-val --target-env vulkan1.3 {form}.spv
             needs() {{ spirv-dis $1 | grep -E 'Version:|OpCapability|OpExtension' | sort; }}
             diff <(needs {stem}.spv) <(needs {form}.spv) >&2"
        ));
        form
    })
}

/// Runs `define internal void @program(ptr %data)` on random words, as it is and optimised, and
/// after a trip back through the optimiser.
fn compare_with_host(name: &str, cases: u64, generate: fn(&mut Random) -> String) {
    let sandbox = sandbox!(name);
    for seed in 0..case_count(cases) {
        let mut random = Random::new(seed);
        let program = generate(&mut random);
        let words: Vec<_> =
            (0..WORDS * INVOCATIONS).map(|_| random.below(1 << 32).to_string()).collect();
        let initialiser = words.join(", i32 ");
        sandbox.write(
            "host.ll",
            format!("{HOST}\n@words = global [512 x i32] [i32 {initialiser}]\n{program}"),
        );
        sandbox.write("plain.ll", format!("{SHADER}\n{program}"));
        let expected = sandbox.run("opt -O2 -S plain.ll -o optimised.ll; lli -O0 host.ll");
        for form in ["plain", "optimised"] {
            sandbox.run(&format!("rspv {form}.ll -o {form}.spv; spirv-val --target-env vulkan1.3 {form}.spv # seed {seed}"));
        }
        let [second, third] = optimised_forms(&sandbox, "plain");
        for form in ["plain", "optimised", &second, &third] {
            let found = sandbox.run_shader(&format!("{form}.spv 0=buffer=u32:{}", words.join(",")));
            assert!(
                found.trim() == expected.trim(),
                "seed {seed} differs in {}",
                sandbox.path(form).display()
            );
        }
    }
}

#[test]
fn any_control_flow_graph_keeps_its_meaning() {
    compare_with_host("vulkan-control-flow", 24, control_flow::program);
}

#[test]
fn any_access_to_memory_keeps_its_meaning() {
    compare_with_host("vulkan-memory", 12, memory::program);
}
