//! Gives inputs and outputs the types that their decorations describe: signed integers, matrices,
//! and blocks whose members have decorations of their own.

use rspv_ir::{
    Decor, Decoration, Global, Module, Op, Operand, OperandList, Shader, Type, TypeKind, operands,
};

/// A decoration of a variable that belongs to its type or to a member of that.
type Note = (Option<u32>, Decoration, OperandList);

fn is_note(decor: &Decor<'_>) -> bool {
    decor.member.is_some() || decor.kind == Decoration::Block || changes_type(decor.kind)
}

fn changes_type(kind: Decoration) -> bool {
    matches!(kind, Decoration::ColMajor | Decoration::FuncParamAttr)
}

pub fn lower_type(module: &mut Module, variable: Global) {
    let notes = module.globals.decorations(variable).filter(is_note);
    let notes: Vec<Note> =
        notes.map(|decor| (decor.member, decor.kind, decor.operands.into())).collect();
    if let (Op::UntypedVariableKHR, &[_, Operand::Type(ty), ..], [_, ..]) =
        (module.globals.op(variable), module.globals.operands(variable), &notes[..])
    {
        module.globals.retain_decorations(variable, |decor| !is_note(decor));
        module.globals.operands_mut(variable)[1] = retype(module, ty, None, &notes).into();
    }
}

/// The true type of the variable, or of one member of its struct. Recursion follows the nesting of
/// arrays.
fn retype(module: &mut Module, ty: Type, member: Option<u32>, notes: &[Note]) -> Type {
    let says = |wanted| notes.iter().any(|&(on, kind, _)| (on, kind) == (member, wanted));
    match module.kind(ty) {
        TypeKind::Array { element, len } => match module.int_value(len) {
            Some(columns @ 2..=4)
                if says(Decoration::ColMajor)
                    && module.is_float(element)
                    && module.vector_len(element).is_some() =>
            {
                module.intern_type(Op::TypeMatrix, &operands![element, columns as u32])
            }
            _ => {
                let element = retype(module, element, member, notes);
                module.intern_type(Op::TypeArray, &operands![element, len])
            }
        },
        TypeKind::Struct { members } if member.is_none() => {
            let members: Vec<_> = members.iter().filter_map(|member| member.ty()).collect();
            let members: Vec<_> = (0..)
                .zip(members)
                .map(|(index, ty)| retype(module, ty, Some(index), notes))
                .collect();
            let block = module.new_struct_type(&members);
            module.globals.set_name(block.0, module.globals.name(ty.0));
            for (member, kind, operands) in notes.iter().filter(|note| !changes_type(note.1)) {
                let kind = if *kind == Decoration::Offset { Shader::CAPTURE_OFFSET } else { *kind };
                module.globals.add_decoration(block.0, Decor { kind, member: *member, operands });
            }
            block
        }
        _ => match module
            .scalar_width(ty)
            .filter(|_| module.is_int(ty) && says(Decoration::FuncParamAttr))
        {
            Some(width) => {
                let signed = module.intern_type(Op::TypeInt, &operands![width, 1]);
                module.shaped_like(ty, signed)
            }
            None => ty,
        },
    }
}
