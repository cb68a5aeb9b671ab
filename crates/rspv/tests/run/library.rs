//! The library gives what the command gives, through each of its entry points.

use rspv::inkwell::context::Context;
use rspv::inkwell::module::Module;
use rspv::rspirv::binary::Assemble;
use rspv::{ErrorKind, Extension, ForwardOptions, Position};
use rspv_testkit::sandbox;

const KERNEL: &str = "
global int calls;
kernel void k(global float *x) { x[get_global_id(0)] = sqrt(x[0]) + calls++; }";

#[test]
fn bytes_words_and_rspirv_modules_agree_with_the_command() {
    let sandbox = sandbox!("library");
    sandbox.write("k.cl", KERNEL);
    sandbox.run(
        "clang --target=spir64 -cl-std=CL2.0 -O1 -g -c -emit-llvm k.cl -o k.bc
         rspv --spirv-ext=+SPV_KHR_untyped_pointers k.bc
         rspv -r k.spv -o back.bc",
    );
    let extensions = [Extension::SPV_KHR_untyped_pointers].into_iter().collect();
    let options = ForwardOptions { extensions, ..Default::default() };
    let spirv = rspv::llvm_to_spirv(&sandbox.read("k.bc"), &options).unwrap();
    assert_eq!(spirv, sandbox.read("k.spv"));
    assert_eq!(rspv::spirv_to_llvm(&spirv, &Default::default()).unwrap(), sandbox.read("back.bc"));

    let context = Context::create();
    let module = Module::parse_bitcode_from_path(sandbox.path("k.bc"), &context).unwrap();
    let before = module.to_string();
    let words = rspv::module_to_spirv(&module, &options).unwrap();
    assert_eq!(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(), spirv);
    assert_eq!(module.to_string(), before);

    // rspirv, an independent parser, reads every word, but writes its own generator.
    let parsed = rspv::module_to_rspirv(&module, &options).unwrap();
    assert_eq!(parsed.assemble()[3..], words[3..]);
}

#[test]
fn an_error_has_a_kind_and_a_position() {
    let llvm = r#"
        target triple = "spir64"
        define void @f() {
          %entry = call ptr @llvm.sponentry.p0()
          ret void
        }"#;
    let error = rspv::llvm_to_spirv(llvm.as_bytes(), &Default::default()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::UnknownIntrinsic(_)), "{error}");
    assert!(
        matches!(error.position(), Position::Instruction { function, index: 1, .. } if function == "f"),
        "{error}"
    );
}
