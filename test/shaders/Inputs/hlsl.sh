# Sourced by the tests here. Each function takes options for clang after its fixed arguments.

inputs=$(dirname "${BASH_SOURCE[0]}")

# compile TRIPLE SOURCE OUTPUT.bc
compile() {
  clang-23 -cc1 -triple "$1" -x hlsl -w -include "$inputs/types.h" -hlsl-entry main \
    "$2" -o "$3" $([[ " $* " == *" -emit-llvm"* ]] || echo -emit-llvm-bc) "${@:4}"
}

# translate INPUT OUTPUT.spv: the result must be valid for Vulkan.
translate() {
  rspv "$1" -o "$2"
  spirv-val --target-env vulkan1.3 --scalar-block-layout "$2"
}

# build STAGE SOURCE OUTPUT.spv
build() {
  compile "spirv-unknown-vulkan1.3-$1" "$2" "$3.bc" "${@:4}"
  translate "$3.bc" "$3"
}

# everywhere SOURCE ARGUMENT...: runs a compute shader with these arguments of run-shader, from
# both targets at every level, and checks each output against the source. Options for clang come
# from $FLAGS, and $TRIPLES may narrow the targets.
everywhere() {
  for triple in ${TRIPLES:-spirv-unknown-vulkan1.3-compute dxil-pc-shadermodel6.6-compute}; do
    for level in -disable-llvm-passes -O0 -O2; do
      echo "$triple $level" >&2
      compile "$triple" "$1" shader.bc $level ${FLAGS:-}
      translate shader.bc shader.spv
      run-shader shader.spv "${@:2}" | FileCheck --match-full-lines "$1"
    done
  done
}
