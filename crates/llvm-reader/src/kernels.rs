//! Kernels: entry points, execution modes and argument metadata.

use crate::header::number;
use crate::{Reader, decorations, inside};
use rspv_ir::{
    Decoration, EntryPoint, Error, ExecutionMode, ExecutionModel, Func, FunctionParameterAttribute,
    LlvmVersion, Mode, Op, Operand, OperandList, Result, SourceLanguage, Version, operands,
};
use rspv_llvm::{self as llvm, CallingConvention, Metadata, TypeKind, ValueKind};
use rustc_hash::FxHashMap;

type Modes = Vec<(ExecutionMode, OperandList)>;

/// Function metadata whose numbers are the parameters of a mode.
#[derive(Clone, Copy)]
struct SizeMode {
    name: &'static str,
    kind: ExecutionMode,
    count: usize,
}

const SIZE_MODES: [SizeMode; 3] = [
    SizeMode { name: "reqd_work_group_size", kind: ExecutionMode::LocalSize, count: 3 },
    SizeMode { name: "work_group_size_hint", kind: ExecutionMode::LocalSizeHint, count: 3 },
    SizeMode { name: "intel_reqd_sub_group_size", kind: ExecutionMode::SubgroupSize, count: 1 },
];

const CONVENTIONS: [CallingConvention; 3] = [
    CallingConvention::SPIR_KERNEL,
    CallingConvention::AMDGPU_KERNEL,
    CallingConvention::PTX_KERNEL,
];

impl<'a> Reader<'a> {
    pub(crate) fn is_kernel(&self, function: llvm::Value<'a>) -> bool {
        let is_named = || self.options.kernels.iter().any(|name| name == function.name());
        !function.is_declaration()
            && (CONVENTIONS.contains(&function.calling_convention()) || is_named())
    }

    pub(crate) fn read_kernels(&mut self) -> Result<()> {
        for name in &self.options.kernels {
            let function = self.llvm.symbol(name).filter(|it| it.kind() == ValueKind::Function);
            if function.is_none_or(llvm::Value::is_declaration) {
                return Err(Error::unsupported(format!(
                    "--kernel names @{name}, and the module defines no such function"
                )));
            }
        }
        let mut listed = self.listed_modes();
        // Only the order of their entry points can say in which order these run.
        let structors = self.structors()?;
        let is_plain = |it: &llvm::Value<'a>| self.is_kernel(*it) && !structors.contains_key(it);
        let kernels: Vec<_> = self.llvm.functions().filter(is_plain).collect();
        for source in kernels.into_iter().chain(structors.keys().copied()) {
            let listed = listed.remove(&source).unwrap_or_default();
            let modes = self.modes(source, &listed, structors.get(&source).copied());
            modes.and_then(|modes| self.read_kernel(source, modes)).map_err(inside(source))?;
        }
        Ok(())
    }

    /// The nodes of `!spirv.ExecutionMode`, by the function that each names.
    pub(crate) fn listed_modes(&self) -> FxHashMap<llvm::Value<'a>, Vec<Metadata<'a>>> {
        let mut listed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in self.llvm.named_metadata("spirv.ExecutionMode") {
            if let Some(function) = node.operand(0).and_then(Metadata::as_value) {
                listed.entry(function).or_default().push(node);
            }
        }
        listed
    }

    pub(crate) fn listed_mode(
        &mut self,
        node: Metadata<'a>,
    ) -> Result<(ExecutionMode, OperandList)> {
        let kind = number(node, 1).map(ExecutionMode);
        let kind =
            kind.ok_or_else(|| Error::invalid("a node of !spirv.ExecutionMode names no mode"))?;
        Ok((kind, self.parameters(kind.info(), node.operands().skip(2))?))
    }

    fn read_kernel(&mut self, source: llvm::Value<'a>, modes: Modes) -> Result<()> {
        let func = self.entry_function(source)?;
        let name = self.module.symbol(source.name());
        let (model, interface) = (ExecutionModel::Kernel, Vec::new());
        self.module.entry_points.push(EntryPoint { model, func, name, interface });
        let modes = modes.into_iter().map(|(kind, operands)| Mode { func, kind, operands });
        self.module.modes.extend(modes);
        if self.options.preserve_kernel_arg_types {
            self.keep_as_string(source, "kernel_arg_type");
            self.keep_as_string(source, "kernel_arg_type_qual");
        }
        Ok(())
    }

    fn modes(
        &mut self,
        source: llvm::Value<'a>,
        listed: &[Metadata<'a>],
        structor: Option<ExecutionMode>,
    ) -> Result<Modes> {
        if structor.is_some() && self.max_version() < Version::V1_1 {
            return Err(Error::unsupported(
                "Feature requires SPIR-V 1.1 or greater: Initializer/Finalizer Execution Mode",
            ));
        }
        let mut modes = self.attribute_modes(source);
        self.name_subgroup_size(&mut modes);
        modes.extend(self.vendor_modes(source)?);
        modes.extend(structor.map(|kind| (kind, OperandList::new())));
        for &node in listed {
            let mode = self.listed_mode(node)?;
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
        Ok(modes)
    }

    /// The function for a kernel's entry point. SPIR-V allows no call of an entry point, so a kernel
    /// that is called as well, or that another module may call, gets a second one.
    fn entry_function(&mut self, source: llvm::Value<'a>) -> Result<Func> {
        let own = self.function(source)?;
        let is_exported = self.module.linkage(own).is_some() && self.others_call_kernels();
        let entry =
            if is_exported || self.called.contains(own) { self.forwarder(source)? } else { own };
        if !is_exported {
            self.module.remove_linkage(own);
        }
        self.module.remove_linkage(entry);
        Ok(entry)
    }

    /// OpenCL C lets a kernel call one of another module. Since version 21, clang gives each kernel a
    /// plain function for that; before, it called the kernel itself.
    fn others_call_kernels(&self) -> bool {
        let release = |node: Metadata<'a>| {
            let (_, version) = node.operand(0)?.as_text()?.split_once("clang version ")?;
            version.split('.').next()?.parse::<u32>().ok()
        };
        let is_opencl_c =
            self.module.source.language.is_some_and(|it| it.0 == SourceLanguage::OpenCL_C);
        let release = self.llvm.named_metadata("llvm.ident").next().and_then(release);
        is_opencl_c && release.is_some_and(|it| (LlvmVersion::OLDEST_READ.0..21).contains(&it))
    }

    /// The modes that OpenCL C's kernel attributes stand for.
    fn attribute_modes(&self, source: llvm::Value<'a>) -> Modes {
        let sizes = SIZE_MODES.iter().filter_map(|&SizeMode { name, kind, count }| {
            let node = source.attached(name)?;
            let size = |index| Operand::Word(number(node, index).unwrap_or(1));
            Some((kind, (0..count).map(size).collect()))
        });
        let hint = source.attached("vec_type_hint").and_then(vector_type_hint);
        let hint = hint.map(|hint| (ExecutionMode::VecTypeHint, operands![hint][..].into()));
        sizes.chain(hint).collect()
    }

    pub(crate) fn read_argument_metadata(&mut self, source: llvm::Value<'a>, func: Func) {
        let params = self.module.functions[&func].params.clone();
        for (&param, name) in params.iter().zip(self.texts(source, "kernel_arg_name")) {
            let name = (!name.is_empty()).then(|| self.module.symbol(name));
            self.module.functions[&func].insts.set_name(param, name);
        }
        for (&param, qualifiers) in params.iter().zip(self.texts(source, "kernel_arg_type_qual")) {
            let no_alias = operands![FunctionParameterAttribute::NoAlias.0];
            let decoration = |qualifier| match qualifier {
                "volatile" => Some((Decoration::Volatile, OperandList::new())),
                "restrict" => Some((Decoration::FuncParamAttr, no_alias[..].into())),
                _ => None,
            };
            let found = qualifiers.split_whitespace().filter_map(decoration).collect();
            decorations::apply(&mut self.module.functions[&func].insts, param, found);
        }
    }

    /// The strings of one kind of argument metadata.
    pub(crate) fn texts(&self, source: llvm::Value<'a>, kind: &str) -> Vec<&'a str> {
        let nodes = source.attached(kind).into_iter().flat_map(Metadata::operands);
        nodes.map(|node| node.and_then(Metadata::as_text).unwrap_or_default()).collect()
    }

    /// Keeps argument metadata as the string `kind.kernel.first,second,`.
    fn keep_as_string(&mut self, source: llvm::Value<'a>, kind: &str) {
        if source.attached(kind).is_some() {
            let mut text = format!("{kind}.{}.", source.name());
            self.texts(source, kind).iter().for_each(|part| text.extend([*part, ","]));
            let text = self.module.symbol(&text);
            let string = self.module.intern(Op::String, None, &operands![text]);
            self.module.roots.push(string);
        }
    }
}

/// The operand of `VecTypeHint`: the number of lanes above a code for the element.
fn vector_type_hint(node: Metadata<'_>) -> Option<u32> {
    let ty = node.operand(0)?.as_value()?.ty();
    let element = match ty.scalar().kind() {
        TypeKind::Int => {
            [8, 16, 32, 64].iter().position(|&bits| bits == ty.scalar().int_width())?
        }
        TypeKind::Half => 4,
        TypeKind::Float => 5,
        TypeKind::Double => 6,
        _ => return None,
    };
    Some((ty.length() as u32) << 16 | element as u32)
}
