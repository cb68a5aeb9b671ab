//! Writes the model as the bitcode of one release of LLVM.

mod attributes;
mod body;
mod constants;
mod instructions;
mod metadata;
mod symbols;
mod types;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Error, LlvmVersion, Result};

use crate::bitstream::{Shape, Tail, Writer};
use crate::model::Names;
use crate::versions::changes;
use crate::versions::codes::{block, entry, module};
use crate::{MetadataId, Module, TypeId, Value};

/// Writes a module that has passed [`verify`](crate::verify). Hints that `version` has no form for
/// are dropped, and anything else that it lacks is refused.
pub fn encode(module: &mut Module, version: LlvmVersion) -> Result<Vec<u8>> {
    changes::downgrade(module, version)?;
    let mut encoder = Encoder::new(module, version);
    let mut out = Writer::new(module.local_count() * 8);
    out.block(block::IDENTIFICATION, |out| {
        out.text(
            entry::PRODUCER,
            &format!("LLVM{}.0.0-rspv-{}", version.0, env!("CARGO_PKG_VERSION")),
        );
        out.record(entry::EPOCH, &[0]);
    });
    out.block(block::MODULE, |out| encoder.write_module(out))?;
    out.block(block::STRINGS, |out| {
        const TABLE: &[Shape] = &[Shape { code: entry::STRING, widths: &[], tail: Tail::Blob }];
        out.define(TABLE);
        out.shaped(TABLE, 0, &[]);
        out.blob(encoder.strings.as_bytes());
    });
    Ok(out.finish())
}

/// The number that the file gives to each thing.
struct Encoder<'a> {
    module: &'a Module,
    version: LlvmVersion,
    /// One more than each number, or 0 while there is none.
    types: SecondaryMap<TypeId, u32>,
    /// By position.
    globals: Vec<u32>,
    global_count: u32,
    /// One more than each number, or 0 for what is not written.
    nodes: SecondaryMap<MetadataId, u32>,
    node_count: u32,
    attributes: attributes::Lists,
    /// The names of symbols.
    strings: String,
    /// `llvm.dbg.value` and `llvm.dbg.declare`, where records are written as calls.
    debug_functions: [Option<Value<'a>>; 2],
    body: body::Numbering,
    /// The record being written.
    fields: Vec<u64>,
}

impl<'a> Encoder<'a> {
    fn new(module: &'a Module, version: LlvmVersion) -> Self {
        Encoder {
            module,
            version,
            types: SecondaryMap::new(),
            globals: vec![0; module.global_count()],
            global_count: 0,
            nodes: SecondaryMap::new(),
            node_count: 0,
            attributes: Default::default(),
            strings: String::new(),
            debug_functions: changes::DEBUG_FUNCTIONS.map(|name| module.symbol(name)),
            body: Default::default(),
            fields: Vec::new(),
        }
    }

    fn write_module(&mut self, out: &mut Writer) -> Result<()> {
        out.record(module::VERSION, &[module::FORMAT]);
        out.share(&[
            (block::FUNCTION, instructions::SHAPES),
            (block::NAMES, body::NAME_SHAPES),
            (block::METADATA, metadata::SHAPES),
        ]);
        self.write_types(out)?;
        self.write_attributes(out);
        out.text(module::TRIPLE, &self.module.triple);
        out.text(module::DATA_LAYOUT, self.module.layout.text());
        out.text(module::SOURCE_NAME, &self.module.source_name);
        let constants = self.number_globals();
        self.write_symbols(out)?;
        self.write_constants(out, &constants)?;
        self.write_metadata(out);
        write_names(out, block::BUNDLE_TAGS, &self.module.bundle_tags);
        write_names(out, block::SYNC_SCOPES, &self.module.sync_scopes);
        let mut definitions = self.module.functions().filter(|function| !function.is_declaration());
        definitions.try_for_each(|function| {
            out.block(block::FUNCTION, |out| self.write_body(out, function))
        })
    }

    /// The error for what this release has no form for.
    #[cold]
    fn lacks(&self, what: impl std::fmt::Display) -> Error {
        Error::unsupported(format!("{} has nothing like {what}", self.version))
    }

    #[inline]
    fn type_number(&self, ty: TypeId) -> u64 {
        u64::from(self.types[ty]) - 1
    }
}

fn write_names(out: &mut Writer, id: u32, names: &Names) {
    if !names.is_empty() {
        out.block(id, |out| names.iter().for_each(|name| out.text(entry::STRING, name)));
    }
}
