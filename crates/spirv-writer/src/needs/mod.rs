//! Works out the capabilities, extensions and lowest version that a module needs.
//!
//! Most of that is in the grammar. The rest depends on types: see `types`, `instructions` and
//! `shaders`. A version is preferred to an extension wherever it is allowed.

mod hints;
mod instructions;
#[cfg(test)]
mod manual;
mod narrow;
mod operands;
mod shaders;
mod types;
mod vendors;

use crate::sections::{Section, Sections};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Capability, EnumKind, Error, ErrorKind, Extension, ExtensionSet, ForwardOptions, Module, Op,
    OpExt, OpInfo, Requirements, Result, Type, Version,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// What brings a feature, or what would.
#[derive(Clone, Copy)]
enum Means {
    Version(Version),
    Extension(Extension),
}

/// What is known of an opcode that has been used.
#[derive(Clone, Copy)]
struct UsedOp {
    info: &'static OpInfo,
    /// Whether the values of its operands may have needs of their own.
    has_enums: bool,
}

pub struct Needs<'m> {
    module: &'m Module,
    version: Version,
    max_version: Version,
    allowed: ExtensionSet,
    extensions: ExtensionSet,
    altera_names: ExtensionSet,
    /// For each capability that the module has, whether it is written out or only implied.
    capabilities: BTreeMap<Capability, bool>,
    ops: Vec<Option<UsedOp>>,
    enumerants: FxHashSet<(EnumKind, u32)>,
    has_16_bit_floats: bool,
    /// See [`Module::states_needs`].
    is_stated: bool,
    narrow_numbers: SecondaryMap<Type, Option<narrow::Numbers>>,
    /// The numbers that the shader has so far only loaded, stored and converted.
    only_stored: narrow::Numbers,
}

impl<'m> Needs<'m> {
    pub fn new(module: &'m Module, options: &ForwardOptions) -> Result<Self> {
        let max_version = module.max_version(options);
        let is_16_bit_float =
            |ty| module.type_op(ty) == Op::TypeFloat && module.scalar_width(ty) == Some(16);
        let mut needs = Needs {
            module,
            version: module.version.map_or(Version::V1_0, |_| max_version),
            max_version,
            allowed: if module.target.lists_extensions {
                options.extensions
            } else {
                ExtensionSet::all()
            },
            extensions: ExtensionSet::default(),
            altera_names: options.altera_names,
            capabilities: BTreeMap::new(),
            ops: vec![None; Op::COUNT],
            enumerants: FxHashSet::default(),
            has_16_bit_floats: module.globals.keys().map(Type).any(is_16_bit_float),
            is_stated: module.states_needs(),
            narrow_numbers: SecondaryMap::new(),
            only_stored: narrow::only_stored(module),
        };
        // This extension only adds a width to the other, whose instruction it needs.
        if needs.allowed.contains(Extension::SPV_EXT_shader_atomic_float16_add) {
            needs.allowed.insert(Extension::SPV_EXT_shader_atomic_float_add);
        }
        // These come first, as a capability keeps to an extension that is there already.
        for extension in module.extensions.iter() {
            needs.extension(extension, "the module")?;
        }
        module.capabilities.iter().try_for_each(|&capability| needs.capability(capability))?;
        Ok(needs)
    }

    /// The lowest version that serves so far.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Writes the capabilities and extensions.
    pub fn declare(&self, sections: &mut Sections) -> Result<()> {
        for (capability, _) in self.capabilities.iter().filter(|&(_, &written)| written) {
            sections.put(Section::Capabilities, Op::Capability, &[capability.0], None)?;
        }
        let name = |it: Extension| it.altera_name().filter(|_| self.altera_names.contains(it));
        let mut names = self.extensions.iter().map(|it| name(it).unwrap_or(it.name()));
        names.try_for_each(|name| sections.put(Section::Extensions, Op::Extension, &[], Some(name)))
    }

    /// Notes a use of `op`.
    #[inline]
    pub fn op(&mut self, op: Op) -> Result<&'static OpInfo> {
        Ok(self.used_op(op)?.info)
    }

    #[inline]
    fn used_op(&mut self, op: Op) -> Result<UsedOp> {
        op.index().and_then(|index| self.ops[index]).map_or_else(|| self.first_use(op), Ok)
    }

    #[cold]
    fn first_use(&mut self, op: Op) -> Result<UsedOp> {
        let Some((index, info)) = op.index().zip(op.info()) else {
            return Err(ErrorKind::InvalidInstruction(format!(
                "SPIR-V has no form for {}",
                op.describe()
            ))
            .into());
        };
        self.satisfy(&info.requires)
            .map_err(|lack| self.refusal(lack, &format!("Op{}", info.name())))?;
        let used = UsedOp { info, has_enums: operands::has_enums(info.operands()) };
        self.ops[index] = Some(used);
        Ok(used)
    }

    /// Notes a use of an enumerant, or of each bit of a mask.
    pub fn enumerant(&mut self, kind: EnumKind, value: u32) -> Result<()> {
        if self.enumerants.insert((kind, value)) {
            for enumerant in kind.parts(value).filter_map(|part| kind.enumerant(part)) {
                let satisfied = self.satisfy(&enumerant.requires);
                satisfied.map_err(|lack| {
                    self.refusal(lack, &format!("{kind:?} {}", enumerant.name()))
                })?;
            }
        }
        Ok(())
    }

    /// Notes the import of an instruction set.
    pub fn import(&mut self, name: &str) -> Result<()> {
        match Extension::from_name(name) {
            // glslang imports AMD's sets without their extensions.
            Some(_) if self.is_stated => Ok(()),
            Some(extension) => self.extension(extension, name),
            None if !name.starts_with("NonSemantic.") || self.version >= Version::V1_6 => Ok(()),
            None if self.allowed.contains(Extension::SPV_KHR_non_semantic_info) => {
                self.extension(Extension::SPV_KHR_non_semantic_info, name)
            }
            None if self.max_version >= Version::V1_6 => self.at_least(Version::V1_6, name),
            None => Err(Error::requires(Extension::SPV_KHR_non_semantic_info, name)),
        }
    }

    pub fn capability(&mut self, capability: Capability) -> Result<()> {
        if self.capabilities.get(&capability) == Some(&true) {
            return Ok(());
        }
        self.one_of(&[capability], None)
    }

    /// Declares one of `capabilities`; `construct` says what for, if not for the first of them.
    fn one_of(&mut self, capabilities: &[Capability], construct: Option<&str>) -> Result<()> {
        let added = self.add_one_of(capabilities);
        added.map_err(|lack| {
            self.refusal(lack, construct.unwrap_or(&format!("capability {:?}", capabilities[0])))
        })
    }

    pub fn extension(&mut self, extension: Extension, construct: &str) -> Result<()> {
        if !self.allowed.contains(extension) {
            return Err(Error::requires(extension, construct));
        }
        self.extensions.insert(extension);
        Ok(())
    }

    fn at_least(&mut self, version: Version, construct: &str) -> Result<()> {
        if version > self.max_version {
            return Err(self.refusal(Means::Version(version), construct));
        }
        self.version = self.version.max(version);
        Ok(())
    }

    /// Whether the options let the module have `capability`.
    pub fn allows(&self, capability: Capability) -> bool {
        self.capability_means(capability).is_ok()
    }

    /// Whether the options let the module use `op`.
    pub fn allows_op(&self, op: Op) -> bool {
        op.info().is_some_and(|info| self.check(&info.requires).is_ok())
    }

    fn check(&self, requires: &Requirements) -> Result<(), Means> {
        self.choose(requires.capabilities())?;
        self.means(requires).map(drop)
    }

    fn satisfy(&mut self, requires: &Requirements) -> Result<(), Means> {
        self.add_one_of(requires.capabilities())?;
        self.adopt(self.means(requires)?);
        Ok(())
    }

    /// The allowed version or extension that brings a feature, or else the one that is lacking.
    fn means(&self, requires: &Requirements) -> Result<Means, Means> {
        let extensions = requires.extensions();
        let allowed = extensions
            .iter()
            .filter(|&&extension| self.allowed.contains(extension))
            .min_by_key(|&&extension| self.reluctance(extension));
        match (requires.version(), allowed, extensions.first()) {
            (Some(version), ..) if version <= self.max_version => Ok(Means::Version(version)),
            (_, Some(&extension), _) => Ok(Means::Extension(extension)),
            (_, None, Some(&extension)) => Err(Means::Extension(extension)),
            // It joined the core together with its capability, whose extension brings both.
            (version, None, None) if matches!(requires.capabilities(), [only] if only.info().is_some_and(|own| own.requires.version() == version && !own.requires.extensions().is_empty())) => {
                Ok(Means::Version(Version::V1_0))
            }
            (Some(version), None, None) => Err(Means::Version(version)),
            // Its capability brings it.
            (None, None, None) => Ok(Means::Version(Version::V1_0)),
        }
    }

    /// A device may have just one of the extensions that bring a feature. A shader keeps to one
    /// that it needs anyway, and else avoids a single vendor's.
    fn reluctance(&self, extension: Extension) -> (bool, bool) {
        if self.module.target.lists_extensions {
            return (false, false);
        }
        let is_common =
            ["SPV_KHR_", "SPV_EXT_"].iter().any(|prefix| extension.name().starts_with(prefix));
        (!self.extensions.contains(extension), !is_common)
    }

    fn capability_means(&self, capability: Capability) -> Result<Means, Means> {
        capability
            .info()
            .map_or(Ok(Means::Version(Version::V1_0)), |info| self.means(&info.requires))
    }

    fn adopt(&mut self, means: Means) {
        match means {
            Means::Version(version) => self.version = self.version.max(version),
            Means::Extension(extension) => self.extensions.insert(extension),
        }
    }

    /// The one of `capabilities` to add, unless the module has one: the first that is allowed,
    /// with the core before extensions, of those that suit the kind of module.
    fn choose(&self, capabilities: &[Capability]) -> Result<Option<Capability>, Means> {
        if capabilities.iter().any(|capability| self.capabilities.contains_key(capability)) {
            return Ok(None);
        }
        let foreign = if self.module.is_shader() { Capability::Kernel } else { Capability::Shader };
        let rank = |&&capability: &&Capability| {
            let means = self.capability_means(capability);
            (capability.implies(foreign), means.is_err(), !matches!(means, Ok(Means::Version(_))))
        };
        let best = capabilities.iter().min_by_key(rank);
        best.map(|&capability| self.capability_means(capability).map(|_| capability)).transpose()
    }

    fn add_one_of(&mut self, capabilities: &[Capability]) -> Result<(), Means> {
        // A kernel names what it uses itself, even if another capability implies that.
        if let (&[only], false) = (capabilities, self.module.target.spares_capabilities) {
            return self.add(only, true);
        }
        let is_wanted = |&it: &Capability| !(self.is_stated && shaders::may_be_left_out(it));
        self.choose(capabilities)?.filter(is_wanted).map_or(Ok(()), |it| self.add(it, true))
    }

    /// What is only implied is not written: a driver may refuse it by name, and yet take the module.
    fn add(&mut self, capability: Capability, written: bool) -> Result<(), Means> {
        self.adopt(self.capability_means(capability)?);
        *self.capabilities.entry(capability).or_default() |= written;
        capability.implied().iter().try_for_each(|&implied| self.add(implied, false))
    }

    #[cold]
    fn refusal(&self, lack: Means, construct: &str) -> Error {
        match lack {
            Means::Extension(extension) => Error::requires(extension, construct),
            Means::Version(needed) => ErrorKind::RequiresVersion {
                needed,
                allowed: self.max_version,
                construct: construct.into(),
            }
            .into(),
        }
    }
}
