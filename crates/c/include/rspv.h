/* rspv: a translator between LLVM IR and SPIR-V.
 *
 * No function here exits, prints, throws or changes the state of the process, whatever its input. Each
 * may be called from many threads at once, and needs little of the caller's stack. The library holds
 * no LLVM, so it can share a process with any. */

#ifndef RSPV_H
#define RSPV_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes, or the reason why there are none. Only the library makes one; later versions may add fields. */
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
 * names no file. With none, LLVM bitcode is translated to SPIR-V. A pointer may be NULL if its count
 * is 0.
 *
 * The result is never NULL, and must be given to rspv_result_free. */
rspv_result *rspv_translate(const void *input, size_t size, const char *const *options,
                            size_t option_count);

/* Frees a result with its output and message. NULL is ignored. */
void rspv_result_free(rspv_result *result);

/* A specialisation constant that a caller can set, with "--spec-const=ID:TYPE:VALUE". */
typedef struct rspv_spec_constant {
  uint32_t id;
  /* Its width, which is 1 for a boolean, and the bytes that a value for it takes. */
  uint32_t bits, size;
  /* Such as "i1", "i32" or "f16". */
  const char *type;
} rspv_spec_constant;

/* What a SPIR-V module declares before its code. Numbers are those of the SPIR-V specification. Only
 * the library makes one; later versions may add fields. */
typedef struct rspv_report {
  /* As in a result. On failure the rest is zero. */
  int status;
  const char *message;
  /* As the header has it: 0x00010400 is SPIR-V 1.4. */
  uint32_t version;
  uint32_t addressing_model, memory_model;
  const uint32_t *capabilities;
  size_t capability_count;
  const char *const *extensions;
  size_t extension_count;
  const char *const *instruction_sets;
  size_t instruction_set_count;
  const rspv_spec_constant *spec_constants;
  size_t spec_constant_count;
} rspv_report;

/* Looks at SPIR-V in any form. The report is never NULL, and must be given to rspv_report_free. */
rspv_report *rspv_report_of(const void *spirv, size_t size);

/* Frees a report with all that it points to. NULL is ignored. */
void rspv_report_free(rspv_report *report);

typedef enum rspv_numbering {
  RSPV_STATUSES,
  RSPV_VERSIONS,
  RSPV_ADDRESSING_MODELS,
  RSPV_MEMORY_MODELS,
  RSPV_CAPABILITIES
} rspv_numbering;

/* The name of a number in a report, as the output of a result. */
rspv_result *rspv_name(rspv_numbering numbering, uint32_t number);

typedef enum rspv_extension_kind {
  RSPV_EXTENSION_UNKNOWN,
  /* "--spirv-ext=+all" allows it. */
  RSPV_EXTENSION_IN_ALL,
  /* It must be allowed by its name, as many drivers refuse it. */
  RSPV_EXTENSION_BY_NAME
} rspv_extension_kind;

/* What "--spirv-ext" makes of a name such as "SPV_KHR_fma". */
rspv_extension_kind rspv_extension(const char *name);

/* The name that a function of OpenCL C links by, as the output of a result. Its parameters are spelled
 * as LLVM prints types: "i32", "<4 x float>", "ptr addrspace(1)". Those say less than C's, so a pointer
 * is taken to point to void, and an integer to be signed unless the function has no signed form. */
rspv_result *rspv_mangle(const char *name, const char *const *parameters, size_t parameter_count);

/* The version of the library, such as "0.2.0". */
const char *rspv_version(void);

#ifdef __cplusplus
}
#endif

#endif
