#!/bin/sh
# Builds rspv as libLLVMSPIRVLib for one LLVM, and installs it. It needs a C++ compiler and binutils.
set -eu

usage() {
  echo "usage: $0 --llvm-config PATH --prefix DIR [--headers DIR] [--rspv DIR]
  --llvm-config  that of the LLVM, 15 to 23, which the library's clients use
  --prefix       where to install include/ and lib/
  --headers      build against the headers of an installed llvm-spirv, to replace its library
  --rspv         the folder with include/rspv.h and lib/librspv_c.a [default: this archive]" >&2
  exit 1
}

here=$(cd "$(dirname "$0")" && pwd)
llvm_config='' prefix='' headers=$here/include rspv=$here/../../..
while [ $# -ge 2 ]; do
  case $1 in
  --llvm-config) llvm_config=$2 ;;
  --prefix) prefix=$2 ;;
  --headers) headers=$2 ;;
  --rspv) rspv=$2 ;;
  *) usage ;;
  esac
  shift 2
done
[ $# -eq 0 ] && [ -n "$llvm_config" ] && [ -n "$prefix" ] || usage

version=$("$llvm_config" --version | sed 's/[^0-9.].*//')
major=${version%%.*} release=${version%.*}
if [ "$major" -lt 15 ] || [ "$major" -gt 23 ]; then
  echo "error: rspv writes for LLVM 15 to 23, and $llvm_config is that of $version" >&2
  exit 1
fi
if [ ! -f "$headers/LLVMSPIRVLib.h" ]; then
  echo "error: $headers has no LLVMSPIRVLib.h" >&2
  exit 1
fi
# From LLVM 18 on, a library's name has the minor version too.
if [ "$major" -ge 18 ]; then soname=libLLVMSPIRVLib.so.$release; else soname=libLLVMSPIRVLib.so.$major; fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# What these headers have, of all that came and went.
defines=
found() { cat "$headers"/LLVMSPIRV*.h | grep -qE "$1" && defines="$defines -D$2" || true; }
for name in preserveAuxData shouldEmitFunctionPtrAddrSpace getBuiltinFormat getExtInst getAddrSpaceMap \
  getFnVarSpecEnable validateFnVarOpts getAllowedSPIRVExtensionNames getSpirvReport getErrorMessage \
  PointerIndirectPair; do
  found "\\b$name\\b" "HAS_$name"
done
found 'enableAllExtensions\(\);' DECLARES_enableAllExtensions
found 'isSpirvText\(std::string' HAS_MUTABLE_isSpirvText

jobs=
for source in "$here"/src/*.cpp; do
  # shellcheck disable=SC2046,SC2086
  ${CXX:-c++} $("$llvm_config" --cxxflags) -std=c++17 -O2 -fPIC -DNDEBUG -fvisibility-inlines-hidden \
    ${CXXFLAGS:-} $defines -I"$headers" -I"$rspv/include" -c "$source" -o "$work/$(basename "$source" .cpp).o" &
  jobs="$jobs $!"
done
for job in $jobs; do wait "$job"; done

# Only the C interface stays visible, so that Rust's runtime cannot clash with that of a host in Rust.
wanted=$(nm -u "$work"/*.o | sed -n 's/.* U \(rspv_.*\)/-u \1/p' | sort -u)
# shellcheck disable=SC2086
ld -r --gc-sections --force-group-allocation $wanted "$rspv/lib/librspv_c.a" -o "$work/rspv.o"
objcopy --strip-debug --remove-section=.llvmbc --remove-section=.llvmcmd --wildcard \
  --keep-global-symbol='rspv_*' "$work/rspv.o"

# A static LLVM is the host's to link, so that the process holds only one.
llvm=
if [ "$("$llvm_config" --shared-mode)" = shared ]; then llvm=$("$llvm_config" --ldflags --libs | xargs); fi
system='-lpthread -ldl -lm'

lib=$prefix/lib
mkdir -p "$prefix/include/LLVMSPIRVLib" "$lib/pkgconfig" "$lib/cmake/LLVMSPIRVLib"
rm -f "$lib/libLLVMSPIRVLib.a" "$lib/libLLVMSPIRVLib.so"*
ar rcs "$lib/libLLVMSPIRVLib.a" "$work"/*.o
echo '{ local: rspv_*; };' >"$work/exports"
# shellcheck disable=SC2086
${CXX:-c++} -shared "$work"/*.o -o "$lib/libLLVMSPIRVLib.so.$release" -Wl,-soname,"$soname" \
  -Wl,--version-script,"$work/exports" -Wl,--gc-sections -Wl,--as-needed ${LDFLAGS:-} $llvm $system
[ -e "$lib/$soname" ] || ln -s "libLLVMSPIRVLib.so.$release" "$lib/$soname"
ln -s "$soname" "$lib/libLLVMSPIRVLib.so"
if [ "$(cd "$headers" && pwd -P)" != "$(cd "$prefix/include/LLVMSPIRVLib" && pwd -P)" ]; then
  cp "$headers"/LLVMSPIRVLib.h "$headers"/LLVMSPIRVOpts.h "$headers"/LLVMSPIRVExtensions.inc \
    "$prefix/include/LLVMSPIRVLib"
fi

fill() { sed "s|@VERSION@|$version|; s|@MAJOR@|$major|; s|@SONAME@|$soname|; s|@SYSTEM@|$system|" "$here/$1.in" >"$2/$1"; }
fill LLVMSPIRVLib.pc "$lib/pkgconfig"
fill LLVMSPIRVLibConfig.cmake "$lib/cmake/LLVMSPIRVLib"
fill LLVMSPIRVLibConfigVersion.cmake "$lib/cmake/LLVMSPIRVLib"
echo "installed libLLVMSPIRVLib for LLVM $version in $prefix"
