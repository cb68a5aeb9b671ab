# Sourced by the tests here.

# trip DIALECT INPUT OPTION...: leaves trip.spv, which spirv-val accepts if it knows the dialect,
# and trip.ll, which is its translation back.
trip() {
  echo "$1" >&2
  rspv --spirv-debug-info-version="$1" "$2" -o trip.spv "${@:3}"
  case $1 in *-100) spirv-val trip.spv ;; esac
  rspv -r -S trip.spv -o trip.ll
}

# in_each_dialect INPUT COMMAND...: runs the command after a trip through each dialect.
in_each_dialect() {
  for dialect in legacy ocl-100 nonsemantic-shader-100 nonsemantic-shader-200; do
    trip "$dialect" "$1"
    "${@:2}"
  done
}

# on_host SOURCE: compiles trip.ll for the host, and checks its DWARF against the source.
on_host() {
  llc -O0 -mtriple=x86_64-unknown-linux-gnu -filetype=obj trip.ll -o trip.o
  llvm-dwarfdump --verify --quiet trip.o
  llvm-dwarfdump --debug-info --debug-line trip.o | FileCheck "$1"
}
