/* Checks for the core's test programs.  Each prints a line that the harness counts.  */
#ifndef PP_TEST_CHECK_H
#define PP_TEST_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* What main returns: 1 once a check has failed.  */
static int check_status;

static inline bool check(bool holds, const char *name)
{
  printf("%s: %s\n", holds ? "PASS" : "FAIL", name);
  check_status |= !holds;
  return holds;
}

#define CHECK(condition) check(condition, #condition)

static inline bool check_text(const char *got, const char *expected, const char *name)
{
  if (check(got && strcmp(got, expected) == 0, name))
    return true;
  printf("expected:\n%s\ngot:\n%s\n", expected, got ? got : "nothing");
  return false;
}

#endif
