//! PoCL 7.1, which runs `llvm-spirv-19` and reads no newer bitcode than that of LLVM 19.

use rspv_testkit::sandbox;

const KERNEL: &str = r#"
__attribute__((overloadable)) int __spirv_SpecConstant(int id, int value);
__attribute__((overloadable)) float __spirv_SpecConstant(int id, float value);
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t image, global float *out) {
  int x = get_global_id(0);
  float4 pixel = read_imagef(image, nearest, (int2)(x, 0));
  out[x] = pixel.y * __spirv_SpecConstant(3, 1.0f) + __spirv_SpecConstant(7, 100);
}"#;

#[test]
fn pocl_runs_a_kernel_with_an_image_and_specialisation_constants() {
    let sandbox = sandbox!("pocl");
    sandbox.write("k.cl", KERNEL);
    sandbox.write(
        "logged",
        "#!/bin/sh\necho \"$@\" >> \"$0.calls\"\nexec \"${0%/*}/llvm-spirv-19\" \"$@\"\n",
    );
    let printed = sandbox.run(
        "clang --target=spir64 -O2 -c -emit-llvm k.cl -o k.bc && rspv k.bc && chmod +x logged
         ln -s $(command -v rspv) llvm-spirv-19
         export POCL_PATH_LLVM_SPIRV=$PWD/logged POCL_CACHE_DIR=$PWD/cache
         export OCL_ICD_VENDORS=$RSPV_TOOLS/pocl/etc/OpenCL/vendors
         run-kernel k.spv k --items=2 image:2:1,2,3,4,5,6,7,8 'f32*2'
         run-kernel k.spv k --items=2 --spec=3:f32:0.5 --spec=7:i32:40 image:2:1,2,3,4,5,6,7,8 'f32*2'",
    );
    assert_eq!(printed, "102 106\n41 43\n");
    let calls = String::from_utf8(sandbox.read("logged.calls")).unwrap();
    assert!(calls.contains("--spec-const-info") && calls.contains(" -r "), "{calls}");
}
