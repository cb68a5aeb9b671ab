//! The text of LLVM's annotations, such as `{memory:MLAB}{numbanks:2}`, to and from decorations.
//!
//! A group in braces names a decoration by a word or by its number, and gives its parameters after
//! a colon. What stands for no decoration is kept as `UserSemantic`.

use crate::{Decor, Decoration, Module, Operand, OperandKind, OperandList, OperandWalk, operands};

/// The decorations that have a word, in the order they are printed. A word with a colon is a whole group.
const WORDS: [(&str, Decoration); 18] = [
    ("register:1", Decoration::RegisterINTEL),
    ("memory", Decoration::MemoryINTEL),
    ("bankwidth", Decoration::BankwidthINTEL),
    ("numbanks", Decoration::NumbanksINTEL),
    ("private_copies", Decoration::MaxPrivateCopiesINTEL),
    ("pump:1", Decoration::SinglepumpINTEL),
    ("pump:2", Decoration::DoublepumpINTEL),
    ("max_replicates", Decoration::MaxReplicatesINTEL),
    ("simple_dual_port:1", Decoration::SimpleDualPortINTEL),
    ("merge", Decoration::MergeINTEL),
    ("bank_bits", Decoration::BankBitsINTEL),
    ("force_pow2_depth", Decoration::ForcePow2DepthINTEL),
    ("stride_size", Decoration::StridesizeINTEL),
    ("word_size", Decoration::WordsizeINTEL),
    ("true_dual_port", Decoration::TrueDualPortINTEL),
    ("sycl-buffer-location", Decoration::BufferLocationINTEL),
    ("sycl-latency-anchor-id", Decoration::LatencyControlLabelINTEL),
    ("sycl-latency-constraint", Decoration::LatencyControlConstraintINTEL),
];

/// What the bits of `{params:N}` stand for, from the lowest. The size of the cache is in `{cache-size:N}`.
const ACCESS_BITS: [Decoration; 4] = [
    Decoration::BurstCoalesceINTEL,
    Decoration::CacheSizeINTEL,
    Decoration::DontStaticallyCoalesceINTEL,
    Decoration::PrefetchINTEL,
];

/// The text of the annotation that stands for `OpFPGARegINTEL`.
pub const REGISTER_ANNOTATION: &str = "__builtin_intel_fpga_reg";

/// The attribute, and the kind of metadata, that stand for `FPMaxErrorDecorationINTEL`.
pub const MAX_ERROR: &str = "fpbuiltin-max-error";

type Found = Vec<(Decoration, OperandList)>;

impl Module {
    /// The decorations that an annotation stands for, of those that `is_allowed` lets through.
    pub fn parse_annotation(
        &mut self,
        text: &str,
        is_allowed: impl Fn(Decoration) -> bool,
    ) -> Found {
        let inner = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
        let groups: Vec<&str> = inner.into_iter().flat_map(|inner| inner.split("}{")).collect();
        let mut found = access_decorations(&groups);
        found.retain(|&(kind, _)| is_allowed(kind));
        let has_accesses = !found.is_empty();
        let mut unknown = String::new();
        for group in groups {
            match self.parse_group(group).filter(|&(kind, _)| is_allowed(kind)) {
                Some(decoration) => found.push(decoration),
                None if has_accesses && matches!(split(group).0, "params" | "cache-size") => {}
                None => unknown.extend(["{", group, "}"]),
            }
        }
        let rest = if found.is_empty() { text } else { &unknown };
        if !rest.is_empty() {
            found.push((Decoration::UserSemantic, operands![self.symbol(rest)][..].into()));
        }
        found
    }

    fn parse_group(&mut self, group: &str) -> Option<(Decoration, OperandList)> {
        let (name, values) = split(group);
        let (kind, values) = match WORDS.iter().find(|&&(word, _)| word == group || word == name) {
            Some(&(word, kind)) => (kind, if word == group { "" } else { values }),
            None => (Decoration(name.parse().ok()?), values),
        };
        let grammar = kind.info()?.parameters();
        let is_one_text = matches!(grammar, [only] if only.kind == OperandKind::LiteralString);
        let values = values.split(|separator| !is_one_text && matches!(separator, ',' | ':'));
        let (mut walk, mut parameters) = (OperandWalk::new(grammar), OperandList::new());
        for value in
            values.filter(|value| !value.is_empty()).map(|value| value.trim_matches(['"', ' ']))
        {
            parameters.push(match walk.next() {
                None => break,
                Some(OperandKind::LiteralString) => self.symbol(value).into(),
                Some(kind) if kind.is_id() => return None,
                Some(_) => Operand::Word(value.parse::<i64>().ok()? as u32),
            });
        }
        walk.is_complete().then_some((kind, parameters))
    }

    /// The texts of the annotations that stand for `decorations`.
    pub fn annotation_texts<'d>(
        &self,
        decorations: impl Iterator<Item = Decor<'d>>,
    ) -> Vec<String> {
        let has_text = |decor: &Decor<'_>| {
            let is_vendors = || {
                WORDS.iter().any(|word| word.1 == decor.kind) || ACCESS_BITS.contains(&decor.kind)
            };
            decor.kind >= Decoration::UserSemantic
                && (decor.kind == Decoration::UserSemantic || is_vendors())
        };
        let decorations: Vec<_> = decorations.filter(has_text).collect();
        if decorations.is_empty() {
            return Vec::new();
        }
        let of_kind = |kind| decorations.iter().filter(move |decor| decor.kind == kind);
        let mut groups = String::new();
        for (word, kind) in WORDS {
            groups.extend(of_kind(kind).map(|decor| self.group(word, decor.operands)));
        }
        let bits = (0..).zip(ACCESS_BITS).filter(|&(_, kind)| of_kind(kind).next().is_some());
        if let params @ 1.. = bits.map(|(bit, _)| 1 << bit).sum::<u32>() {
            groups += &self.group("params", &operands![params]);
            groups.extend(
                of_kind(Decoration::CacheSizeINTEL)
                    .map(|decor| self.group("cache-size", decor.operands)),
            );
        }
        let users =
            of_kind(Decoration::UserSemantic).filter_map(|decor| decor.operands.first()?.text());
        let groups = Some(groups).filter(|groups| !groups.is_empty());
        groups.into_iter().chain(users.map(|text| self.text(text).to_owned())).collect()
    }

    fn group(&self, word: &str, parameters: &[Operand]) -> String {
        let mut group = format!("{{{word}");
        for (index, parameter) in parameters.iter().enumerate() {
            group += &match *parameter {
                Operand::Text(text) => format!(":{}", self.text(text)),
                number => {
                    format!("{}{}", if index == 0 { ':' } else { ',' }, number.word().unwrap_or(0))
                }
            };
        }
        group + "}"
    }
}

fn split(group: &str) -> (&str, &str) {
    group.split_once(':').unwrap_or((group, ""))
}

fn access_decorations(groups: &[&str]) -> Found {
    let number = |wanted| {
        let group = groups.iter().map(|group| split(group)).find(|&(name, _)| name == wanted);
        group.and_then(|(_, value)| value.parse::<u32>().ok()).unwrap_or(0)
    };
    let params = number("params");
    let set = (0..).zip(ACCESS_BITS).filter(|(bit, _)| params >> bit & 1 == 1);
    let with_parameter = |(_, kind)| match kind {
        Decoration::CacheSizeINTEL => (kind, operands![number("cache-size")][..].into()),
        Decoration::PrefetchINTEL => (kind, operands![0][..].into()),
        _ => (kind, OperandList::new()),
    };
    set.map(with_parameter).collect()
}

#[cfg(test)]
mod tests {
    use crate::{AddressingModel, Decor, Decoration, MemoryModel, Module, Origin};

    fn there_and_back(text: &str, is_allowed: fn(Decoration) -> bool) -> Vec<String> {
        let mut module =
            Module::new(Origin::Llvm, AddressingModel::Physical64, MemoryModel::OpenCL);
        let found = module.parse_annotation(text, is_allowed);
        module.annotation_texts(found.iter().map(|(kind, operands)| Decor {
            kind: *kind,
            member: None,
            operands,
        }))
    }

    #[test]
    fn numbers_and_words_name_the_same_decorations() {
        let texts = there_and_back(
            r#"{5835:"1,3"}{merge:a:depth}{5831}{params:3}{cache-size:8}{mine}"#,
            |_| true,
        );
        assert_eq!(
            texts,
            ["{pump:2}{merge:a:depth}{bank_bits:1,3}{params:3}{cache-size:8}", "{mine}"]
        );
    }

    #[test]
    fn what_is_refused_or_malformed_stays_whole() {
        assert_eq!(there_and_back("{5827:2}{params:1}", |_| false), ["{5827:2}{params:1}"]);
        for text in ["{numbanks:many}", "{numbanks}", "{", "plain"] {
            assert_eq!(there_and_back(text, |_| true), [text]);
        }
    }
}
