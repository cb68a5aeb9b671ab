//! Random GLSL sees the same lanes in each ballot after a trip through LLVM's optimiser.

use rspv_testkit::{Random, sandbox};

const PRELUDE: &str = "#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { uint results[]; };
uint hash, dice;
void vote(uint place) { hash = hash * 31 + subgroupBallot(true).x + place; }
uint roll(uint sides) { dice = dice * 1664525 + 1013904223; return (dice >> 20) % sides; }
";

const MAIN: &str = "void main() {
  hash = 0;
  dice = results[gl_LocalInvocationIndex];
  program();
  vote(0);
  results[gl_LocalInvocationIndex] = hash;
}";

/// A few statements, the last of which may leave its loop or its function.
fn statements(random: &mut Random, depth: usize, in_loop: bool) -> String {
    let mut text = String::new();
    for _ in 0..1 + random.below(2) {
        let kind = if depth == 0 { 0 } else { random.below(8) };
        let mut inner = |in_loop| statements(random, depth - 1, in_loop);
        text += &match kind {
            0 => String::new(),
            1 => format!("if (roll(2) == 0) {{ {} }}", inner(in_loop)),
            2 => {
                format!("if (roll(3) == 0) {{ {} }} else {{ {} }}", inner(in_loop), inner(in_loop))
            }
            3 => format!(
                "switch (roll(3)) {{ case 0: {} break; case 1: {} break; }}",
                inner(in_loop),
                inner(in_loop)
            ),
            // The optimiser unrolls or removes these two.
            4 => format!("for (uint i = 0; i < {}; i++) {{ {} }}", 1 + depth % 3, inner(true)),
            5 => format!("do {{ {} }} while (false);", inner(true)),
            _ => format!("for (uint i = roll(3); i < 4; i++) {{ {} }}", inner(true)),
        };
        if random.below(3) > 0 {
            text += &format!("vote({});\n", random.below(100));
        }
    }
    let leave = match random.below(8) {
        0 => "return",
        1 | 2 if in_loop => "break",
        3 if in_loop => "continue",
        _ => return text,
    };
    text + &format!("if (roll(3) == 0) {{ vote({}); {leave}; }}\n", random.below(100))
}

#[test]
fn ballots_survive_a_round_trip() {
    let sandbox = sandbox!("vulkan-reconvergence");
    for seed in 0..super::case_count(12) {
        let body = statements(&mut Random::new(seed), 4, false);
        sandbox.write("in.comp", format!("{PRELUDE}void program() {{ {body} }}\n{MAIN}"));
        sandbox.run(&format!(
            "glslang --quiet -V --target-env vulkan1.3 in.comp -o original.spv # seed {seed}
             rspv -r -S original.spv -o plain.ll
             rspv plain.ll
             spirv-val --target-env vulkan1.3 plain.spv"
        ));
        let [second, third] = super::optimised_forms(&sandbox, "original");
        let run = |form| sandbox.run_shader(&format!("{form}.spv 0=buffer=u32:1,2,3,4,5,6,7,8"));
        let expected = run("original");
        for form in ["plain", &second, &third] {
            assert_eq!(run(form), expected, "seed {seed}, {form}");
        }
    }
}
