/* Linked with --wrap=main, runs a program as many times as REPEATS says in one process.  */
#include <stdlib.h>

int __real_main(int argc, char **argv);

int __wrap_main(int argc, char **argv)
{
  const char *repeats = getenv("REPEATS");
  int status = 0;
  for (int left = repeats ? atoi(repeats) : 1; left > 0 && status == 0; left--)
    status = __real_main(argc, argv);
  return status;
}
