//! Writes a random function `kSEED(out, in)` that is free of undefined behaviour, and stores
//! everything it computes.

use std::fmt::{Display, Write};

use super::host::{INPUT_SIZE, OUTPUT_SIZE};
use super::types::{Random, Type, Value};

/// The type of a kernel's parameters.
pub const POINTER: &str = "ptr addrspace(1)";
const NAN: &str = "0x7FF8000000000000";
const STEPS: u32 = 5;

/// The text of the kernel for `seed`, with the globals and functions that it uses. For a
/// shader it is `i32 kSEED(i32 round)`: it reads with `@word`, and returns a hash of its results.
pub fn generate(seed: u64, shader: bool, for_host: bool) -> String {
    let mut kernel = Kernel {
        for_host,
        random: Random { numbers: rspv_testkit::Random::new(seed), shader },
        seed,
        globals: String::new(),
        body: String::new(),
        block: "entry".into(),
        pool: Vec::new(),
        names: 0,
        written: 0,
        depth: 0,
    };
    for _ in 0..STEPS {
        kernel.step();
    }
    let Kernel { globals, body, .. } = kernel;
    if shader {
        return format!(
            "{globals}define internal spir_func i32 @k{seed}(i32 %round) {{\nentry:\n  %hash = alloca i32\n  \
            store i32 0, ptr %hash\n{body}  %all = load i32, ptr %hash\n  ret i32 %all\n}}\n"
        );
    }
    format!(
        "{globals}define spir_func void @k{seed}({POINTER} %out, {POINTER} %in) {{\n\
         entry:\n{body}  ret void\n}}\n"
    )
}

/// A kernel being written.
pub struct Kernel {
    pub random: Random,
    pub seed: u64,
    /// Spell out what the host compiles wrongly, and return where a trap would end the work-item.
    pub for_host: bool,
    pub globals: String,
    body: String,
    /// The label of the block being written.
    pub block: String,
    /// Values that dominate the next instruction.
    pub pool: Vec<Value>,
    names: u32,
    written: u32,
    /// How many branches and loops enclose the next instruction.
    pub depth: u32,
}

impl Kernel {
    /// Computes one more value and makes it observable.
    pub fn step(&mut self) {
        let value = match self.random.below(if self.random.shader { 16 } else { 20 }) {
            // Vulkan leaves floats inexact, and has no addresses.
            6..=8 | 12 | 13 if self.random.shader => self.integer(),
            0..=5 => self.integer(),
            6..=8 => self.float(),
            9..=11 => self.vector(),
            12 | 13 => self.memory(),
            14 | 15 => self.flow(),
            16 | 17 => self.guarded_poison(),
            18 => self.may_trap(),
            _ => self.record_in_memory(),
        };
        let value = self.without_payloads(value);
        self.observe(&value);
        self.pool.push(value);
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    /// A new name that no other kernel has.
    pub fn global_name(&mut self) -> String {
        let name = self.name();
        format!("@k{}.{name}", self.seed)
    }

    pub fn line(&mut self, text: impl Display) {
        writeln!(self.body, "  {text}").unwrap();
    }

    pub fn start(&mut self, block: &str) {
        writeln!(self.body, "{block}:").unwrap();
        self.block = block.into();
    }

    /// Writes an instruction and returns the name of its result.
    pub fn define(&mut self, text: impl Display) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {text}"));
        name
    }

    pub fn emit(&mut self, ty: Type, text: impl Display) -> Value {
        Value { ty, text: self.define(text) }
    }

    pub fn binary(&mut self, op: &str, a: &Value, b: &Value) -> Value {
        let ty = if op.contains("cmp") { a.ty.with_bits(1) } else { a.ty };
        self.emit(ty, format!("{op} {a}, {}", b.text))
    }

    pub fn cast(&mut self, op: &str, value: &Value, ty: Type) -> Value {
        if value.ty == ty { value.clone() } else { self.emit(ty, format!("{op} {value} to {ty}")) }
    }

    pub fn bitcast(&mut self, value: &Value, ty: Type) -> Value {
        if !self.for_host {
            return self.cast("bitcast", value, ty);
        }
        let (from, whole) = (value.ty, Type::int(ty.size()));
        let mut bits = whole.splat(0);
        for index in 0..from.lanes.max(1) {
            let lane = match from.lanes {
                0 => value.clone(),
                _ => self.emit(from.element(), format!("extractelement {value}, i32 {index}")),
            };
            let lane = self.cast("bitcast", &lane, Type::int(from.bits));
            let lane = self.cast("zext", &lane, whole);
            let lane = self.binary("shl", &lane, &whole.splat(index * from.bits));
            bits = self.binary("or", &bits, &lane);
        }
        (0..ty.lanes).fold(
            if ty.lanes == 0 { bits.clone() } else { ty.splat("poison") },
            |vector, index| {
                let lane = self.binary("lshr", &bits, &whole.splat(index * ty.bits));
                let lane = self.cast("trunc", &lane, Type::int(ty.bits));
                let lane = self.cast("bitcast", &lane, ty.element());
                self.emit(ty, format!("insertelement {vector}, {lane}, i32 {index}"))
            },
        )
    }

    pub fn select(&mut self, condition: &Value, a: &Value, b: &Value) -> Value {
        self.emit(a.ty, format!("select {condition}, {a}, {b}"))
    }

    pub fn call(&mut self, ty: Type, intrinsic: &str, arguments: impl Display) -> Value {
        self.emit(ty, format!("call {ty} @llvm.{intrinsic}({arguments})"))
    }

    /// An operand: an earlier result, a constant or some input.
    pub fn value(&mut self, ty: Type) -> Value {
        let earlier: Vec<_> = self.pool.iter().filter(|value| value.ty == ty).cloned().collect();
        match self.random.below(6) {
            0..=2 if !earlier.is_empty() => self.random.pick(&earlier),
            3 => self.constant(ty),
            _ => self.input(ty),
        }
    }

    /// An integer type, often that of an earlier result.
    pub fn int_type(&mut self) -> Type {
        match self.pool.last() {
            Some(last) if !last.ty.float && self.random.one_in(2) => last.ty,
            _ => self.random.int_type(),
        }
    }

    /// An integer below `bound`, which the type must be able to hold.
    pub fn below(&mut self, ty: Type, bound: u32) -> Value {
        if self.random.one_in(3) {
            return ty.splat(self.random.below(bound));
        }
        let any = self.input(ty.with_bits(16));
        let small = self.binary("urem", &any, &any.ty.splat(bound));
        self.cast(if ty.bits < 16 { "trunc" } else { "zext" }, &small, ty)
    }

    pub fn constant(&mut self, ty: Type) -> Value {
        match ty.lanes {
            0 => ty.splat(self.literal(ty)),
            lanes => ty.vector((0..lanes).map(|_| self.literal(ty))),
        }
    }

    fn literal(&mut self, ty: Type) -> String {
        if ty.float {
            let infinities = ["0x7FF0000000000000", "0xFFF0000000000000"];
            let infinity = self.random.pick(&infinities);
            return self
                .random
                .pick(&["0.0", "-0.0", "1.0", "-2.5", "0.5", "4096.0", infinity, NAN])
                .into();
        }
        let (kind, top) = (self.random.below(7), ty.bits - 1);
        let bits: Vec<_> = (0..ty.bits)
            .map(|bit| match kind {
                0 => false,
                1 => true,
                2 => bit == top,
                3 => bit != top,
                4 => bit < 3 && self.random.one_in(2),
                _ => self.random.one_in(2),
            })
            .collect();
        let digit = |bits: &[bool]| bits.iter().rev().fold(0, |sum, &bit| sum * 2 + u32::from(bit));
        let digits = bits.chunks(4).rev().filter_map(|bits| char::from_digit(digit(bits), 16));
        format!("u0x{}", digits.collect::<String>())
    }

    /// A pointer to at least 256 bytes of input.
    pub fn source(&mut self) -> String {
        let offset = self.random.below((INPUT_SIZE - 256) / 8) * 8;
        self.define(format!("getelementptr i8, {POINTER} %in, i64 {offset}"))
    }

    /// A pointer to `size` bytes of output that nothing else writes.
    pub fn target(&mut self, size: u32) -> String {
        let offset = self.written;
        self.written += size.next_multiple_of(8);
        assert!(self.written <= OUTPUT_SIZE, "seed {} writes too much", self.seed);
        self.define(format!("getelementptr i8, {POINTER} %out, i64 {offset}"))
    }

    pub fn input(&mut self, ty: Type) -> Value {
        if self.random.shader {
            return self.input_words(ty);
        }
        let (stored, source) = (in_whole_bytes(ty), self.source());
        let loaded = self.emit(stored, format!("load {stored}, {POINTER} {source}, align 8"));
        let value = self.cast("trunc", &loaded, ty);
        self.without_payloads(value)
    }

    pub fn observe(&mut self, value: &Value) {
        let op = self.random.pick(&["zext", "sext"]);
        let stored = self.cast(op, value, in_whole_bytes(value.ty));
        if self.random.shader {
            return self.hash_words(&stored);
        }
        let target = self.target(stored.ty.size() / 8);
        self.line(format!("store {stored}, {POINTER} {target}, align 8"));
    }

    /// LLVM leaves the sign and payload of a NaN open, so all become the same one.
    pub fn without_payloads(&mut self, value: Value) -> Value {
        if !value.ty.float {
            return value;
        }
        let is_nan = self.binary("fcmp uno", &value, &value);
        self.select(&is_nan, &value.ty.splat(NAN), &value)
    }
}

/// The spare bits of other types are unspecified in memory.
pub fn in_whole_bytes(ty: Type) -> Type {
    Type { bits: ty.bits.next_multiple_of(8), ..ty }
}
