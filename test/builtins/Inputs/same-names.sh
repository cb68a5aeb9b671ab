# same-names.sh BEFORE.bc AFTER.bc: every builtin that AFTER calls is one that clang's module called.
# So each name that rspv makes is one that an OpenCL C library defines.
names() { opt -S "$1" 2>/dev/null | sed -n 's/^declare .*@\([^(]*\)(.*/\1/p' | grep -v '^llvm\.' | sort; }
unknown=$(comm -13 <(names "$1") <(names "$2"))
[ -z "$unknown" ] || { echo "names that clang did not give: $unknown"; exit 1; }
[ -n "$(names "$2")" ]
