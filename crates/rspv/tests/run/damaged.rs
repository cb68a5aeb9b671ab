//! Damaged input gives a result or an error, and never a panic or a signal.
//!
//! `$RSPV_MUTATIONS` sets how many damaged copies of each module are tried.

use rspv::{Action, ErrorKind, Job, LlvmForm, SpirvForm};
use rspv_testkit::{Random, Sandbox, sandbox};

const KERNEL: &str = "
typedef struct { int key; float4 value; } Entry;
constant Entry defaults[2] = {{1, (float4)(2)}, {3, (float4)(4)}};
constant sampler_t nearest = CLK_FILTER_NEAREST;
kernel void k(global Entry *entries, read_only image2d_t image, local atomic_int *count, int n) {
  Entry copy = defaults[n & 1];
  for (int i = get_global_id(0); i < n; i += 3)
    switch (entries[i].key) {
    case 1: copy.value += read_imagef(image, nearest, (int2)(i, n)); break;
    case 7: copy.key = atomic_fetch_add(count, work_group_reduce_max(i)); break;
    default: copy.value.xy = sin(vload2(i, (global float *)entries)); barrier(CLK_LOCAL_MEM_FENCE);
    }
  printf(\"%d\", isnan(copy.value.x));
  entries[n] = copy;
}";

const SHADER: &str = "#version 450
layout(constant_id = 0) const int COUNT = 4;
layout(binding = 0) uniform Block { mat4 transform; vec4 weights[4]; };
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;
void main() {
  for (int i = 0; i < COUNT; i++)
    if (place.x > weights[i].y) colour += transform * texture(image, place); else discard;
}";

const COMPUTE_SHADER: &str = "
typedef unsigned int uint;
RWStructuredBuffer<int> values;
[numthreads(4, 1, 1)] void main(vector<uint, 3> id : SV_DispatchThreadID) {
  int seen[4] = {0, 0, 0, 0};
  for (int i = 0; i < values[0]; i++)
    if (values[i] > 3) seen[i & 3] += i * id.y; else if (i > 9) break;
  values[id.x] = seen[id.x];
}";

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("RSPV_MUTATIONS").map_or(300, |count| count.parse().unwrap())
}

/// Drops, swaps or overwrites a few of `units`, which are words or the tokens of text.
fn mutate<T: Clone>(units: &[T], seed: u64, tweak: impl Fn(&T, &mut Random) -> T) -> Vec<T> {
    let (mut units, mut random) = (units.to_vec(), Random::new(seed));
    for _ in 0..=random.below(2) {
        let (at, other) = (random.below(units.len()), random.below(units.len()));
        match random.below(8) {
            0 => drop(units.remove(at)),
            1 => units.swap(at, other),
            2 | 3 => units[at] = units[other].clone(),
            _ => units[at] = tweak(&units[at], &mut random),
        }
    }
    units
}

fn damage(module: &[u8], form: SpirvForm, seed: u64) -> Vec<u8> {
    if form == SpirvForm::Binary {
        let words = mutate(module.as_chunks().0, seed, |&word, random| {
            let word = u32::from_le_bytes(word);
            let choices = [
                word ^ 1 << random.below(32),
                word.wrapping_add(1),
                word.wrapping_sub(1),
                random.below(64) as u32,
                u32::MAX,
            ];
            choices[random.below(choices.len())].to_le_bytes()
        });
        return words.concat();
    }
    let oddities =
        ["0 ", "-1 ", "4294967296 ", "1e999 ", "0x ", "\" ", "% ", "= ", "\n", "é ", "| "];
    let tokens: Vec<_> = str::from_utf8(module).unwrap().split_inclusive([' ', '\n']).collect();
    mutate(&tokens, seed, |_, random| oddities[random.below(oddities.len())]).concat().into_bytes()
}

fn is_own_fault(result: &rspv::Result<Vec<u8>>) -> bool {
    result.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::Internal(_)))
}

/// Tries damaged copies of `a.spv` in each form. One that causes a panic is kept in the sandbox.
fn survives_damage(sandbox: &Sandbox) {
    let actions = [
        Action::Reverse(LlvmForm::Bitcode),
        Action::Convert(SpirvForm::Text),
        Action::Convert(SpirvForm::Assembly),
    ];
    let (mut refused, mut panicked) = (0, Vec::new());
    for form in [SpirvForm::Binary, SpirvForm::Text, SpirvForm::Assembly] {
        let module = Job::new(Action::Convert(form)).run(&sandbox.read("a.spv")).unwrap();
        Job::new(actions[0]).run(&module).unwrap();
        for seed in seeds() {
            let input = damage(&module, form, seed);
            let results = actions.map(|action| Job::new(action).run(&input));
            refused += u64::from(results[0].is_err());
            if results.iter().any(is_own_fault) {
                panicked.push(sandbox.path(&format!("{form:?}-{seed}")));
                sandbox.write(&format!("{form:?}-{seed}"), input);
            }
        }
    }
    assert!(panicked.is_empty(), "{panicked:#?}");
    assert!(refused > seeds().end, "only {refused} were refused, so the damage is too mild");
}

fn compiled_kernel(name: &str, flags: &str) -> Sandbox {
    let sandbox = sandbox!(name);
    sandbox.write("a.cl", KERNEL);
    sandbox.run(&format!(
        "clang --target=spir64 -cl-std=CL2.0 {flags} -c -emit-llvm a.cl -o a.bc && rspv a.bc"
    ));
    sandbox
}

#[test]
fn a_damaged_kernel_causes_no_panic() {
    survives_damage(&compiled_kernel("damaged-kernel", "-O2"));
}

#[test]
fn damaged_debug_info_causes_no_panic() {
    survives_damage(&compiled_kernel("damaged-debug-info", "-O1 -g"));
}

#[test]
fn a_damaged_shader_causes_no_panic() {
    let sandbox = sandbox!("damaged-shader");
    sandbox.write("a.frag", SHADER);
    sandbox.run("glslang -V a.frag -o a.spv");
    survives_damage(&sandbox);
}

#[test]
fn bitcode_with_a_flipped_bit_gives_a_result_or_a_plain_error() {
    let sandbox = compiled_kernel("damaged-bitcode", "-O2 -g");
    for seed in seeds() {
        let (mut bitcode, mut random) = (sandbox.read("a.bc"), Random::new(seed));
        let at = random.below(bitcode.len());
        bitcode[at] ^= 1 << random.below(8);
        let result = Job::new(Action::Forward(SpirvForm::Binary)).run(&bitcode);
        assert!(!is_own_fault(&result), "seed {seed}: {result:?}");
    }
}

/// Moves lines and swaps values, which often gives IR that parses and does not verify.
fn scramble(text: &str, seed: u64) -> String {
    let (mut lines, mut random): (Vec<_>, _) =
        (text.lines().map(String::from).collect(), Random::new(seed));
    let code: Vec<_> = (0..lines.len()).filter(|&at| lines[at].starts_with("  ")).collect();
    let at = random.below(code.len());
    let (one, other) = (code[at], code[(at + random.below(12)) % code.len()]);
    let last_value = |line: &str| {
        let rest = &line[line.rfind('%')?..];
        Some(rest.split([',', ')', ' ']).next()?.to_owned())
    };
    match (random.below(2), last_value(&lines[one]), lines[other].split_whitespace().next()) {
        (0, Some(old), Some(new)) if new.starts_with('%') => {
            lines[one] = lines[one].replace(&old, new)
        }
        _ => lines.swap(one, other),
    }
    lines.join("\n")
}

#[test]
fn bitcode_is_refused_as_invalid_exactly_if_llvm_refuses_it() {
    let sandbox = sandbox!("damaged-ir");
    sandbox.write("a.cl", KERNEL);
    sandbox.write("a.hlsl", COMPUTE_SHADER);
    let kernel = "clang --target=spir64 -cl-std=CL2.0 -O2 -fno-discard-value-names -S a.cl";
    let shader = "clang -cc1 -triple spirv-unknown-vulkan1.3-compute -hlsl-entry main -O1 a.hlsl";
    let mut refused = 0;
    for compile in [kernel, shader] {
        sandbox.run(&format!("{compile} -emit-llvm -o a.ll"));
        let text = String::from_utf8(sandbox.read("a.ll")).unwrap();
        for seed in seeds().step_by(3) {
            sandbox.write("b.ll", scramble(&text, seed));
            if !sandbox.try_run("llvm-as -disable-verify b.ll").status.success() {
                continue;
            }
            let is_valid = sandbox.try_run("opt -disable-output b.bc").status.success();
            let result = Job::new(Action::Forward(SpirvForm::Binary)).run(&sandbox.read("b.bc"));
            let status = result.as_ref().map_or_else(rspv::status::of_error, |_| 0);
            assert!(status != 70 && (status == 11) != is_valid, "seed {seed}: {result:?}");
            refused += u64::from(!is_valid);
        }
    }
    assert!(refused > seeds().end / 10, "only {refused} were refused, so the damage is too mild");
}
