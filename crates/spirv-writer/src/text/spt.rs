//! llvm-spirv's `.spt` text: a line for each instruction, with a word count, a name and operands.

use super::{Imports, put, put_word};
use rspv_ir::stream::{Header, RawInst, decode_string, instructions};
use rspv_ir::{
    Capability, Class, Decoration, EnumKind, HostAccessQualifier, InitializationModeQualifier,
    LinkageType, Op, OperandKind, Result,
};

/// The enumerations that are printed by name. All others are numbers.
const NAMED: [EnumKind; 5] = [
    Capability::KIND,
    Decoration::KIND,
    LinkageType::KIND,
    HostAccessQualifier::KIND,
    InitializationModeQualifier::KIND,
];

/// The module `words` in `.spt` form.
pub fn to_text(words: &[u32]) -> Result<String> {
    let mut out = String::with_capacity(words.len() * 7);
    print_words(&Header::read(words)?.words(), &mut out);
    out.push('\n');
    let (mut imports, mut in_preamble) = (Imports::default(), true);
    for inst in instructions(words) {
        let inst = inst?;
        imports.observe(&inst);
        let ends_preamble =
            in_preamble && matches!(inst.info.class, Class::Annotation | Class::TypeDeclaration);
        in_preamble &= !ends_preamble;
        if ends_preamble || matches!(inst.op, Op::Function | Op::Label | Op::FunctionEnd) {
            out.push('\n');
        }
        print_instruction(&inst, &imports, &mut out);
    }
    out.push('\n');
    Ok(out)
}

fn print_instruction(inst: &RawInst<'_>, imports: &Imports, out: &mut String) {
    print_words(&[inst.word_count()], out);
    out.extend([inst.info.legacy_name(), " "]);
    print_words(inst.ty.as_slice(), out);
    print_words(inst.result.as_slice(), out);
    let mut operands = inst.decode();
    // Words that the grammar does not explain are still printed, as numbers.
    while let Ok(Some((kind, words))) = operands.next_operand() {
        match (kind, name_of(inst, kind, words[0], imports)) {
            (OperandKind::LiteralString, _) => {
                put!(out, "\"{}\" ", decode_string(words).replace('"', "\\\""))
            }
            (_, Some(name)) => put!(out, "{name} "),
            (_, None) => print_words(words, out),
        }
    }
    print_words(operands.rest, out);
    out.push('\n');
}

fn name_of(
    inst: &RawInst<'_>,
    kind: OperandKind,
    word: u32,
    imports: &Imports,
) -> Option<&'static str> {
    match kind {
        OperandKind::Enum(kind)
            if NAMED.contains(&kind) && inst.op != Op::SpecConstantCapabilitiesINTEL =>
        {
            Some(kind.enumerant(word)?.legacy_name())
        }
        OperandKind::LiteralExtInstInteger => {
            Some(imports.extended_op(inst)?.info()?.legacy_name())
        }
        OperandKind::LiteralOpcode => Op(u16::try_from(word).ok()?.into()).name(),
        _ => None,
    }
}

fn print_words(words: &[u32], out: &mut String) {
    for &word in words {
        put_word(out, word);
        out.push(' ');
    }
}
