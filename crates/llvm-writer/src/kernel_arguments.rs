//! The `kernel_arg_*` metadata that OpenCL runtimes answer `clGetKernelArgInfo` from.

use rspv_ir::{
    self as ir, AccessQualifier, Decoration, Dim, FunctionParameterAttribute, Inst, Op, Operand,
    Operands, TypeKind,
};
use rspv_llvm::ValueId;
use rustc_hash::FxHashMap;

use crate::{Result, Writer};

/// The lists that strings of the form `kernel_arg_type.KERNEL.a,b,` hold, by kind and kernel.
pub(crate) type PreservedTypes<'a> = FxHashMap<(&'a str, &'a str), &'a str>;

/// One parameter of a kernel.
#[derive(Clone, Copy)]
struct Argument<'a> {
    module: &'a ir::Module,
    body: &'a ir::Function,
    inst: Inst,
    ty: ir::Type,
}

impl<'a> Argument<'a> {
    fn has(self, attribute: FunctionParameterAttribute) -> bool {
        let mut all = self.body.insts.decorations(self.inst);
        all.any(|it| {
            it.kind == Decoration::FuncParamAttr && it.operands == [Operand::Word(attribute.0)]
        })
    }

    fn name(self) -> &'a str {
        self.body.insts.name(self.inst).map_or("", |name| self.module.text(name))
    }

    fn address_space(self) -> u32 {
        let class = match self.module.kind(self.ty) {
            TypeKind::Pointer { class, .. } => class,
            TypeKind::Other(Op::TypeImage | Op::TypePipe) => ir::StorageClass::CrossWorkgroup,
            _ => ir::StorageClass::Function,
        };
        ir::address_space_of(class).unwrap_or(0)
    }

    fn access(self) -> &'static str {
        let place = match self.module.type_op(self.ty) {
            Op::TypeImage => 7,
            Op::TypePipe => 0,
            _ => return "none",
        };
        match self.module.globals.operands(self.ty.0).word(place).map(AccessQualifier) {
            Ok(AccessQualifier::WriteOnly) => "write_only",
            Ok(AccessQualifier::ReadWrite) => "read_write",
            _ => "read_only",
        }
    }

    fn qualifiers(self) -> String {
        let is_volatile = self.body.insts.decoration(self.inst, Decoration::Volatile).is_some();
        let all = [
            is_volatile.then_some("volatile"),
            self.has(FunctionParameterAttribute::NoAlias).then_some("restrict"),
            (self.module.type_op(self.ty) == Op::TypePipe).then_some("pipe"),
        ];
        all.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn type_name(self) -> String {
        let by_value =
            self.module.pointee(self.ty).filter(|_| self.has(FunctionParameterAttribute::ByVal));
        let sign = if self.has(FunctionParameterAttribute::Zext) { "u" } else { "" };
        let (mut ty, mut stars) = (by_value.unwrap_or(self.ty), String::new());
        while let TypeKind::Pointer { pointee: Some(inner), .. }
        | TypeKind::Array { element: inner, .. } = self.module.kind(ty)
            && ir::limits::NESTING.check(stars.len()).is_ok()
        {
            stars.push('*');
            ty = inner;
        }
        let lanes = self.module.vector_len(ty).map(|len| len.to_string()).unwrap_or_default();
        format!("{}{lanes}{stars}", plain_type_name(self.module, self.module.scalar_of(ty), sign))
    }
}

fn plain_type_name(module: &ir::Module, ty: ir::Type, sign: &str) -> String {
    let operands = module.globals.operands(ty.0);
    let name = match module.kind(ty) {
        TypeKind::Int { width: 8, .. } => return format!("{sign}char"),
        TypeKind::Int { width: 16, .. } => return format!("{sign}short"),
        TypeKind::Int { width: 32, .. } => return format!("{sign}int"),
        TypeKind::Int { width: 64, .. } => return format!("{sign}long"),
        TypeKind::Int { width, .. } => return format!("{sign}int{width}_t"),
        TypeKind::Struct { .. } => return record_name(module.name_of(ty)),
        TypeKind::Other(Op::TypeOpaque) => {
            return record_name(operands.text(0).ok().map(|it| module.text(it)));
        }
        TypeKind::Other(Op::TypeImage) => return image_name(operands),
        TypeKind::Bool => "bool",
        TypeKind::Float { width: 16, .. } => "half",
        TypeKind::Float { width: 32, .. } => "float",
        TypeKind::Float { width: 64, .. } => "double",
        TypeKind::Pointer { .. } => "void*",
        TypeKind::Other(Op::TypeSampler) => "sampler_t",
        TypeKind::Other(Op::TypePipe) => "pipe",
        TypeKind::Other(Op::TypeEvent) => "event_t",
        TypeKind::Other(Op::TypeDeviceEvent) => "clk_event_t",
        TypeKind::Other(Op::TypeQueue) => "queue_t",
        TypeKind::Other(Op::TypeReserveId) => "reserve_id_t",
        _ => "void",
    };
    name.to_owned()
}

fn record_name(name: Option<&str>) -> String {
    match name.map(|name| (name, name.split_once('.'))) {
        Some((_, Some((keyword @ ("struct" | "union"), tag)))) => format!("{keyword} {tag}"),
        Some((name, _)) => name.to_owned(),
        None => "struct".to_owned(),
    }
}

fn image_name(operands: &[Operand]) -> String {
    let shape = match operands.word(1).map(Dim) {
        Ok(Dim::Dim1D) => "1d",
        Ok(Dim::Buffer) => "1d_buffer",
        Ok(Dim::Dim3D) => "3d",
        _ => "2d",
    };
    let part = |index, text| {
        if operands.word(index) == Ok(1) { text } else { "" }
    };
    format!("image{shape}{}{}{}_t", part(3, "_array"), part(4, "_msaa"), part(2, "_depth"))
}

/// The items of `a,b<c,d>,`.
fn split_list(list: &str) -> Vec<String> {
    let mut depth = 0i64;
    let items = list.split_terminator(|letter| {
        depth += i64::from(letter == '<') - i64::from(letter == '>');
        letter == ',' && depth == 0
    });
    items.map(str::to_owned).collect()
}

impl<'a> Writer<'a> {
    pub(crate) fn preserved_argument_types(&self) -> PreservedTypes<'a> {
        let ir = self.ir;
        let entry = |&global| {
            let text = ir.text(ir.globals.operands(global).first()?.text()?);
            let (kind, rest) = text.split_once('.')?;
            // The name of a kernel may hold dots, and that of a type may not.
            let (kernel, list) = rest.rsplit_once('.')?;
            Some(((kind, kernel), list))
        };
        let is_wanted = |&&global: &_| {
            self.options.preserve_kernel_arg_types && ir.globals.op(global) == Op::String
        };
        ir.roots.iter().filter(is_wanted).filter_map(entry).collect()
    }

    pub(crate) fn describe_arguments(
        &mut self,
        kernel: ValueId,
        name: &str,
        body: &ir::Function,
        preserved: &PreservedTypes<'_>,
    ) -> Result<()> {
        let module = self.ir;
        let argument = |&inst| Some(Argument { module, body, inst, ty: body.insts.ty(inst)? });
        let arguments: Vec<_> = body.params.iter().filter_map(argument).collect();
        let each = || arguments.iter().copied();
        let spaces: Vec<_> = each().map(|it| Operand::Word(it.address_space())).collect();
        self.attach_operands(kernel, "kernel_arg_addr_space", &spaces)?;
        self.attach_texts(kernel, "kernel_arg_access_qual", each().map(Argument::access));
        let (types, qualifiers): (Vec<_>, Vec<_>) =
            each().map(|it| (it.type_name(), it.qualifiers())).unzip();
        for (kind, derived) in [
            ("kernel_arg_type", &types),
            ("kernel_arg_type_qual", &qualifiers),
            ("kernel_arg_base_type", &types),
        ] {
            let list = preserved.get(&(kind, name)).map(|list| split_list(list));
            self.attach_texts(
                kernel,
                kind,
                list.as_ref().filter(|list| list.len() == derived.len()).unwrap_or(derived),
            );
        }
        if self.options.kernel_arg_names {
            self.attach_texts(kernel, "kernel_arg_name", each().map(Argument::name));
        }
        Ok(())
    }
}
