//! Extensions, and sets of them.

use crate::generated::tables::{EXTENSION_ALIASES, EXTENSION_NAMES};
use std::fmt;

/// A known extension. Extensions sort by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extension(pub(crate) u16);

impl Extension {
    /// Every known extension.
    pub fn all() -> impl Iterator<Item = Extension> {
        (0..EXTENSION_NAMES.len() as u16).map(Extension)
    }

    /// The other names that some extensions have had.
    pub fn former_names() -> impl Iterator<Item = &'static str> {
        EXTENSION_ALIASES.iter().map(|alias| alias.0.text())
    }

    /// The name that `OpExtension` gives it.
    pub fn name(self) -> &'static str {
        EXTENSION_NAMES[self.0 as usize].text()
    }

    /// The name that it has had since Altera took it over from Intel.
    pub fn altera_name(self) -> Option<&'static str> {
        let aliases = EXTENSION_ALIASES.iter().filter(|alias| alias.1 == self);
        aliases.map(|alias| alias.0.text()).find(|name| name.starts_with("SPV_ALTERA_"))
    }

    /// The extension with this name, be it the current one or a former one.
    pub fn from_name(name: &str) -> Option<Self> {
        match EXTENSION_NAMES.binary_search_by(|known| known.text().cmp(name)) {
            Ok(index) => Some(Extension(index as u16)),
            Err(_) => {
                EXTENSION_ALIASES.iter().find(|alias| alias.0.text() == name).map(|alias| alias.1)
            }
        }
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of extensions, empty by default.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ExtensionSet([u64; EXTENSION_NAMES.len().div_ceil(64)]);

impl ExtensionSet {
    /// Every known extension.
    pub fn all() -> Self {
        Extension::all().collect()
    }

    /// Adds `extension`.
    pub fn insert(&mut self, extension: Extension) {
        self.0[extension.0 as usize / 64] |= 1 << (extension.0 % 64);
    }

    /// Takes `extension` out.
    pub fn remove(&mut self, extension: Extension) {
        self.0[extension.0 as usize / 64] &= !(1 << (extension.0 % 64));
    }

    /// Whether it holds `extension`.
    #[inline]
    pub fn contains(&self, extension: Extension) -> bool {
        self.0[extension.0 as usize / 64] >> (extension.0 % 64) & 1 == 1
    }

    /// Its extensions, by name.
    pub fn iter(&self) -> impl Iterator<Item = Extension> + use<> {
        let set = *self;
        Extension::all().filter(move |&extension| set.contains(extension))
    }
}

impl FromIterator<Extension> for ExtensionSet {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        let mut set = Self::default();
        extensions.into_iter().for_each(|extension| set.insert(extension));
        set
    }
}

impl fmt::Debug for ExtensionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
