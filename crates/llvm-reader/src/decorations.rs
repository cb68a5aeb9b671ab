//! `spirv.Decorations` metadata, and the parameters that it shares with `spirv.ExecutionMode`.

use crate::Reader;
use crate::header::number;
use rspv_ir::entity::EntityRef;
use rspv_ir::{
    Arena, Decoration, Enumerant, Error, Global, Operand, OperandKind, OperandList, OperandWalk,
    Result,
};
use rspv_llvm::{self as llvm, Metadata, ValueKind};

pub(crate) type Decorations = Vec<(Decoration, OperandList)>;

/// Adds decorations from metadata. Each replaces one of its kind that came from an attribute,
/// unless that kind may repeat.
pub(crate) fn apply<K: EntityRef>(arena: &mut Arena<K>, key: K, decorations: Decorations) {
    for (kind, operands) in decorations {
        let repeats = matches!(
            kind,
            Decoration::FuncParamAttr
                | Decoration::UserSemantic
                | Decoration::CacheControlLoadINTEL
                | Decoration::CacheControlStoreINTEL
        );
        arena.retain_decorations(key, |old| {
            old.kind != kind || repeats && *old.operands != *operands
        });
        arena.decorate(key, kind, &operands);
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn read_global_decorations(
        &mut self,
        source: llvm::Value<'a>,
        global: Global,
    ) -> Result<()> {
        let decorations =
            self.decorations(self.kinds.decorations.and_then(|kind| source.metadata(kind)))?;
        apply(&mut self.module.globals, global, decorations);
        Ok(())
    }

    /// A list of nodes, each a decoration's number and its parameters.
    pub(crate) fn decorations(&mut self, list: Option<Metadata<'a>>) -> Result<Decorations> {
        let nodes = list.into_iter().flat_map(Metadata::operands).flatten();
        let read = |node: Metadata<'a>| {
            let kind = Decoration(number(node, 0).ok_or_else(malformed)?);
            Ok((kind, self.parameters(kind.info(), node.operands().skip(1))?))
        };
        nodes.map(read).collect()
    }

    /// The parameters of a decoration or an execution mode. The grammar tells ids from literals.
    pub(crate) fn parameters(
        &mut self,
        enumerant: Option<&Enumerant>,
        nodes: impl Iterator<Item = Option<Metadata<'a>>>,
    ) -> Result<OperandList> {
        let mut walk = OperandWalk::new(enumerant.ok_or_else(malformed)?.parameters());
        // SYCL gives a 1 to decorations that take nothing.
        let read = |(node, kind): (Option<Metadata<'a>>, _)| {
            self.parameter(node.ok_or_else(malformed)?, kind)
        };
        let parameters = nodes.zip(&mut walk).map(read).collect::<Result<_>>()?;
        walk.is_complete().then_some(parameters).ok_or_else(malformed)
    }

    fn parameter(&mut self, node: Metadata<'a>, kind: OperandKind) -> Result<Operand> {
        match (node.as_text(), kind) {
            (Some(text), OperandKind::LiteralString) => {
                return Ok(self.module.symbol(text).into());
            }
            (Some(name), OperandKind::Enum(kind)) => {
                return Ok(kind.value_named(name).ok_or_else(malformed)?.into());
            }
            (Some(_), _) | (None, OperandKind::LiteralString) => return Err(malformed()),
            (None, _) => {}
        }
        // A constant may have a node of its own.
        let node = node.operand(0).unwrap_or(node);
        let value = node.as_value().ok_or_else(malformed)?;
        Ok(match value.kind() {
            // Metadata cannot hold a type, so an undefined value of it stands in.
            ValueKind::Undef | ValueKind::Poison => self.ty(value.ty())?.into(),
            _ if kind.is_id() => self.constant(value)?.into(),
            ValueKind::Float => Operand::Word(value.words().first().map_or(0, |&bits| bits as u32)),
            _ => Operand::Word(value.as_u64().ok_or_else(malformed)? as u32),
        })
    }
}

fn malformed() -> Error {
    Error::invalid(
        "the metadata for a decoration or an execution mode must hold its number, then numbers or strings",
    )
}
