//! Random code that is well defined only because LLVM's poison is harmless until used, or because
//! a trap ends the work-item.

use super::kernel::Kernel;
use super::types::{Type, Value};

const BOOL: Type = Type::int(1);
const I32: Type = Type::int(32);

impl Kernel {
    /// A value that may be poison, kept from use by a `select`, or frozen and then masked.
    pub fn guarded_poison(&mut self) -> Value {
        let (is_valid, risky) = self.risky_value();
        let ty = risky.ty;
        if self.random.one_in(3) {
            return self.select(&is_valid, &risky, &ty.splat(1));
        }
        let risky = match self.random.below(3) {
            0 => self.passed_through_memory(&risky),
            1 => self.passed_through_call(&risky),
            _ => risky,
        };
        let (frozen, mask) =
            (self.emit(ty, format!("freeze {risky}")), self.cast("sext", &is_valid, ty));
        self.binary("and", &frozen, &mask)
    }

    /// Whether a value is no poison, and that value. Constants let an optimiser see that it is.
    fn risky_value(&mut self) -> (Value, Value) {
        let ty = Type::int(self.random.pick(&[8, 16, 32, 64, 24, 100]));
        let (a, b) = (self.often_constant(ty), self.often_constant(ty));
        match self.random.below(4) {
            0 => {
                let op = self.random.pick(&["shl", "lshr", "ashr"]);
                (self.binary("icmp ult", &b, &ty.splat(ty.bits)), self.binary(op, &a, &b))
            }
            1 => {
                let (op, sign) =
                    (self.random.pick(&["add", "sub", "mul"]), self.random.pick(&["s", "u"]));
                let pair = format!("{{ {ty}, i1 }}");
                let both =
                    self.define(format!("call {pair} @llvm.{sign}{op}.with.overflow({a}, {b})"));
                let wraps = self.emit(BOOL, format!("extractvalue {pair} {both}, 1"));
                (
                    self.binary("xor", &wraps, &BOOL.splat(1)),
                    self.binary(&format!("{op} n{sign}w"), &a, &b),
                )
            }
            2 => {
                let float = Type { float: true, ..Type::int(self.random.pick(&[32, 64])) };
                let number = self.often_constant(float);
                let size = self.call(float, "fabs", &number);
                (
                    self.binary("fcmp olt", &size, &float.splat("100.0")),
                    self.cast("fptosi", &number, ty),
                )
            }
            _ => {
                let lanes = self.random.lanes().min(4);
                let (vector, index) = (self.value(ty.with_lanes(lanes)), self.often_constant(I32));
                let is_inside = self.binary("icmp ult", &index, &I32.splat(lanes));
                (is_inside, self.emit(ty, format!("extractelement {vector}, {index}")))
            }
        }
    }

    /// As often as not, a constant that only an optimiser will find.
    fn often_constant(&mut self, ty: Type) -> Value {
        if self.random.one_in(2) {
            return self.input(ty);
        }
        let constant = self.constant(ty);
        self.passed_through_memory(&constant)
    }

    fn passed_through_memory(&mut self, value: &Value) -> Value {
        let variable = self.define(format!("alloca {}", value.ty));
        self.line(format!("store {value}, ptr {variable}"));
        self.emit(value.ty, format!("load {}, ptr {variable}", value.ty))
    }

    fn passed_through_call(&mut self, value: &Value) -> Value {
        let (ty, name) = (value.ty, self.global_name());
        self.globals +=
            &format!("define internal spir_func {ty} {name}({ty} %a) {{\n  ret {ty} %a\n}}\n");
        self.emit(ty, format!("call spir_func {ty} {name}({value})"))
    }

    /// Passes a value down a chain of calls, of which the last traps on one input in four.
    pub fn may_trap(&mut self) -> Value {
        let (ty, byte) = (self.random.stored_type(), self.input(Type::int(8)));
        let (value, traps) = (self.value(ty), self.binary("icmp ugt", &byte, &byte.ty.splat(191)));
        let callee = self.trapping_chain(ty);
        let [stop, go_on] = [(); 2].map(|()| self.name());
        if !self.for_host {
            return self.emit(ty, format!("call spir_func {ty} {callee}({traps}, {value})"));
        }
        self.line(format!("br {traps}, label %{stop}, label %{go_on}"));
        self.start(&stop);
        self.line("ret void");
        self.start(&go_on);
        value
    }

    fn trapping_chain(&mut self, ty: Type) -> String {
        let mut body = format!(
            "br i1 %traps, label %stop, label %go\nstop:\n  call void @llvm.trap()\n  unreachable\ngo:\n  ret {ty} %a"
        );
        loop {
            let (name, linkage) = (self.global_name(), self.random.pick(&["internal", "external"]));
            self.globals += &format!(
                "define {linkage} spir_func {ty} {name}(i1 %traps, {ty} %a) {{\n  {body}\n}}\n"
            );
            if self.random.one_in(2) {
                return name;
            }
            body = format!("%r = call spir_func {ty} {name}(i1 %traps, {ty} %a)\n  ret {ty} %r");
        }
    }
}
