use inkwell::context::Context;

use crate::*;

const SAMPLE: &str = r#"
target datalayout = "e-ve-i64:64-G1"
%pair = type <{ i8, i64 }>
@table = internal addrspace(2) constant [2 x i16] [i16 1, i16 -2], align 2
define spir_kernel void @k(ptr byval(%pair) %p, float %x) "key"="text" !note !0 {
entry:
  %wide = add nsw i128 18446744073709551618, 1
  %sum = fadd nnan contract float %x, 1.0
  %old = atomicrmw umax ptr %p, i32 1 syncscope("workgroup") acquire
  %less = icmp slt i32 %old, 0
  switch i32 %old, label %done [ i32 7, label %seven ]
seven:
  br label %done
done:
  %merged = phi i32 [ 0, %entry ], [ %old, %seven ]
  ret void
}
!0 = !{!"first", i32 5, null}
"#;

#[test]
fn views_show_what_the_text_says() {
    let context = Context::create();
    let parsed = parse(&context, SAMPLE.as_bytes(), Some("spir64")).unwrap();
    verify(&parsed).unwrap();
    let again = parse(&context, &write_bitcode(&parsed), None).unwrap();
    let module = Module::new(&again);
    assert_eq!(
        (&*module.triple(), &*module.data_layout()),
        ("spir64", "e-v96:32-v128:32-i64:64-G1")
    );

    let table = module.symbol("table").unwrap();
    assert_eq!((table.linkage(), table.alignment()), (Linkage::Internal, Some(2)));
    let elements: Vec<_> = table.initialiser().unwrap().elements().map(Value::as_i64).collect();
    assert_eq!(elements, [Some(1), Some(-2)]);

    let kernel = module.functions().next().unwrap();
    assert_eq!(kernel.calling_convention(), CallingConvention::SPIR_KERNEL);
    assert_eq!(kernel.attributes(AttributePlace::Function).get("key").unwrap().text(), "text");
    let pair = kernel.attributes(AttributePlace::Parameter(0)).get("byval").unwrap().ty().unwrap();
    assert_eq!(module.member_offset(pair, 1), Some(1));
    let note = kernel.metadata(module.metadata_kind("note")).unwrap();
    assert_eq!(note.operand(0).unwrap().as_text().unwrap(), "first");
    assert_eq!((note.operand(1).unwrap().as_u64(), note.operand(2)), (Some(5), None));

    let code: Vec<_> = kernel.blocks().flat_map(Block::instructions).collect();
    let [wide, sum, old, less, switch, _, merged, _] = code[..] else { panic!("{code:?}") };
    assert!(wide.no_signed_wrap() && !wide.no_unsigned_wrap());
    assert_eq!(wide.operand(0).unwrap().int_words(), [2, 1]);
    assert_eq!(sum.fast_math(), FastMath::NO_NANS | FastMath::CONTRACT);
    assert_eq!((old.rmw_op(), old.ordering()), (Some(RmwOp::UMax), Some(Ordering::Acquire)));
    assert_eq!(module.sync_scope_name(old.sync_scope()), "workgroup");
    assert_eq!(old.users().count(), 3);
    assert_eq!(less.predicate(), Some(Predicate::Slt));
    let (case, target) = switch.cases().next().unwrap();
    assert_eq!((case.as_u64(), &*target.name()), (Some(7), "seven"));
    assert_eq!(merged.incoming().last(), Some((old, target)));
}

#[test]
fn accessors_that_do_not_apply_give_nothing() {
    let context = Context::create();
    let parsed = parse(&context, SAMPLE.as_bytes(), None).unwrap();
    let table = Module::new(&parsed).symbol("table").unwrap();
    assert_eq!((table.opcode(), table.callee(), table.predicate()), (None, None, None));
    assert_eq!(table.blocks().count() + table.cases().count() + table.elements().count(), 0);
}

#[test]
fn bad_input_is_an_error_value() {
    let context = Context::create();
    let error = parse(&context, b"\n  nonsense", None).unwrap_err();
    assert_eq!(error.position, Some((2, 3)));
    assert_eq!(parse(&context, b"BC\xC0\xDE\x35\x14\0\0", None).unwrap_err().position, None);

    // With debug info, LLVM's parser would verify this by itself, and abort.
    let invalid = r#"define void @f() { %a = add i8 %a, 1 ret void }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}"#;
    let parsed = parse(&context, invalid.as_bytes(), None).unwrap();
    assert!(verify(&parsed).unwrap_err().message.contains("reference their own value"));
}

#[test]
fn the_builder_folds_only_outside_blocks_and_refuses_wrong_types() -> Built<()> {
    let context = Context::create();
    let module = context.create_module("");
    let builder = Builder::new(&module, "spir64", "e")?;
    let (two, wide) = (builder.int(32, 2)?, builder.int(64, 2)?);
    assert_eq!(builder.binary(Opcode::Mul, two, two)?.as_u64(), Some(4));
    assert_eq!(builder.ret(None), Err(IllTyped));

    let signature = builder.function_type(two.ty(), &[], false)?;
    let function = builder.function(signature, "f", CallingConvention::SPIR_FUNC, 0)?;
    builder.move_to(Some(builder.block(function, "")?));
    let refused = [
        builder.binary(Opcode::Add, two, wide),
        builder.binary(Opcode::FAdd, two, two),
        builder.binary(Opcode::Load, two, two),
        builder.cast(Opcode::Trunc, two, wide.ty()),
        builder.load(two.ty(), two, false),
        builder.extract_value(two, &[0]),
        builder.call(function, &[two]),
        builder.call_intrinsic("llvm.fabs", two.ty(), &[two]),
        builder.ret(Some(wide)),
    ];
    assert_eq!(refused, [Err(IllTyped); 9]);

    let product = builder.binary(Opcode::Mul, two, two)?;
    builder.ret(Some(product))?;
    assert_eq!(product.opcode(), Some(Opcode::Mul));
    verify(&module).unwrap();
    Ok(())
}
