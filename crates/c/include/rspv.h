/* rspv: a translator between LLVM IR and SPIR-V.
 *
 * No function here exits, prints or throws, and each may be called from many threads at once. The
 * library holds its own LLVM and exports none of it, so it can share a process with another. */

#ifndef RSPV_H
#define RSPV_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The outcome of rspv_translate. Only the library makes one; later versions may add fields. */
typedef struct rspv_result {
  /* 0 on success. Otherwise the status that the rspv command would exit with. */
  int status;
  /* The output and its size in bytes. The size is 0 on failure. */
  const uint8_t *data;
  size_t size;
  /* Why it failed, in UTF-8 and ending in a NUL. It is empty on success. */
  const char *message;
} rspv_result;

/* Does to the `size` bytes at `input` what the rspv command does to a file.
 *
 * `options` holds `option_count` of llvm-spirv's arguments, such as "-r" or "--spirv-ext=+all", and
 * names no file. With none, LLVM IR is translated to SPIR-V. A pointer may be NULL if its count is 0.
 *
 * The result is never NULL, and must be given to rspv_result_free. LLVM's reader can crash on
 * damaged bitcode; give bitcode that you do not trust to the command instead. */
rspv_result *rspv_translate(const void *input, size_t size, const char *const *options,
                            size_t option_count);

/* Frees a result with its output and message. NULL is ignored. */
void rspv_result_free(rspv_result *result);

/* The version of the library, such as "0.1.0". */
const char *rspv_version(void);

#ifdef __cplusplus
}
#endif

#endif
