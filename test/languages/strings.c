// Plain C: a table of strings, variables with no address space, and the library's string functions.
// RUN: for target in spir64 spirv64 amdgcn-amd-amdhsa; do for level in -O0 '-O2 -g'; do \
// RUN:   clang-23 --target=$target -nogpulib $level -c -emit-llvm %s -o %t.bc; \
// RUN:   rspv --mtriple spir64 %t.bc -o %t.spv; \
// RUN:   bash %S/Inputs/twice.sh %t.spv k 'i32*14' i32=1 | FileCheck %s; \
// RUN: done; done
// RUN: rspv --mtriple spir64 --spirv-ext=+SPV_KHR_untyped_pointers %t.bc -o %t.spv && spirv-val %t.spv

// CHECK: 7 41 14 4 11 1 0 1 -1 0 3 9 13 60

typedef __SIZE_TYPE__ size_t;
size_t strlen(const char *), strnlen(const char *, size_t), strlcpy(char *, const char *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int memcmp(const void *, const void *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int), *stpcpy(char *, const char *);
char *strncat(char *, const char *, size_t), *strncpy(char *, const char *, size_t);
void *memchr(const void *, int, size_t), *memccpy(void *, const void *, int, size_t);
float hypotf(float, float), frexpf(float, int *);

const char *const days[] = {"Monday", "Tuesday", "Wednesday"};
int launches = 40;

struct Row { int cells[20]; };
static const struct Row tens = {{10, 20, 30}};

__attribute__((noinline)) static int doubled(struct Row row, int at) {
  row.cells[at] *= 2;
  return row.cells[1] + tens.cells[at];
}

__attribute__((device_kernel)) void k(int *out, int day) {
  char text[24];
  *out++ = strlen(days[day]);
  *out++ = ++launches;
  stpcpy(text, days[day]);
  *out++ = strnlen(strncat(text, days[day + 1], day + 6), 20);
  *out++ = strchr(text, 'd') - text;
  *out++ = strrchr(text, 'e') - text;
  *out++ = strcmp(text, days[day]) > 0;
  *out++ = strncmp(text, days[day], day + 6);
  *out++ = !memchr(text, 'W', day + 6);
  *out++ = memcmp(text, days[day + 1], day) < 0 ? -1 : 1;
  __asm__ volatile("" ::: "memory");
  *out++ = strncpy(text, days[day - 1], day + 9)[9];
  *out++ = (char *)memccpy(text, days[day], 'e', day + 6) - text;
  *out++ = strlcpy(text, days[day + 1], day + 2) + text[2];
  int exponent;
  frexpf(hypotf(3000 * day, 4000), &exponent);
  *out++ = exponent;
  *out++ = doubled(tens, day);
}
