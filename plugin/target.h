/* What the core must know of the target and the command line, and how kernels are compiled.  */
#ifndef POLYPLUG_TARGET_H
#define POLYPLUG_TARGET_H

#include "gcc.h"

/* For the current function.  */
pp_options core_options();

/* The flag that gives the current function a meaning which generated code would not keep, or
   NULL.  */
const char *obstructing_flag();

/* Has KERNEL, which is split off the current function, fully optimised for VARIANT.  */
void configure_kernel(tree kernel, int variant);

/* The bits of libgcc's first word of processor features that VARIANT needs.  */
unsigned variant_features(int variant);

/* Assembly that SETS the floating-point modes from the word at the address %0, or else stores them
   there.  NULL if the target has none that is known.  */
const char *float_mode_instruction(bool sets);

#endif
