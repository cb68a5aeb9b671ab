//! Spells a function's name and parameters as clang does.

use super::{CType, PRIMITIVES, Qualifiers};

/// The mangled name of a function in the global namespace.
pub fn mangle(name: &str, params: &[CType]) -> String {
    let mut mangler = Mangler { text: String::from("_Z"), substitutions: Vec::new() };
    mangler.identifier(name);
    if params.is_empty() {
        mangler.text.push('v');
    }
    for param in params {
        mangler.qualified_type(param, Qualifiers::default());
    }
    mangler.text
}

struct Mangler<'a> {
    text: String,
    substitutions: Vec<(&'a CType, Qualifiers)>,
}

impl<'a> Mangler<'a> {
    fn identifier(&mut self, name: &str) {
        self.text += &name.len().to_string();
        self.text += name;
    }

    fn qualified_type(&mut self, ty: &'a CType, qualifiers: Qualifiers) {
        if let Some(index) = self.substitutions.iter().position(|&seen| seen == (ty, qualifiers)) {
            return self.substitution(index);
        }
        if qualifiers != Qualifiers::default() {
            self.qualifiers(qualifiers);
            self.qualified_type(ty, Qualifiers::default());
        } else if let Some((code, _)) = PRIMITIVES.iter().find(|(_, known)| known == ty) {
            return self.text += code;
        } else {
            self.compound_type(ty);
        }
        self.substitutions.push((ty, qualifiers));
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) {
        if qualifiers.address_space != 0 {
            self.text.push('U');
            self.identifier(&format!("AS{}", qualifiers.address_space));
        }
        self.text.extend(qualifiers.volatile.then_some('V'));
        self.text.extend(qualifiers.constant.then_some('K'));
    }

    fn compound_type(&mut self, ty: &'a CType) {
        match ty {
            CType::Pointer(pointee, qualifiers) => {
                self.text.push('P');
                self.qualified_type(pointee, *qualifiers);
            }
            CType::Vector(element, count) => {
                self.text += &format!("Dv{count}_");
                self.qualified_type(element, Qualifiers::default());
            }
            CType::Atomic(value) => {
                self.text += "U7_Atomic";
                self.qualified_type(value, Qualifiers::default());
            }
            CType::Int { bits, signed } => {
                self.text += &format!("D{}{bits}_", if *signed { 'B' } else { 'U' });
            }
            CType::Float(bits) => self.text += &format!("DF{bits}_"),
            CType::Named(name) => self.identifier(name),
            CType::Block => {
                self.text += "U13block_pointerFvvE";
                self.substitutions.push((&CType::Other, Qualifiers::default()));
            }
            _ => self.text += "FvvE",
        }
    }

    fn substitution(&mut self, index: usize) {
        self.text.push('S');
        let start = self.text.len();
        let mut remaining = index.checked_sub(1);
        while let Some(number) = remaining {
            self.text
                .insert(start, char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]));
            remaining = Some(number / 36).filter(|&rest| rest > 0);
        }
        self.text.push('_');
    }
}
