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

#endif
