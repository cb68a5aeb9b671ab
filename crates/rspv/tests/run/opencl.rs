//! Translated kernels compute the right numbers on an OpenCL runtime.

use rspv_testkit::sandbox;

const COLLATZ: &str = "
kernel void collatz(global uint *steps, global float *roots, uint first) {
  size_t i = get_global_id(0);
  for (ulong n = first + i; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
    steps[i]++;
  roots[i] = floor(sqrt(roots[i]));
}";

#[test]
fn a_kernel_computes_the_same_at_each_level_and_after_a_round_trip() {
    let sandbox = sandbox!("opencl-collatz");
    sandbox.write("k.cl", COLLATZ);
    for level in ["-O0", "-O2"] {
        sandbox.run(&format!(
            "clang --target=spir64 {level} -c -emit-llvm k.cl -o k.bc
             rspv k.bc -o first.spv
             rspv -r first.spv -o back.bc
             rspv back.bc -o second.spv"
        ));
        for module in ["first.spv", "second.spv"] {
            let printed = sandbox.run(&format!(
                "spirv-val {module}
                 run-kernel {module} collatz --items=4 'u32*4' f32:2,10,17,99 u32=25"
            ));
            assert_eq!(printed, "23 10 111 18\n1 3 4 9\n", "{level} {module}");
        }
    }
}
