# twice.sh MODULE.spv ARGUMENT...: runs a valid kernel, and again after a trip through `opt -O2`.
# It must import nothing. Prints what both runs print, if they agree.
set -euo pipefail
module=$1
shift
spirv-val "$module"
if spirv-dis "$module" | grep -v BuiltIn | grep '" Import'; then exit 1; fi
run-kernel "$module" "$@" >first
rspv -r --spirv-target-env=CL2.0 "$module" -o - | opt -O2 2>/dev/null | rspv - -o again.spv
spirv-val again.spv
run-kernel again.spv "$@" | diff first -
cat first
