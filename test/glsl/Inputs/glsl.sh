# Sourced by the tests here. $ENV names the environment of the original, if not vulkan1.3.

# forward INPUT OUTPUT.spv: the result must be valid for Vulkan.
forward() {
  rspv "$1" -o "$2"
  spirv-val --target-env "${ENV:-vulkan1.3}" --scalar-block-layout "$2"
}

# needs MODULE.spv: its version, capabilities and extensions, one to a line.
needs() {
  spirv-dis --no-indent "$1" | grep -E '^(; Version|OpCapability|OpExtension)' | sort -u
}

# trip STEM: from STEM.original.spv makes STEM.ll, and from that STEM.plain.spv and, through
# `opt -O2` without any names, STEM.optimised.spv. Neither may need more than the original.
trip() {
  rspv -r -S "$1.original.spv" -o "$1.ll"
  forward "$1.ll" "$1.plain.spv"
  opt -passes='default<O2>,strip' "$1.ll" -o "$1.bc"
  forward "$1.bc" "$1.optimised.spv"
  for form in plain optimised; do
    diff /dev/null <(comm -13 <(needs "$1.original.spv") <(needs "$1.$form.spv")) >&2
  done
}

# there_and_back SOURCE STEM [glslang's options]: the trip of a GLSL shader.
there_and_back() {
  local environment=${ENV:-vulkan1.3}
  glslang --quiet -V --target-env "${environment/vulkan1.1spv/spirv}" "${@:3}" "$1" -o "$2.original.spv"
  trip "$2"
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

# both STEM FILE [FileCheck's options]: checks the listings of both results against FILE.
both() {
  for form in plain optimised; do
    spirv-dis "$1.$form.spv" | FileCheck "${@:2}"
  done
}
