// Uses the C interface as a driver would: beside an LLVM of its own, and from several threads.

#include <assert.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <malloc.h>
#include <pthread.h>
#include <rspv.h>
#include <string.h>

enum { THREADS = 4, CALLS_PER_ROUND = 4, WARM_UP_CALLS = 160, CALLS = 10000 };

static const char KERNEL[] = "target triple = \"spir64\"\n"
                             "define spir_kernel void @fill(ptr addrspace(1) %out) {\n"
                             "  store i32 7, ptr addrspace(1) %out\n"
                             "  ret void\n"
                             "}\n";
static const char *const REVERSE[] = {"-r", "-spirv-target-env", "CL2.0"};
static rspv_result *spirv, *bitcode;

static void expect_same(rspv_result *result, const rspv_result *expected) {
  assert(result->status == 0 && !*result->message);
  assert(result->size == expected->size && !memcmp(result->data, expected->data, result->size));
  rspv_result_free(result);
}

static void expect_failure(rspv_result *result, int status, const char *text) {
  assert(result->status == status && result->size == 0 && strstr(result->message, text));
  rspv_result_free(result);
}

static void check_errors(void) {
  const char *mistyped = "--spirv-ext=+SPV_KHR_fmaa", *help = "--help", *broken = "define void";
  expect_failure(rspv_translate(NULL, 0, NULL, 0), 255, "file is empty");
  expect_failure(rspv_translate(KERNEL, strlen(KERNEL), &mistyped, 1), 255, "'SPV_KHR_fma'?");
  expect_failure(rspv_translate(KERNEL, strlen(KERNEL), &help, 1), 1, "--spirv-ext");
  expect_failure(rspv_translate(broken, strlen(broken), NULL, 0), 1, "line 1");
  expect_failure(rspv_translate(spirv->data, spirv->size - 8, REVERSE, 3), 10, "InvalidModule");
  rspv_result_free(NULL);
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
    expect_same(rspv_translate(KERNEL, strlen(KERNEL), NULL, 0), spirv);
    expect_same(rspv_translate(spirv->data, spirv->size, REVERSE, 3), bitcode);
    expect_failure(rspv_translate(bitcode->data, 64, NULL, 0), 1, "");
    expect_failure(rspv_translate(spirv->data, spirv->size - 8, REVERSE, 1), 10, "");
  }
  return NULL;
}

// Returns how many bytes are allocated afterwards.
static size_t work_in_parallel(int calls) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_create(&threads[i], NULL, work, &calls));
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_join(threads[i], NULL));
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

int main(void) {
  assert(!strcmp(rspv_version(), VERSION));
  spirv = rspv_translate(KERNEL, strlen(KERNEL), NULL, 0);
  assert(spirv->status == 0 && *(const uint32_t *)spirv->data == 0x07230203);
  bitcode = rspv_translate(spirv->data, spirv->size, REVERSE, 3);
  assert(bitcode->status == 0);
  check_errors();
  check_with_own_llvm();

  // The smallest block is 32 bytes, so a leak in any one kind of call is well past this bound.
  size_t before = work_in_parallel(WARM_UP_CALLS);
  assert(work_in_parallel(CALLS) < before + CALLS);
  return 0;
}
