//! Random operations on integers, floats and vectors.

use super::kernel::Kernel;
use super::types::{Type, Value};

const I32: Type = Type::int(32);

impl Kernel {
    pub fn integer(&mut self) -> Value {
        let ty = self.int_type();
        let a = self.value(ty);
        match self.random.below(12) {
            0 | 1 => self.combine(&a),
            2 => self.divide(&a),
            3 => {
                let amount = self.below(ty, ty.bits);
                match self.random.pick(&["shl", "lshr", "ashr", "ushl.sat", "sshl.sat"]) {
                    op if op.ends_with("sat") => self.call(ty, op, format!("{a}, {amount}")),
                    op => self.binary(op, &a, &amount),
                }
            }
            4 => self.compare(&a),
            5 => {
                let to = ty.with_bits(self.random.width().min(400 / ty.lanes.max(1)));
                let op =
                    if to.bits < ty.bits { "trunc" } else { self.random.pick(&["zext", "sext"]) };
                self.cast(op, &a, to)
            }
            6 => match self.random.pick(&["ctpop", "bitreverse", "bswap", "ctlz", "cttz", "abs"]) {
                "bswap" if !ty.bits.is_multiple_of(16) => self.call(ty, "bitreverse", a),
                op @ ("ctlz" | "cttz" | "abs") => self.call(ty, op, format!("{a}, i1 false")),
                op => self.call(ty, op, a),
            },
            7 => {
                let ops = [
                    "smax", "smin", "umax", "umin", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat",
                ];
                let (op, b) = (self.random.pick(&ops), self.value(ty));
                self.call(ty, op, format!("{a}, {b}"))
            }
            8 => self.overflow(&a),
            9 => {
                let (op, b) = (self.random.pick(&["fshl", "fshr"]), self.value(ty));
                // The host cannot reduce a wider amount at run time.
                let amount = if ty.bits > 128 { self.constant(ty) } else { self.value(ty) };
                self.call(ty, op, format!("{a}, {b}, {amount}"))
            }
            10 if ty.bits > 2 && ty.bits <= 64 => {
                let op =
                    self.random.pick(&["smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat"]);
                let (b, scale) = (self.value(ty), self.random.below(ty.bits));
                self.call(ty, op, format!("{a}, {b}, i32 {scale}"))
            }
            _ => {
                let lanes = self.random.pick(&[0, ty.lanes]);
                let (condition, b) = (self.value(Type::int(1).with_lanes(lanes)), self.value(ty));
                let chosen = self.select(&condition, &a, &b);
                self.emit(ty, format!("freeze {chosen}"))
            }
        }
    }

    /// A value of the same type that depends on `a`.
    pub fn combine(&mut self, a: &Value) -> Value {
        let ops: &[_] = match a.ty.float {
            true => &["fadd", "fsub", "fmul", "fdiv", "frem"],
            false => &["add", "sub", "mul", "and", "or", "xor"],
        };
        let (op, b) = (self.random.pick(ops), self.value(a.ty));
        self.binary(op, a, &b)
    }

    fn divide(&mut self, a: &Value) -> Value {
        let (ty, op) = (a.ty, self.random.pick(&["udiv", "urem", "sdiv", "srem"]));
        if ty.bits == 1 {
            return self.binary(if op.ends_with("div") { "udiv" } else { "urem" }, a, &ty.splat(1));
        }
        let (any, amount) = (self.value(ty), self.below(ty, ty.bits));
        let divisor = self.binary("ashr", &any, &amount);
        let successor = self.binary("add", &divisor, &ty.splat(1));
        let traps = self.binary("icmp ule", &successor, &ty.splat(1));
        let divisor = self.select(&traps, &ty.splat(1), &divisor);
        self.binary(op, a, &divisor)
    }

    fn compare(&mut self, a: &Value) -> Value {
        let b = self.value(a.ty);
        let ops =
            ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "scmp", "ucmp"];
        match self.random.pick(&ops) {
            op @ ("scmp" | "ucmp") => {
                let ty = a.ty.with_bits(self.random.pick(&[2, 8, 32]));
                self.call(ty, op, format!("{a}, {b}"))
            }
            op => self.binary(&format!("icmp {op}"), a, &b),
        }
    }

    fn overflow(&mut self, a: &Value) -> Value {
        let op = self.random.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
        let (any, amount) = (self.value(a.ty), self.below(a.ty, a.ty.bits));
        let b = self.binary("ashr", &any, &amount);
        self.pair(a.ty, a.ty.with_bits(1), &format!("{op}.with.overflow({a}, {b})"))
    }

    /// Calls an intrinsic with two results, observes the second and returns the first.
    fn pair(&mut self, first: Type, second: Type, call: &str) -> Value {
        let ty = format!("{{ {first}, {second} }}");
        let pair = self.define(format!("call {ty} @llvm.{call}"));
        let other = self.emit(second, format!("extractvalue {ty} {pair}, 1"));
        let other = self.without_payloads(other);
        self.observe(&other);
        self.emit(first, format!("extractvalue {ty} {pair}, 0"))
    }

    pub fn float(&mut self) -> Value {
        let ty = self.random.float_type();
        let a = self.value(ty);
        let int = ty.with_bits(self.random.width().min(400 / ty.lanes.max(1)));
        match self.random.below(10) {
            0 => self.combine(&a),
            1 => {
                let ops = [
                    "oeq", "one", "olt", "oge", "ord", "uno", "ueq", "une", "ule", "ugt", "true",
                    "false",
                ];
                let (op, b) = (self.random.pick(&ops), self.value(ty));
                self.binary(&format!("fcmp {op}"), &a, &b)
            }
            2 => {
                let op = self.random.pick(&[
                    "fabs",
                    "floor",
                    "ceil",
                    "trunc",
                    "rint",
                    "round",
                    "roundeven",
                    "sqrt",
                ]);
                // Once optimised, the host gives the root of a negative number a NaN of its own.
                let a = if op == "sqrt" { self.call(ty, "fabs", a) } else { a };
                self.call(ty, op, a)
            }
            3 | 4 => {
                let ops = [
                    "minimum",
                    "maximum",
                    "minimumnum",
                    "maximumnum",
                    "copysign",
                    "minnum",
                    "maxnum",
                ];
                let (op, b) = (self.random.pick(&ops), self.value(ty));
                let result = self.call(ty, op, format!("{a}, {b}"));
                self.without_zero_sign(op, result)
            }
            5 => {
                let classes = self.random.below(1024);
                self.call(ty.with_bits(1), "is.fpclass", format!("{a}, i32 {classes}"))
            }
            6 => {
                // The host cannot saturate to wider integers.
                let op = self.random.pick(&["fptosi.sat", "fptoui.sat"]);
                self.call(int.with_bits(int.bits.min(128)), op, a)
            }
            7 => {
                let (size, bound) =
                    (self.call(ty, "fabs", &a), 2f64.powi(int.bits.min(127) as i32 - 1));
                let fits = self.binary(
                    "fcmp olt",
                    &size,
                    &ty.splat(format!("0x{:016X}", bound.to_bits())),
                );
                let (op, value) = self.random.pick(&[("fptosi", a), ("fptoui", size)]);
                let value = self.select(&fits, &value, &ty.splat("0.5"));
                self.cast(op, &value, int)
            }
            8 => {
                let (op, any) = (self.random.pick(&["sitofp", "uitofp"]), self.value(int));
                // Past the range of `float` the result is infinite, which not all hosts get right.
                let least = int.splat(int.bits.saturating_sub(120));
                let value = self.binary(if op == "sitofp" { "ashr" } else { "lshr" }, &any, &least);
                self.cast(op, &value, ty)
            }
            _ => self.pair(ty, ty, &format!("modf({a})")),
        }
    }

    /// Some minima and maxima may return either zero.
    fn without_zero_sign(&mut self, op: &str, value: Value) -> Value {
        match op {
            "minnum" | "maxnum" | "fmin" | "fmax" => {
                self.binary("fadd", &value, &value.ty.splat("0.0"))
            }
            _ => value,
        }
    }

    pub fn vector(&mut self) -> Value {
        let ty = match self.random.one_in(4) && !self.random.shader {
            true => self.random.float_type().with_lanes(self.random.lanes().min(9)),
            false => self.random.int_vector(),
        };
        let a = self.value(ty);
        match self.random.below(9) {
            0 => {
                let index = self.below(I32, ty.lanes);
                self.emit(ty.element(), format!("extractelement {a}, {index}"))
            }
            1 => {
                let (element, index) = (self.value(ty.element()), self.below(I32, ty.lanes));
                self.emit(ty, format!("insertelement {a}, {element}, {index}"))
            }
            2 => {
                let (b, lanes) = (self.value(ty), self.random.lanes().min(600 / ty.bits));
                let picks = (0..lanes).map(|_| self.random.below(2 * ty.lanes).to_string());
                let mask = I32.with_lanes(lanes).vector(picks);
                self.emit(ty.with_lanes(lanes), format!("shufflevector {a}, {b}, {mask}"))
            }
            3 | 4 => {
                let fits = |lanes: &u32| ty.size().is_multiple_of(*lanes.max(&1));
                let lanes = self.random.pick(&(0..18).filter(fits).collect::<Vec<_>>());
                let other = Type::int(ty.size() / lanes.max(1)).with_lanes(lanes);
                let cast = self.bitcast(&a, other);
                self.observe(&cast);
                let changed = self.combine(&cast);
                self.bitcast(&changed, ty)
            }
            5 | 6 => self.reduce(&a),
            7 => self.call(ty, "vector.reverse", a),
            _ => {
                let (b, count) = (self.value(ty), self.random.below(ty.lanes));
                self.call(ty, "vector.splice.left", format!("{a}, {b}, i32 {count}"))
            }
        }
    }

    fn reduce(&mut self, vector: &Value) -> Value {
        let ty = vector.ty.element();
        let op = match ty.float {
            true => self.random.pick(&["fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"]),
            false => self
                .random
                .pick(&["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"]),
        };
        let arguments = match op {
            "fadd" | "fmul" => format!("{}, {vector}", self.value(ty)),
            _ => vector.to_string(),
        };
        let result = self.call(ty, &format!("vector.reduce.{op}"), arguments);
        self.without_zero_sign(op, result)
    }
}
