// What csmith's programs need, without a C library but for `write`.
#include <limits.h>
#include <stdint.h>

#define FUNC_NAME(name) (safe_##name)
#define STATIC static
#define UNDEFINED(result) (result)
#define LOG_INDEX
#define LOG_EXEC
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define ldexp __builtin_ldexp
#define ldexpf __builtin_ldexpf
#include <float.h>
#include <safe_math.h>

#define printf(...) 0
#define platform_main_begin()
#define crc32_gentab()

long write(int file, const void *bytes, unsigned long length);

static uint64_t crc32_context;

static void transparent_crc(uint64_t value, const char *name, int verbose) {
  crc32_context = (crc32_context << 7 | crc32_context >> 57) * 0x9e3779b97f4a7c15 + value;
}

static void platform_main_end(uint64_t checksum, int verbose) {
  for (int shift = 60; shift >= 0; shift -= 4)
    write(1, &"0123456789abcdef"[checksum >> shift & 15], 1);
}
