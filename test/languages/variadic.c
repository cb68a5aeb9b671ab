// Each target's clang reads variadic arguments in a way of its own.
// RUN: for target in spir64 spirv64 spirv64-amd-amdhsa amdgcn-amd-amdhsa; do for level in -O0 -O2; do \
// RUN:   clang-23 --target=$target -nogpulib $level -c -emit-llvm %s -o %t.bc; \
// RUN:   rspv --mtriple spir64 %t.bc -o %t.spv; \
// RUN:   bash %S/Inputs/twice.sh %t.spv k 'i64*2' i32=3 | FileCheck %s; \
// RUN: done; done
// RUN: clang --target=x86_64-linux-gnu -w -c -emit-llvm %s -o %t.bc
// RUN: not rspv --mtriple spir64 %t.bc 2>&1 | FileCheck %s --check-prefix=HOST

// CHECK: 1099511628006 0
// HOST: This va_list is a host's

#include <stdarg.h>

struct Letter { char code; };
struct Pair { short low; double high; };

static long long take(const char *kinds, va_list list) {
  long long sum = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(list, int);
    if (*kinds == 'l') sum += va_arg(list, long long);
    if (*kinds == 'd') sum += (long long)va_arg(list, double);
    if (*kinds == 'p') sum += *va_arg(list, int *);
    if (*kinds == 'c') sum += va_arg(list, struct Letter).code;
    if (*kinds == 's') sum += (long long)va_arg(list, struct Pair).high;
  }
  return sum;
}

__attribute__((noinline)) static long long total(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  long long sum = take(kinds, copy);
  if (*kinds) sum += va_arg(list, int);
  va_end(copy);
  va_end(list);
  return sum;
}

__attribute__((device_kernel)) void k(__attribute__((address_space(1))) long long *out, int n) {
  struct Letter letter = {100};
  out[0] = total("ilccdps", n, 1LL << 40, letter, letter, 5.0, &n, (struct Pair){1, 16});
  out[1] = total("");
}
