//! Functions that use memory without regard to its declared type: at any offset, as any type,
//! through selects and phis of pointers, and in bulk.

use rspv_testkit::Random;

/// The size of each variable. The buffer's first two stretches of this size hold their contents.
const BYTES: usize = 48;
const TYPES: &[(&str, usize)] = &[
    ("i8", 1),
    ("i16", 2),
    ("i32", 4),
    ("float", 4),
    ("i64", 8),
    ("double", 8),
    ("<2 x i16>", 4),
    ("<2 x float>", 8),
    ("<4 x i32>", 16),
];

struct Program<'a> {
    random: &'a mut Random,
    text: String,
    names: usize,
    block: String,
}

/// A type of exactly `bytes` bytes, without padding.
fn layout(random: &mut Random, bytes: usize) -> String {
    let fitting: Vec<_> = TYPES.iter().filter(|ty| ty.1 == bytes).collect();
    let len = 2 + random.below(3);
    if !fitting.is_empty() && (bytes == 1 || random.below(4) > 0) {
        fitting[random.below(fitting.len())].0.into()
    } else if bytes.is_multiple_of(len) && random.below(2) == 0 {
        format!("[{len} x {}]", layout(random, bytes / len))
    } else {
        let unit = if bytes > 4 { 4 } else { 1 };
        let first = unit * (1 + random.below((bytes - 1) / unit));
        format!("<{{ {}, {} }}>", layout(random, first), layout(random, bytes - first))
    }
}

impl Program<'_> {
    fn value(&mut self, instruction: &str) -> String {
        self.names += 1;
        self.text += &format!("  %v{} = {instruction}\n", self.names);
        format!("%v{}", self.names)
    }

    /// A number below `bound`, from the words that the program never writes.
    fn number(&mut self, bound: usize) -> String {
        let word = 24 + self.random.below(8);
        let at = self.value(&format!("getelementptr i32, ptr %data, i32 {word}"));
        let bits = self.value(&format!("load i32, ptr {at}"));
        // A remainder shows its range, and a quotient hides it.
        match self.random.below(2) {
            0 => self.value(&format!("urem i32 {bits}, {bound}")),
            _ => {
                let half = self.value(&format!("lshr i32 {bits}, 2"));
                self.value(&format!("udiv i32 {half}, {}", (1usize << 30).div_ceil(bound)))
            }
        }
    }

    /// A pointer with `size` bytes of room after it.
    fn plain_pointer(&mut self, size: usize) -> String {
        let base = ["%first", "%second", "%data"][self.random.below(3)];
        let stride = [1, 2, 4, 4, 8, 12, 16][self.random.below(7)];
        let start = self.random.below(BYTES - size + 1) / stride.min(4) * stride.min(4);
        let pointer = self.value(&format!("getelementptr i8, ptr {base}, i32 {start}"));
        if self.random.below(3) == 0 {
            return pointer;
        }
        let before = start / stride;
        let steps = self.number(before + (BYTES - size - start) / stride + 1);
        let steps = self.value(&format!("sub i32 {steps}, {before}"));
        self.value(&format!("getelementptr [{stride} x i8], ptr {pointer}, i32 {steps}"))
    }

    fn pointer(&mut self, size: usize) -> String {
        let (first, kind) = (self.plain_pointer(size), self.random.below(6));
        if kind > 1 {
            return first;
        }
        let coin = self.number(2);
        let test = self.value(&format!("icmp eq i32 {coin}, 0"));
        if kind == 0 {
            let second = self.plain_pointer(size);
            return self.value(&format!("select i1 {test}, ptr {first}, ptr {second}"));
        }
        let n = self.names;
        self.text += &format!("  br i1 {test}, label %side{n}, label %join{n}\nside{n}:\n");
        let second = self.plain_pointer(size);
        self.text += &format!("  br label %join{n}\njoin{n}:\n");
        let before = std::mem::replace(&mut self.block, format!("%join{n}"));
        self.value(&format!("phi ptr [ {first}, {before} ], [ {second}, %side{n} ]"))
    }

    fn step(&mut self) {
        let (ty, size) = TYPES[self.random.below(TYPES.len())];
        let kind = self.random.below(6);
        let size = if kind < 2 { 1 + self.random.below(24) } else { size };
        let (to, from) = (self.pointer(size), self.pointer(size));
        let len = if self.random.below(2) == 0 { self.number(size + 1) } else { size.to_string() };
        let line = match kind {
            0 => format!(
                "call void @llvm.memmove.p0.p0.i32(ptr {to}, ptr {from}, i32 {len}, i1 false)"
            ),
            1 => format!(
                "call void @llvm.memset.p0.i32(ptr {to}, i8 {}, i32 {len}, i1 false)",
                self.random.below(2) * 90
            ),
            _ => format!(
                "store {ty} {}, ptr {to}, align 1",
                self.value(&format!("load {ty}, ptr {from}, align 1"))
            ),
        };
        self.text += &format!("  {line}\n");
    }
}

pub fn program(random: &mut Random) -> String {
    let (first, second) = (layout(random, BYTES), layout(random, BYTES));
    let copy = |to: &str, from: &str| {
        format!("  call void @llvm.memcpy.p0.p0.i32(ptr {to}, ptr {from}, i32 {BYTES}, i1 false)\n")
    };
    let text = format!(
        "define internal void @program(ptr %data) {{
        entry:
          %first = alloca {first}
          %second = alloca {second}
          %upper = getelementptr i8, ptr %data, i32 {BYTES}\n{}{}",
        copy("%first", "%data"),
        copy("%second", "%upper"),
    );
    let mut program = Program { random, text, names: 0, block: "%entry".into() };
    for _ in 0..3 {
        program.step();
    }
    // Both variables and the buffer's own bytes must reach the result.
    for word in 0..BYTES / 4 {
        let [own, first, upper, second] = ["%data", "%first", "%upper", "%second"]
            .map(|base| program.value(&format!("getelementptr i32, ptr {base}, i32 {word}")));
        let [old, added, moved] = [&own, &first, &second]
            .map(|at| program.value(&format!("load i32, ptr {at}, align 1")));
        let sum = program.value(&format!("add i32 {old}, {added}"));
        program.text +=
            &format!("  store i32 {sum}, ptr {own}\n  store i32 {moved}, ptr {upper}\n");
    }
    program.text + "  ret void\n}\n"
}
