//! Runs random functions on the host, and as a compute shader with one invocation for each input.

use std::fmt::Write;
use std::ops::Range;

use rspv_ir::Capability;
use rspv_testkit::Sandbox;

use super::host::{self, INPUT_SIZE, ROUNDS};
use super::kernel::{self, Kernel};
use super::types::{Type, Value};

const I32: Type = Type::int(32);
const BUFFER: &str = "target(\"spirv.VulkanBuffer\", [0 x i32], 12, 1)";

/// The capabilities that each form of the shader states. Without any, it takes what it needs.
const DEVICES: [(&str, &[Capability]); 3] = [
    ("free", &[]),
    ("words", &[Capability::Shader, Capability::Float16, Capability::Float64]),
    (
        "stored",
        &[
            Capability::Shader,
            Capability::Float64,
            Capability::StorageBuffer8BitAccess,
            Capability::StorageBuffer16BitAccess,
        ],
    ),
];

impl Kernel {
    pub fn input_words(&mut self, ty: Type) -> Value {
        let words = I32.with_lanes(ty.size().div_ceil(32));
        let first = self.random.below(INPUT_SIZE / 4 - words.lanes);
        let vector = (0..words.lanes).fold(words.splat("poison"), |vector, index| {
            let word = self
                .emit(I32, format!("call spir_func i32 @word(i32 %round, i32 {})", first + index));
            self.emit(words, format!("insertelement {vector}, {word}, i32 {index}"))
        });
        let all = self.bitcast(&vector, Type::int(words.size()));
        let bits = self.cast("trunc", &all, Type::int(ty.size()));
        self.bitcast(&bits, ty)
    }

    pub fn hash_words(&mut self, value: &Value) {
        let bits = self.bitcast(value, Type::int(value.ty.size()));
        let mut hash = self.emit(I32, "load i32, ptr %hash");
        for start in (0..bits.ty.bits).step_by(31) {
            let high = self.binary("lshr", &bits, &bits.ty.splat(start));
            let word = self.cast(if bits.ty.bits < 32 { "zext" } else { "trunc" }, &high, I32);
            let spread = self.binary("mul", &hash, &I32.splat(747_796_405));
            hash = self.binary("add", &spread, &word);
        }
        self.line(format!("store {hash}, ptr %hash"));
    }
}

/// Asserts that the functions of `seeds` give the same hashes in both places.
pub fn compare(sandbox: &Sandbox, seeds: Range<u64>) {
    let input = host::inputs();
    let words: Vec<_> =
        input.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes).to_string()).collect();
    let program = |for_host, ends: String| {
        let mut code: String =
            seeds.clone().map(|seed| kernel::generate(seed, true, for_host)).collect();
        code += "define internal spir_func void @all(i32 %round) {\n";
        for (index, seed) in seeds.clone().enumerate() {
            writeln!(code, "  %h{seed} = call spir_func i32 @k{seed}(i32 %round)").unwrap();
            writeln!(code, "  call spir_func void @put(i32 %round, i32 {index}, i32 %h{seed})")
                .unwrap();
        }
        ends + &code + "  ret void\n}\n"
    };
    let count = seeds.clone().count();
    let expected = host::execute(
        sandbox,
        "expected.ll",
        &program(true, host_ends(&words)).replace("spir_func ", ""),
    );
    let shader = program(false, shader_ends(count));
    let buffers = format!("0=buffer=u32:{} 1=buffer=u32*{}", words.join(","), count * ROUNDS);
    let expected: Vec<_> = expected.lines().collect();
    let check = |form: &str| {
        let printed = sandbox.run_shader(&format!("{form}.spv {buffers}"));
        let found: Vec<_> = printed.lines().nth(1).unwrap().split(' ').collect();
        assert_eq!(expected.len(), found.len());
        let differs =
            |index: usize| (index..found.len()).step_by(count).any(|at| expected[at] != found[at]);
        let wrong = seeds.clone().enumerate().filter(|&(index, _)| differs(index));
        let wrong: Vec<_> = wrong.map(|(_, seed)| seed).collect();
        assert!(wrong.is_empty(), "seeds {wrong:?} differ in {:?}", sandbox.path(form));
    };
    for (form, capabilities) in DEVICES {
        let nodes: Vec<_> = capabilities.iter().map(|it| format!("!{{i32 {}}}", it.0)).collect();
        let listed: Vec<_> = (0..nodes.len()).map(|index| format!("!{index}")).collect();
        let defined = listed.iter().zip(&nodes).map(|(name, node)| format!("{name} = {node}\n"));
        let list = format!("!spirv.Capability = !{{{}}}\n", listed.join(", "));
        sandbox
            .write(&format!("{form}.ll"), format!("{shader}{list}{}", defined.collect::<String>()));
        sandbox.run(&format!("rspv {form}.ll && spirv-val --target-env vulkan1.3 {form}.spv"));
        let declared = sandbox.run(&format!("spirv-dis {form}.spv | grep -c OpCapability"));
        assert!(
            nodes.is_empty() || declared.trim() == nodes.len().to_string(),
            "{form} gains a capability"
        );
        check(form);
    }
    crate::vulkan::optimised_forms(sandbox, "words").iter().for_each(|form| check(form));
}

fn host_ends(words: &[String]) -> String {
    let (len, row, words) = (words.len(), INPUT_SIZE / 4, words.join(", i32 "));
    let rounds: String =
        (0..ROUNDS).map(|round| format!("  call void @all(i32 {round})\n")).collect();
    format!(
        r#"@words = constant [{len} x i32] [i32 {words}]
@format = constant [4 x i8] c"%u\0a\00"
declare i32 @printf(ptr, ...)
define i32 @word(i32 %round, i32 %index) {{
  %place = getelementptr [{row} x i32], ptr @words, i32 %round, i32 %index
  %word = load i32, ptr %place
  ret i32 %word
}}
define void @put(i32 %round, i32 %index, i32 %hash) {{
  call i32 (ptr, ...) @printf(ptr @format, i32 %hash)
  ret void
}}
define i32 @main() {{
{rounds}  ret i32 0
}}
"#
    )
}

fn shader_ends(count: usize) -> String {
    let place = |binding: u32, row: usize| {
        format!(
            "%buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 {binding}, i32 1, i32 0, ptr @name)
  %start = mul i32 %round, {row}
  %at = add i32 %start, %index
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %buffer, i32 %at)"
        )
    };
    let (source, target) = (place(0, INPUT_SIZE as usize / 4), place(1, count));
    format!(
        r#"target triple = "spirv-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\00"
define internal spir_func i32 @word(i32 %round, i32 %index) {{
  {source}
  %word = load i32, ptr addrspace(11) %place
  ret i32 %word
}}
define internal spir_func void @put(i32 %round, i32 %index, i32 %hash) {{
  {target}
  store i32 %hash, ptr addrspace(11) %place
  ret void
}}
define void @main() "hlsl.numthreads"="{ROUNDS},1,1" "hlsl.shader"="compute" {{
  %round = call i32 @llvm.spv.thread.id(i32 0)
  call spir_func void @all(i32 %round)
  ret void
}}
"#
    )
}
