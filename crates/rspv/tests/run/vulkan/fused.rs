//! `llvm.fma` rounds once, on a device that has no instruction for that.

use super::compare_with_host;
use rspv_testkit::Random;
use std::fmt::Write;

/// Each type with its width, and the bits of its fraction.
const FLOATS: [(&str, usize, usize); 2] = [("float", 32, 23), ("double", 64, 52)];

/// Fuses the random words as floats, after moving their exponents and fractions to where the terms
/// meet, cancel, tie, overflow or underflow.
fn program(random: &mut Random) -> String {
    let mut text = String::from("define internal void @program(ptr %data) {\n");
    for step in 0..5 {
        let (float, width, fraction) = FLOATS[random.below(2)];
        let (int, bias) = (format!("i{width}"), (1 << (width - fraction - 2)) - 1);
        let [x, y] =
            [[bias, bias], [bias / 2, bias / 2], [0, bias], [bias, 2 * bias]][random.below(4)];
        let z = (x + y + random.below(60)).saturating_sub(bias + 30).min(2 * bias);
        let kept = [fraction, fraction / 2 + 1, 2][random.below(3)];
        for (nth, exponent) in [x, y, z].into_iter().enumerate() {
            // The sign, the exponent's last two bits, and the first bits of the fraction stay.
            let mask = 1 << (width - 1) | ((1u64 << (kept + 2)) - 1) << (fraction - kept);
            let (name, word) = (format!("%s{step}.{nth}"), step * 6 + nth * 2);
            let field = (exponent & !3) << fraction;
            writeln!(
                text,
                "{name}.at = getelementptr i32, ptr %data, i32 {word}
                 {name}.word = load {int}, ptr {name}.at, align 4
                 {name}.kept = and {int} {name}.word, {mask}
                 {name}.bits = or {int} {name}.kept, {field}
                 {name} = bitcast {int} {name}.bits to {float}"
            )
            .unwrap();
        }
        // The second result is the error of the first, in which most digits cancel.
        let s = format!("%s{step}");
        writeln!(
            text,
            "{s}.sum = call {float} @llvm.fma({float} {s}.0, {float} {s}.1, {float} {s}.2)
             {s}.less = fneg {float} {s}.sum
             {s}.error = call {float} @llvm.fma({float} {s}.0, {float} {s}.1, {float} {s}.less)"
        )
        .unwrap();
        for (nth, result) in ["sum", "error"].into_iter().enumerate() {
            writeln!(
                text,
                "{s}.{result}.nan = fcmp uno {float} {s}.{result}, 0.0
                 {s}.{result}.plain = select i1 {s}.{result}.nan, {float} 7.0, {float} {s}.{result}
                 store {float} {s}.{result}.plain, ptr {s}.{nth}.at, align 4"
            )
            .unwrap();
        }
    }
    text + "ret void\n}"
}

#[test]
fn a_fused_product_is_rounded_once() {
    compare_with_host("vulkan-fused", 4, program);
}
