//! Legalised code computes what the original does: both run on the host, on the same inputs.

mod arithmetic;
mod effects;
mod host;
mod intrinsics;
mod kernel;
mod shader;
mod types;
mod undefined;

use rspv_testkit::sandbox;

/// How many kernels share one module, and so one run of each tool.
const BATCH: u64 = 50;

/// Every extension but those that spirv-val lacks, or that the host runs or lays out otherwise.
const NEARLY_ALL: &str = "--spirv-ext=+all,-SPV_EXT_shader_atomic_float_add,\
    -SPV_EXT_shader_atomic_float16_add,-SPV_EXT_shader_atomic_float_min_max,-SPV_KHR_fma,\
    -SPV_INTEL_16bit_atomics,-SPV_INTEL_arbitrary_precision_integers";

/// SPIR's own data layout, and others whose integers, floats, vectors and structs lie elsewhere.
const LAYOUTS: [&str; 4] = [
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024",
    "e-i64:64-i128:128",
    "e-i64:32-f64:32-v96:32-v192:64",
    "e-i16:16-i64:64-v64:32-v256:64-a:32",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a setting is a number"))
}

/// `RSPV_SEEDS` says how many kernels to try, and `RSPV_FIRST_SEED` where to start.
#[test]
fn random_kernels_compute_the_same_after_translation() {
    let sandbox = sandbox!("legalise-random");
    let first = setting("RSPV_FIRST_SEED", 0);
    let end = first + setting("RSPV_SEEDS", 7 * BATCH);
    let flags = [
        "",
        "--spirv-max-version=1.1",
        "--spirv-ext=+SPV_KHR_untyped_pointers,+SPV_KHR_bit_instructions",
        "--spirv-ext=+SPV_KHR_poison_freeze",
        "--spirv-max-version=1.4",
        NEARLY_ALL,
        &format!("{NEARLY_ALL},-SPV_KHR_untyped_pointers"),
    ];
    for start in (first..end).step_by(BATCH as usize) {
        let seeds = start..end.min(start + BATCH);
        let names: Vec<_> = seeds.clone().map(|seed| format!("k{seed}")).collect();
        let [code, reference] = [false, true].map(|for_host| {
            seeds.clone().map(|seed| kernel::generate(seed, false, for_host)).collect::<String>()
        });
        let batch = (start / BATCH) as usize;
        let (flags, layout) = (flags[batch % flags.len()], LAYOUTS[batch % LAYOUTS.len()]);
        let [code, reference] =
            [code, reference].map(|it| format!("target datalayout = \"{layout}\"\n{it}"));
        host::compare(&sandbox, &code, &reference, &names, flags);
    }
}

/// `RSPV_SHADER_SEEDS` says how many to try.
#[test]
fn random_shaders_compute_the_same_on_lavapipe() {
    const BATCH: u64 = 10;
    let sandbox = sandbox!("legalise-random-shaders");
    let first = setting("RSPV_FIRST_SEED", 0);
    let end = first + setting("RSPV_SHADER_SEEDS", 2 * BATCH);
    for start in (first..end).step_by(BATCH as usize) {
        shader::compare(&sandbox, start..end.min(start + BATCH));
    }
}
