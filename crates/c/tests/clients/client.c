// Uses the C interface as a driver would: beside an LLVM of its own, and from several threads with small
// stacks.

#include <assert.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <malloc.h>
#include <pthread.h>
#include <rspv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, CALLS_PER_ROUND = 4, WARM_UP_CALLS = 160, CALLS = 10000 };
enum { INTERNAL_ERROR = 70, SMALL_STACK = 256 << 10 };

static const char SOURCE[] = "target triple = \"spir64\"\n"
                             "define spir_kernel void @fill(ptr addrspace(1) %out) {\n"
                             "  store i32 7, ptr addrspace(1) %out\n"
                             "  ret void\n"
                             "}\n";
static const char *const REVERSE[] = {"-r", "-spirv-target-env", "CL2.0"};
static const char *kernel;
static size_t kernel_size;
static rspv_result *spirv, *bitcode;

static void expect_same(rspv_result *result, const rspv_result *expected) {
  assert(result->status == 0 && !*result->message);
  assert(result->size == expected->size && !memcmp(result->data, expected->data, result->size));
  rspv_result_free(result);
}

static void expect_failure(rspv_result *result, int status, const char *text) {
  if (result->status != status || result->size != 0 || !strstr(result->message, text))
    printf("wanted %d and \"%s\", but got %d: %s\n", status, text, result->status, result->message);
  rspv_result_free(result);
}

static void check_errors(void) {
  const char *mistyped = "--spirv-ext=+SPV_KHR_fmaa", *help = "--help";
  expect_failure(rspv_translate(NULL, 0, NULL, 0), 255, "file is empty");
  expect_failure(rspv_translate(kernel, kernel_size, &mistyped, 1), 255, "'SPV_KHR_fma'?");
  expect_failure(rspv_translate(kernel, kernel_size, &help, 1), 1, "--spirv-ext");
  expect_failure(rspv_translate(SOURCE, strlen(SOURCE), NULL, 0), 1, "llvm-as");
  expect_failure(rspv_translate(spirv->data, spirv->size - 8, REVERSE, 3), 10, "InvalidModule");
  rspv_result_free(NULL);
}

static void assemble_kernel(void) {
  LLVMMemoryBufferRef text = LLVMCreateMemoryBufferWithMemoryRange(SOURCE, strlen(SOURCE), "", 1);
  LLVMModuleRef module;
  assert(!LLVMParseIRInContext(LLVMContextCreate(), text, &module, NULL));
  LLVMMemoryBufferRef written = LLVMWriteBitcodeToMemoryBuffer(module);
  kernel = LLVMGetBufferStart(written);
  kernel_size = LLVMGetBufferSize(written);
}

static void check_report(void) {
  rspv_report *report = rspv_report_of(spirv->data, spirv->size);
  assert(report->status == 0 && report->capability_count > 0 && report->spec_constant_count == 0);
  rspv_result *name = rspv_name(RSPV_ADDRESSING_MODELS, report->addressing_model);
  assert(name->size == 10 && !memcmp(name->data, "Physical64", 10));
  rspv_result_free(name);
  rspv_report_free(report);
}

// Every cut of a module, and every change of one of its bytes, gives a result or a message.
static void damage(const uint8_t *whole, size_t size, size_t option_count) {
  uint8_t *copy = memcpy(malloc(size), whole, size);
  for (size_t at = 0; at < size; at++) {
    copy[at] ^= 1 << at % 8;
    rspv_result *results[] = {rspv_translate(copy, size, REVERSE, option_count),
                              rspv_translate(whole, at, REVERSE, option_count)};
    for (int i = 0; i < 2; i++) {
      assert(results[i]->status != INTERNAL_ERROR && !results[i]->status == !*results[i]->message);
      rspv_result_free(results[i]);
    }
    copy[at] = whole[at];
  }
  free(copy);
}

static void check_with_own_llvm(void) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode->data, bitcode->size, "", 0);
  LLVMModuleRef module;
  assert(!LLVMParseBitcodeInContext2(context, buffer, &module));
  assert(LLVMGetNamedFunction(module, "fill"));
}

static void *work(void *calls) {
  for (int done = 0; done < *(int *)calls / THREADS; done += CALLS_PER_ROUND) {
    expect_same(rspv_translate(kernel, kernel_size, NULL, 0), spirv);
    expect_same(rspv_translate(spirv->data, spirv->size, REVERSE, 3), bitcode);
    expect_failure(rspv_translate(bitcode->data, 64, NULL, 0), 1, "");
    expect_failure(rspv_translate(spirv->data, spirv->size - 8, REVERSE, 1), 10, "");
  }
  return NULL;
}

// Returns how many bytes are allocated afterwards.
static size_t work_in_parallel(int calls) {
  pthread_t threads[THREADS];
  pthread_attr_t small;
  assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, SMALL_STACK));
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_create(&threads[i], &small, work, &calls));
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_join(threads[i], NULL));
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

int main(void) {
  assert(!strcmp(rspv_version(), VERSION));
  assemble_kernel();
  spirv = rspv_translate(kernel, kernel_size, NULL, 0);
  assert(spirv->status == 0 && *(const uint32_t *)spirv->data == 0x07230203);
  bitcode = rspv_translate(spirv->data, spirv->size, REVERSE, 3);
  assert(bitcode->status == 0);
  check_errors();
  check_report();
  check_with_own_llvm();
  damage((const uint8_t *)kernel, kernel_size, 0);
  damage(spirv->data, spirv->size, 1);

  // The smallest block is 32 bytes, so a leak in any one kind of call is well past this bound.
  size_t before = work_in_parallel(WARM_UP_CALLS);
  assert(work_in_parallel(CALLS) < before + CALLS);
  return 0;
}
