/* What the user asked for with -fplugin-arg-polyplug-KEY[=VALUE].  */
#ifndef POLYPLUG_OPTIONS_H
#define POLYPLUG_OPTIONS_H

#include "gcc.h"

struct user_options {
  bool automatic, illegal_warns, trace_guards, disabled, dump, ignore_profit;
  bool dispatch = true;
  unsigned long budget;
  const char *report;
};

extern user_options requested;

/* Fills `requested`.  False after an error.  */
bool parse_options(const plugin_name_args *plugin);
const char *options_help();

#endif
