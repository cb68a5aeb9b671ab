/* `caller INPUT OPTION...` calls rspv_translate three times, and prints the shortest time in ms. */

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "rspv.h"

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int count, const char *const *arguments) {
  int file = count < 2 ? -1 : open(arguments[1], O_RDONLY);
  size_t size = lseek(file, 0, SEEK_END);
  const void *input = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (input == MAP_FAILED) {
    perror("cannot read the input");
    return 1;
  }
  double shortest = INFINITY;
  for (int run = 0; run < 3; run++) {
    double start = milliseconds();
    rspv_result *result = rspv_translate(input, size, arguments + 2, count - 2);
    if (result->status) {
      fprintf(stderr, "%s\n", result->message);
      return result->status;
    }
    rspv_result_free(result);
    double time = milliseconds() - start;
    shortest = time < shortest ? time : shortest;
  }
  fprintf(stderr, "call %f\n", shortest);
}
