// Nothing here can throw, so the handlers go, and with them every name of C++'s runtime.
// RUN: for level in -O0 '-O0 -g' -O2; do \
// RUN:   clang-23 --target=spirv64 -fcxx-exceptions $level -c -emit-llvm %s -o %t.bc; rspv %t.bc -o %t.spv; \
// RUN:   bash %S/Inputs/twice.sh %t.spv k --items=2 'i32*4' | FileCheck %s; \
// RUN: done
// RUN: clang-23 --target=spirv64 -fcxx-exceptions -DELSEWHERE -c -emit-llvm %s -o %t.bc
// RUN: not rspv %t.bc 2>&1 | FileCheck %s --check-prefix=THROWS

// CHECK: 7 1 0 0
// THROWS: SPIR-V has no exceptions, and @_Z4loadi may throw one

extern "C" [[noreturn]] void abort() noexcept;
unsigned long get_global_id(unsigned);

#ifdef ELSEWHERE
int load(int);
#else
static int load(int x) { return x + 7; }
#endif

static int checked(int x) {
  if (x > 0) abort();
  return load(x);
}

static int quiet(int x) noexcept { return checked(x); }

struct Done {
  int *flag;
  ~Done() { *flag = 1; }
};

extern "C" __attribute__((device_kernel)) void k(int *out) {
  int *own = out + 2 * get_global_id(0);
  Done done{own + 1};
  try {
    *own = quiet(get_global_id(0)) + checked(0) - 7;
  } catch (int code) {
    *own = -code;
  }
}
