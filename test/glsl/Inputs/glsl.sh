# Sourced by the tests here.

# forward INPUT OUTPUT.spv: the result must be valid for Vulkan.
forward() {
  rspv "$1" -o "$2"
  spirv-val --target-env vulkan1.3 --scalar-block-layout "$2"
}

# there_and_back SOURCE STEM [glslang's options]: makes STEM.original.spv, its STEM.ll, and from
# that STEM.plain.spv and, through `opt -O2` without any names, STEM.optimised.spv.
there_and_back() {
  glslang --quiet -V --target-env vulkan1.3 "${@:3}" "$1" -o "$2.original.spv"
  rspv -r -S "$2.original.spv" -o "$2.ll"
  forward "$2.ll" "$2.plain.spv"
  opt -passes='default<O2>,strip' "$2.ll" -o "$2.bc"
  forward "$2.bc" "$2.optimised.spv"
}

# agree ARGUMENT...: run-shader prints the same with each of the three forms in place of `@`.
agree() {
  local expected
  expected=$(run-shader "${@//@/original.spv}")
  for form in plain optimised; do
    diff <(echo "$expected") <(run-shader "${@//@/$form.spv}") >&2
  done
  echo "$expected"
}
