//! Khronos assembly, as `spirv-dis --raw-id` prints it.

use super::{Imports, numbers, put, put_word};
use rspv_ir::stream::{Header, RawInst, decode_string, instructions};
use rspv_ir::{FloatFormat, NumberType, NumberTypes, Op, OperandKind, Result, Version};

/// What stands before an opcode that has no result. Results are right-aligned within it.
const INDENT: &str = "               ";

/// The tools of Khronos's registry whose modules are common here, by number.
const GENERATORS: [(u32, &str); 5] = [
    (6, "Khronos LLVM/SPIR-V Translator"),
    (7, "Khronos SPIR-V Tools Assembler"),
    (8, "Khronos Glslang Reference Front End"),
    (17, "Khronos SPIR-V Tools Linker"),
    (43, "LLVM LLVM SPIR-V Backend"),
];

/// The module `words` in Khronos assembly.
pub fn to_assembly(words: &[u32]) -> Result<String> {
    let mut printer =
        Printer { out: String::with_capacity(words.len() * 12), ..Printer::default() };
    print_header(Header::read(words)?, &mut printer.out);
    for inst in instructions(words) {
        printer.instruction(&inst?);
    }
    Ok(printer.out)
}

fn print_header(header: Header, out: &mut String) {
    put!(out, "; SPIR-V\n; Version: {}\n; Generator: ", Version::from_word(header.version));
    let (tool, tool_version) = (header.generator >> 16, header.generator & 0xffff);
    match GENERATORS.iter().find(|known| known.0 == tool) {
        Some((_, name)) => out.push_str(name),
        None => put!(out, "Unknown({tool})"),
    }
    put!(out, "; {tool_version}\n; Bound: {}\n; Schema: {}\n", header.bound, header.schema);
}

#[derive(Default)]
struct Printer {
    out: String,
    imports: Imports,
    numbers: NumberTypes,
}

impl Printer {
    fn instruction(&mut self, inst: &RawInst<'_>) {
        self.imports.observe(inst);
        self.numbers.observe(inst);
        self.result(inst.result);
        self.out.extend(["Op", inst.info.name()]);
        if let Some(ty) = inst.ty {
            self.out.push(' ');
            print_id(ty, &mut self.out);
        }
        // A constant's literal has its result type, and a switch's have that of the selector.
        let number = inst.ty.or(inst.operands.first().copied()).and_then(|id| self.numbers.of(id));
        let mut operands = inst.decode();
        operands.number_words = Some(number.map_or(1, NumberType::words));
        while let Ok(Some((kind, words))) = operands.next_operand() {
            self.out.push(' ');
            if inst.op == Op::LoopControlINTEL {
                // Khronos's grammar has only numbers here.
                put!(&mut self.out, "{}", words[0]);
            } else if kind == OperandKind::LiteralExtInstInteger
                && let Some(info) = self.imports.extended_op(inst).and_then(Op::info)
            {
                operands.walk.continue_as(info.op);
                self.out.push_str(info.name());
            } else {
                print_operand(kind, words, number, &mut self.out);
            }
        }
        // Words that the grammar does not explain are printed raw.
        operands.rest.iter().for_each(|word| put!(&mut self.out, " !{word}"));
        self.out.push('\n');
    }

    fn result(&mut self, result: Option<u32>) {
        let Some(id) = result else {
            return self.out.push_str(INDENT);
        };
        let digits = id.checked_ilog10().unwrap_or(0) as usize + 1;
        self.out.push_str(&INDENT[digits + "% = ".len()..]);
        print_id(id, &mut self.out);
        self.out.push_str(" = ");
    }
}

#[inline]
fn print_id(id: u32, out: &mut String) {
    out.push('%');
    put_word(out, id);
}

fn print_operand(kind: OperandKind, words: &[u32], number: Option<NumberType>, out: &mut String) {
    let word = words[0];
    match (kind, number) {
        _ if kind.is_id() => print_id(word, out),
        (OperandKind::LiteralString, _) => {
            put!(out, "\"{}\"", decode_string(words).replace('\\', "\\\\").replace('"', "\\\""));
        }
        (OperandKind::LiteralContextDependentNumber, Some(ty)) => numbers::print(words, ty, out),
        (OperandKind::LiteralContextDependentNumber, None) => put!(out, "!{word}"),
        (OperandKind::LiteralFloat, _) => {
            numbers::print(words, NumberType::Float(FloatFormat::SINGLE), out)
        }
        (OperandKind::LiteralSpecConstantOpInteger, _) => put!(out, "{:?}", Op(word)),
        (OperandKind::Enum(kind), _) => _ = kind.write_value(word, out),
        _ => put_word(out, word),
    }
}
