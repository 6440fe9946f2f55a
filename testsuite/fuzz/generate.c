/* generate SEED: writes the random program SEED.c, and its probe SEED.probe.c.  */
#include <stdarg.h>
#include <stdlib.h>

#include "random.h"
#include "sketch.h"

uint64_t random_state;

char *text(const char *format, ...)
{
  char *result;
  va_list args;
  va_start(args, format);
  int length = vasprintf(&result, format, args);
  va_end(args);
  if (length < 0)
    abort();
  return result;
}

static FILE *create(const char *name)
{
  FILE *file = fopen(name, "w");
  if (!file) {
    perror(name);
    exit(1);
  }
  return file;
}

int main(int argc, char **argv)
{
  if (argc != 2) {
    fputs("usage: generate SEED\n", stderr);
    return 1;
  }
  long seed = atol(argv[1]);
  random_state = (uint64_t)seed;
  FILE *kernel = create(text("%ld.c", seed)), *probe = create(text("%ld.probe.c", seed));
  spell(seed, random_sketch(), kernel, probe);
  return fclose(kernel) | fclose(probe);
}
