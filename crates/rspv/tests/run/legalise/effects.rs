//! Random memory accesses and control flow.

use super::kernel::{Kernel, POINTER, in_whole_bytes};
use super::types::{Type, Value};

const BOOL: Type = Type::int(1);
const I32: Type = Type::int(32);

impl Kernel {
    pub fn memory(&mut self) -> Value {
        match self.random.below(7) {
            0 | 1 => self.through_variable(),
            2 => self.through_table(),
            3 => self.masked(),
            4 => self.block_operation(),
            5 => self.gather(),
            _ => self.atomic(),
        }
    }

    /// Stores an aggregate, overwrites a part of it, and loads it again.
    fn through_variable(&mut self) -> Value {
        let (first, ty) = (self.random.stored_type(), self.random.stored_type());
        let record = format!("{{ {first}, [2 x {ty}] }}");
        let variable = self.define(format!("alloca {record}"));
        let (a, b, c) = (self.value(first), self.value(ty), self.value(ty));
        let whole = self.define(format!("insertvalue {record} zeroinitializer, {a}, 0"));
        let whole = self.define(format!("insertvalue {record} {whole}, {b}, 1, 1"));
        let condition = self.value(BOOL);
        let whole =
            self.define(format!("select {condition}, {record} {whole}, {record} zeroinitializer"));
        self.line(format!("store {record} {whole}, ptr {variable}"));
        let index = self.below(I32, 2);
        let part =
            self.define(format!("getelementptr {record}, ptr {variable}, i32 0, i32 1, {index}"));
        self.line(format!("store {c}, ptr {part}"));
        let whole = self.define(format!("load {record}, ptr {variable}"));
        let head = self.emit(first, format!("extractvalue {record} {whole}, 0"));
        self.observe(&head);
        self.emit(ty, format!("extractvalue {record} {whole}, 1, 1"))
    }

    /// Reads a member from an array of records in the input, and writes one to the output. Where
    /// they lie depends on the data layout.
    pub fn record_in_memory(&mut self) -> Value {
        let [first, ty] = [(); 2].map(|()| {
            let lanes = self.random.pick(&[0, 0, 2, 3, 4]);
            Type::int(self.random.pick(&[8, 16, 32, 64, 72, 128][..if lanes == 0 { 6 } else { 4 }]))
                .with_lanes(lanes)
        });
        let (record, index) = (format!("{{ {first}, {{ i8 }}, {ty} }}"), self.below(I32, 2));
        let [from, to] = [self.source(), self.target(192)].map(|base| {
            self.define(format!("getelementptr {record}, {POINTER} {base}, {index}, i32 2"))
        });
        let member = self.emit(ty, format!("load {ty}, {POINTER} {from}, align 1"));
        self.line(format!("store {member}, {POINTER} {to}, align 1"));
        member
    }

    /// Loads from a constant table of records.
    fn through_table(&mut self) -> Value {
        let (first, ty) = (self.random.stored_type(), self.random.stored_type());
        let (record, name) = (format!("{{ {first}, {ty} }}"), self.global_name());
        let mut row = || format!("{record} {{ {}, {} }}", self.constant(first), self.constant(ty));
        let rows = [row(), row(), row()].join(", ");
        self.globals +=
            &format!("{name} = internal addrspace(1) constant [3 x {record}] [{rows}]\n");
        let index = self.below(I32, 3);
        let field =
            self.define(format!("getelementptr {record}, {POINTER} {name}, {index}, i32 1"));
        self.emit(ty, format!("load {ty}, {POINTER} {field}"))
    }

    fn plain_vector(&mut self) -> Type {
        Type::int(self.random.pick(&[8, 16, 32, 64])).with_lanes(self.random.lanes().min(9))
    }

    fn masked(&mut self) -> Value {
        let ty = self.plain_vector();
        let (mask, fill) = (self.value(ty.with_bits(1)), self.value(ty));
        let (source, target) = (self.source(), self.target(ty.size() / 8));
        let (load, store) = self.random.pick(&[("load", "store"), ("expandload", "compressstore")]);
        let (source, target) = (self.flat(&source), self.flat(&target));
        let loaded = self.call(ty, &format!("masked.{load}"), format!("{source}, {mask}, {fill}"));
        self.line(format!("call void @llvm.masked.{store}({fill}, {target}, {mask})"));
        loaded
    }

    /// Some intrinsics take pointers to the default address space only.
    fn flat(&mut self, pointer: &str) -> String {
        let address = self.define(format!("ptrtoint {POINTER} {pointer} to i64"));
        format!("ptr align 8 {}", self.define(format!("inttoptr i64 {address} to ptr")))
    }

    fn gather(&mut self) -> Value {
        let ty = self.plain_vector();
        let (element, pointers) = (ty.element(), format!("<{} x {POINTER}>", ty.lanes));
        let (mask, fill) = (self.value(ty.with_bits(1)), self.value(ty));
        let indices = self.below(ty.with_bits(32), 8);
        let [sources, targets] = [self.source(), self.target(ty.bits)].map(|base| {
            let name = self.define(format!("getelementptr {element}, {POINTER} {base}, {indices}"));
            format!("{pointers} align {} {name}", ty.bits / 8)
        });
        self.line(format!("call void @llvm.masked.scatter({fill}, {targets}, {mask})"));
        self.call(ty, "masked.gather", format!("{sources}, {mask}, {fill}"))
    }

    fn block_operation(&mut self) -> Value {
        let (source, target) = (self.source(), self.target(64));
        let mut inside = || {
            let offset = self.below(I32, 32);
            self.define(format!("getelementptr i8, {POINTER} {target}, {offset}"))
        };
        let (from, to) = (inside(), inside());
        let size_type = Type::int(self.random.pick(&[32, 64]));
        let [copied, moved, set] = [65, 33, 9].map(|bound| self.below(size_type, bound));
        let byte = self.value(Type::int(8));
        self.line(format!(
            "call void @llvm.memcpy({POINTER} {target}, {POINTER} {source}, {copied}, i1 false)"
        ));
        self.line(format!(
            "call void @llvm.memmove({POINTER} {to}, {POINTER} {from}, {moved}, i1 false)"
        ));
        self.line(format!("call void @llvm.memset({POINTER} {from}, {byte}, {set}, i1 false)"));
        let ty = in_whole_bytes(Type::int(self.random.width()));
        self.emit(ty, format!("load {ty}, {POINTER} {target}, align 8"))
    }

    fn atomic(&mut self) -> Value {
        let float = self.random.one_in(3);
        let bits = self.random.pick(if float { &[32, 64] } else { &[8, 16, 32, 64][..] });
        let ty = Type { float, ..Type::int(bits) };
        let (word, old, operand) = (self.target(8), self.value(ty), self.value(ty));
        let index = self.below(I32, 64 / bits);
        let target = self.define(format!("getelementptr {ty}, {POINTER} {word}, {index}"));
        self.line(format!("store {old}, {POINTER} {target}"));
        let ops: &[_] = match float {
            true => &["fadd", "fsub", "fmaximum", "fminimum", "xchg"],
            false => &[
                "nand",
                "uinc_wrap",
                "udec_wrap",
                "usub_cond",
                "usub_sat",
                "add",
                "min",
                "xchg",
                "cmpxchg",
            ],
        };
        let result = match self.random.pick(ops) {
            "cmpxchg" => {
                let other = self.value(ty);
                let expected = self.random.pick(&[old, other]);
                let pair = self.define(format!(
                    "cmpxchg {POINTER} {target}, {expected}, {operand} seq_cst monotonic"
                ));
                self.emit(BOOL, format!("extractvalue {{ {ty}, i1 }} {pair}, 1"))
            }
            op => self.emit(ty, format!("atomicrmw {op} {POINTER} {target}, {operand} acq_rel")),
        };
        let new = self.emit(ty, format!("load {ty}, {POINTER} {target}"));
        let new = self.without_payloads(new);
        self.line(format!("store {new}, {POINTER} {target}"));
        result
    }

    pub fn flow(&mut self) -> Value {
        let ty = self.random.any_type();
        match self.random.below(3) {
            0 if self.depth < 2 => self.switch(ty),
            1 if self.depth < 2 => self.repeat(ty),
            _ => self.through_function(),
        }
    }

    /// Writes a nested region that computes a value of type `ty`.
    fn region(&mut self, from: &Value) -> Value {
        let outside = self.pool.len();
        self.depth += 1;
        self.step();
        let value = self.combine(from);
        self.depth -= 1;
        self.pool.truncate(outside);
        value
    }

    /// A switch with two edges to one block, a dead block, and blocks out of order.
    fn switch(&mut self, ty: Type) -> Value {
        let selector_type = Type::int(self.random.width());
        let (before, offset) = (self.value(ty), self.constant(selector_type));
        let small = self.below(selector_type, if selector_type.bits == 1 { 2 } else { 4 });
        let wide = self.binary("and", &offset, &selector_type.splat(self.seed % 2));
        let selector = self.binary("sub", &wide, &small);
        let [hop, arm, dead, join] = [(); 4].map(|()| self.name());
        let mut cases =
            format!("{selector_type} 0, label %{join} {selector_type} -1, label %{hop}");
        if selector_type.bits > 1 {
            cases += &format!(" {selector_type} -2, label %{hop}");
        }
        self.line(format!("switch {selector}, label %{join} [{cases}]"));
        let head = self.block.clone();
        self.start(&arm);
        let (inside, tail) = (self.region(&before).text, self.block.clone());
        for (next, target) in [(&dead, &join), (&hop, &join), (&join, &arm)] {
            self.line(format!("br label %{target}"));
            self.start(next);
        }
        let direct = format!("[{}, %{head}]", before.text);
        self.emit(
            ty,
            format!("phi {ty} {direct}, [{inside}, %{tail}], [poison, %{dead}], {direct}"),
        )
    }

    fn repeat(&mut self, ty: Type) -> Value {
        let counter = Type::int(self.random.width().max(3));
        let (first, last) = (self.value(ty), self.below(counter, 4));
        let [head, latch, exit, carried, next] = [(); 5].map(|()| self.name());
        let before = self.block.clone();
        self.line(format!("br label %{head}"));
        self.start(&head);
        let count =
            self.emit(counter, format!("phi {counter} [0, %{before}], [%{next}, %{latch}]"));
        let value =
            self.emit(ty, format!("phi {ty} [{}, %{before}], [%{carried}, %{latch}]", first.text));
        let changed = self.region(&value);
        self.line(format!("br label %{latch}"));
        self.start(&latch);
        self.line(format!("%{carried} = freeze {changed}"));
        self.line(format!("%{next} = add {count}, 1"));
        let again = self.binary("icmp ult", &count, &last);
        self.line(format!("br {again}, label %{head}, label %{exit}"));
        self.start(&exit);
        changed
    }

    fn through_function(&mut self) -> Value {
        let (ty, name) = (self.random.stored_type(), self.global_name());
        self.globals += &format!(
            "define internal spir_func {ty} {name}(i1 %c, {ty} %a, {ty} %b) {{\n  \
             %r = select i1 %c, {ty} %a, {ty} %b\n  ret {ty} %r\n}}\n"
        );
        let (condition, a, b) = (self.value(BOOL), self.value(ty), self.value(ty));
        self.emit(ty, format!("call spir_func {ty} {name}({condition}, {a}, {b})"))
    }
}
