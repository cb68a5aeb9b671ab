//! What only shaders have: their triples, entry points, constant buffers and constructors.

use crate::header::number;
use crate::{Reader, inside};
use rspv_ir::{
    AddressingModel, Decor, Decoration, EntryPoint, Error, ErrorKind, ExecutionMode,
    ExecutionModel, Global, MemoryModel, Mode, Module, Operand, OperandList, Origin, Result,
    STAGES, Shader, Version, operands,
};
use rspv_llvm::{self as llvm, AttributePlace, Linkage, Metadata, ValueKind};
use rustc_hash::FxHashMap;

/// The empty module for a `spirv-*-vulkan*` or `dxil-*` triple.
pub(crate) fn new_module(source: &llvm::Module) -> Result<Option<Module>> {
    let triple = &source.triple;
    let architecture = triple.split('-').next().unwrap_or_default();
    let vulkan = triple.split('-').find_map(|part| part.strip_prefix("vulkan"));
    let (addressing, version) = match vulkan {
        Some(vulkan) if architecture.starts_with("spirv") => {
            (AddressingModel::Logical, version(source, architecture, vulkan)?)
        }
        // Its handles take four bytes. The shader pipeline makes the addressing logical.
        _ if architecture.starts_with("dxil") => (AddressingModel::Physical32, Version::V1_6),
        _ => return Ok(None),
    };
    let stated = source.named_metadata("spirv.MemoryModel").next().and_then(|node| number(node, 1));
    let model = stated.map(MemoryModel).filter(|&model| model == MemoryModel::Vulkan);
    let mut module = Module::new(Origin::Llvm, addressing, model.unwrap_or(MemoryModel::GLSL450));
    module.version = Some(version);
    // Before LLVM 23, a layout says it with a rule for each size.
    let layout = source.data_layout();
    let has = |rule| {
        layout.aligns_vectors_as_elements
            || layout.text().split('-').any(|own| own.starts_with(rule))
    };
    module.layout.vectors_aligned_as_elements = has("v128:32");
    module.layout.triples_aligned_as_elements = has("v96:32");
    Ok(Some(module))
}

/// The version that the architecture names, or else the newest that this Vulkan must accept, or an
/// older one of that same Vulkan that `!spirv.Version` names.
fn version(source: &llvm::Module, architecture: &str, vulkan: &str) -> Result<Version> {
    let unknown = || {
        Error::from(ErrorKind::UnknownSubArch(format!(
            "No SPIR-V version is known for {architecture} with vulkan{vulkan}"
        )))
    };
    let of_minor = |minor| Some(Version { major: 1, minor }).filter(|&it| it <= Version::V1_6);
    if let Some(minor) = architecture.split_once("1.").and_then(|(_, minor)| minor.parse().ok()) {
        return of_minor(minor).ok_or_else(unknown);
    }
    let vulkan = match vulkan {
        "1" => "1.0",
        "" | "1.4" => "1.3",
        other => other,
    };
    let &(_, newest) = Shader::VULKANS.iter().find(|it| it.0 == vulkan).ok_or_else(unknown)?;
    let stated = source.named_metadata("spirv.Version").next();
    let stated = stated.and_then(|node| of_minor(number(node, 1)?.try_into().ok()?));
    let first_taking =
        |version| Shader::VULKANS.into_iter().map(|it| it.1).find(|&it| version <= it);
    Ok(stated.filter(|&stated| first_taking(stated) == Some(newest)).unwrap_or(newest))
}

fn execution_model(stage: &str) -> Result<ExecutionModel> {
    let known = STAGES.iter().find(|known| known.0 == stage);
    known.map(|known| known.1).ok_or_else(|| {
        Error::unsupported(format!("\"hlsl.shader\" names the unknown stage \"{stage}\"."))
    })
}

fn group_size(text: &str) -> Result<OperandList> {
    let sides: Option<OperandList> = text
        .split(',')
        .map(|side| side.trim().parse().ok().filter(|&side| side > 0).map(Operand::Word))
        .collect();
    sides.filter(|sides| sides.len() == 3).ok_or_else(|| {
        Error::unsupported(format!(
            "\"hlsl.numthreads\" must be three positive numbers, not \"{text}\"."
        ))
    })
}

impl<'a> Reader<'a> {
    /// Reads what describes the module's functions and variables, once they all exist.
    pub(crate) fn read_shader(&mut self) -> Result<()> {
        let mut listed = self.listed_modes();
        let definitions: Vec<_> =
            self.llvm.functions().filter(|function| !function.is_declaration()).collect();
        for &source in &definitions {
            let modes = listed.remove(&source).unwrap_or_default();
            self.read_entry_point(source, &modes).map_err(inside(source))?;
        }
        let is_library =
            self.module.entry_points.is_empty() || self.llvm.triple.ends_with("-library");
        let entries = self.module.entry_functions();
        for source in definitions {
            let func = self.function(source)?;
            if source.linkage() == Linkage::WeakAny && source.name().starts_with("__spirv_") {
                // Its body is only a default, for those that do not know the builtin.
                self.module.functions[&func].layout.clear();
            } else if !is_library
                || entries.contains(&func)
                || source.linkage() != Linkage::External
            {
                self.module.globals.retain_decorations(func.0, |decor| {
                    decor.kind != Decoration::LinkageAttributes
                });
            }
        }
        self.read_constructors(is_library)?;
        self.llvm
            .named_metadata("hlsl.cbs")
            .try_for_each(|buffer| self.read_constant_buffer(buffer))?;
        self.read_declarations()?;
        self.initialise_variables()
    }

    /// Reads the lists of what stays declared, whether or not code uses it.
    fn read_declarations(&mut self) -> Result<()> {
        for (list, op) in Shader::LISTS {
            for node in self.llvm.named_metadata(list) {
                let operands = self.listed_values(node)?;
                let root = self.module.globals.push(op, None, &operands);
                self.module.roots.push(root);
            }
        }
        let mut interfaces = FxHashMap::default();
        for node in self.llvm.named_metadata("spirv.Interface") {
            if let Some((function, variables)) = self.listed_values(node)?.split_first() {
                let variables = variables.iter().filter_map(|variable| variable.global());
                interfaces.insert(function.global(), variables.collect());
            }
        }
        for entry in &mut self.module.entry_points {
            entry.interface = interfaces.remove(&Some(entry.func.0)).unwrap_or_default();
        }
        Ok(())
    }

    /// The constants of a node, less the variables that have been removed. `poison` is its type.
    fn listed_values(&mut self, node: Metadata<'a>) -> Result<OperandList> {
        let values = node.operands().filter_map(|operand| operand?.as_value());
        let read = |value: llvm::Value<'a>| match value.kind() {
            ValueKind::Poison => self.ty(value.ty()).map(Operand::from),
            ValueKind::Function => self.function(value).map(Operand::from),
            _ => self.constant(value).map(Operand::from),
        };
        values.map(read).collect()
    }

    fn read_entry_point(&mut self, source: llvm::Value<'a>, listed: &[Metadata<'a>]) -> Result<()> {
        let attributes = source.attributes(AttributePlace::Function);
        let Some(stage) = attributes.get("hlsl.shader") else {
            if source.calling_convention() == llvm::CallingConvention::SPIR_KERNEL {
                return Err(Error::unsupported(format!(
                    "@{} is an OpenCL kernel, which the Vulkan triple {} cannot hold. \
                     Compile it for spirv64 or spirv32.",
                    source.name(),
                    self.llvm.triple
                )));
            }
            return Ok(());
        };
        let (func, model) = (self.function(source)?, execution_model(stage.text())?);
        let result = self.module.globals.ty(func.0);
        if source.parameters().next().is_some() || result != Some(self.module.void_type()) {
            return Err(Error::unsupported(
                "A shader's entry point can have neither parameters nor a result.",
            ));
        }
        let name = self.module.symbol(source.name());
        self.module.entry_points.push(EntryPoint { model, func, name, interface: Vec::new() });
        let mut modes =
            listed.iter().map(|&node| self.listed_mode(node)).collect::<Result<Vec<_>>>()?;
        let has_size = modes.iter().any(|(kind, _)| {
            matches!(*kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)
        });
        if !has_size
            && matches!(
                model,
                ExecutionModel::GLCompute
                    | ExecutionModel::MeshEXT
                    | ExecutionModel::TaskEXT
                    | ExecutionModel::MeshNV
                    | ExecutionModel::TaskNV
            )
        {
            let size = attributes.get("hlsl.numthreads").map(|size| size.text());
            modes.push((ExecutionMode::LocalSize, group_size(size.unwrap_or("1,1,1"))?));
        }
        if attributes.get("enable-maximal-reconvergence").is_some_and(|flag| flag.text() == "true")
        {
            modes.push((ExecutionMode::MaximallyReconvergesKHR, OperandList::new()));
        }
        self.module.modes.extend(modes.into_iter().map(|(kind, operands)| Mode {
            func,
            kind,
            operands,
        }));
        Ok(())
    }

    /// Reads what a variable says of the members of its struct, as `{member, decoration, …}`.
    pub(crate) fn read_member_decorations(
        &mut self,
        source: llvm::Value<'a>,
        variable: Global,
    ) -> Result<()> {
        let list = source.attached("spirv.MemberDecorations");
        for node in list.into_iter().flat_map(Metadata::operands).flatten() {
            let (Some(member), Some(kind)) = (number(node, 0), number(node, 1).map(Decoration))
            else {
                return Err(Error::invalid(
                    "a node of !spirv.MemberDecorations must start with a member and a decoration",
                ));
            };
            let operands = &self.parameters(kind.info(), node.operands().skip(2))?;
            self.module
                .globals
                .add_decoration(variable, Decor { kind, member: Some(member), operands });
        }
        Ok(())
    }

    /// Clang calls the constructors from each entry point itself, and lists them only in a library.
    fn read_constructors(&mut self, is_library: bool) -> Result<()> {
        for (source, kind) in self.structors()? {
            if !is_library || kind != ExecutionMode::Initializer {
                return Err(Error::unsupported(
                    "A shader can have no @llvm.global_dtors, and only a library can have @llvm.global_ctors.",
                ));
            }
            let func = self.function(source)?;
            self.module.modes.push(Mode { func, kind, operands: OperandList::new() });
        }
        Ok(())
    }

    /// A node lists the variable for the handle, then one for each member that is still in use.
    fn read_constant_buffer(&mut self, buffer: Metadata<'a>) -> Result<()> {
        let mut variables = OperandList::new();
        for operand in buffer.operands() {
            match operand.and_then(Metadata::as_value) {
                Some(variable) => variables.push(self.constant(variable)?.into()),
                None => variables.extend(operands![0]),
            }
        }
        let members = self.module.globals.push(Shader::Members, None, &variables);
        self.module.roots.push(members);
        Ok(())
    }
}
