//! The lists that `--spirv-ext` takes.

use rspv_ir::{Extension, ExtensionSet};

use super::UsageError;

/// How alike a known name must be to be suggested, from 0 to 1.
const MIN_LIKENESS: f64 = 0.6;

/// What `+all` leaves out: drivers that embed llvm-spirv 22 refuse a module with one of these
/// extensions, and ordinary code could bring them in.
pub const ONLY_BY_NAME: [Extension; 5] = [
    Extension::SPV_AMD_weak_linkage,
    Extension::SPV_KHR_abort,
    Extension::SPV_KHR_float_controls2,
    Extension::SPV_KHR_poison_freeze,
    Extension::SPV_NV_shader_atomic_fp16_vector,
];

/// The extensions whose last mention was with `+`, and those whose last was with `-`.
#[derive(Debug, Default, PartialEq)]
pub struct Choices {
    pub allowed: ExtensionSet,
    pub forbidden: ExtensionSet,
    /// The allowed ones that only their `SPV_ALTERA_*` name allows.
    pub altera_names: ExtensionSet,
}

impl Choices {
    /// What is allowed, with an extension that another option needs, unless that is forbidden.
    pub fn allowed_with(&self, implied: Option<Extension>) -> ExtensionSet {
        let mut allowed = self.allowed;
        if let Some(implied) = implied.filter(|&it| !self.forbidden.contains(it)) {
            allowed.insert(implied);
        }
        allowed
    }

    pub fn parse(lists: &[String]) -> Result<Self, UsageError> {
        let mut choices = Self::default();
        for item in lists.iter().flat_map(|list| list.split(',')) {
            let Self { allowed, forbidden, altera_names } = &mut choices;
            let (name, into, from) = match item.split_at_checked(1) {
                Some(("+", name)) if !name.is_empty() => (name, allowed, forbidden),
                Some(("-", name)) if !name.is_empty() => (name, forbidden, allowed),
                _ => {
                    return Err(UsageError::Value(format!(
                        "Invalid value of --spirv-ext, expected format is:\n\
                         \t--spirv-ext=+EXT_NAME,-EXT_NAME\nbut found '{item}'"
                    )));
                }
            };
            if name == "all" {
                (*into, *from) = (ExtensionSet::all(), ExtensionSet::default());
                *altera_names = ExtensionSet::default();
                ONLY_BY_NAME.into_iter().for_each(|extension| choices.allowed.remove(extension));
            } else {
                let extension = Extension::from_name(name).ok_or_else(|| unknown(name))?;
                if extension.altera_name() != Some(name) {
                    altera_names.remove(extension);
                } else if !into.contains(extension) {
                    altera_names.insert(extension);
                }
                into.insert(extension);
                from.remove(extension);
            }
        }
        Ok(choices)
    }
}

fn unknown(name: &str) -> UsageError {
    let likeness = |known: Extension| {
        strsim::normalized_levenshtein(&known.name().to_lowercase(), &name.to_lowercase())
    };
    let nearest = Extension::all().max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.filter(|&nearest| likeness(nearest) >= MIN_LIKENESS);
    let hint = hint.map(|nearest| format!("; did you mean '{nearest}'?")).unwrap_or_default();
    UsageError::Value(format!(
        "Unknown extension '{name}' was specified via --spirv-ext option{hint}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_mention_counts_across_lists() {
        let lists = ["+all,-SPV_KHR_fma", "-SPV_KHR_bfloat16,+SPV_KHR_fma"].map(String::from);
        let choices = Choices::parse(&lists).unwrap();
        let forbidden: Vec<_> = choices.forbidden.iter().map(Extension::name).collect();
        assert_eq!(forbidden, ["SPV_KHR_bfloat16"]);
        assert_eq!(
            choices.allowed.iter().count() + 1 + ONLY_BY_NAME.len(),
            Extension::all().count()
        );
        assert!(!choices.allowed.contains(Extension::SPV_KHR_abort));
    }
}
