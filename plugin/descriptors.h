/* What the descriptors of Fortran's arrays usually hold.  */
#ifndef POLYPLUG_DESCRIPTORS_H
#define POLYPLUG_DESCRIPTORS_H

#include "gcc.h"

/* If the SSA value NAME is the first stride of an array, or the distance in bytes between its
   elements: what it is in a contiguous array.  Otherwise 0.  */
HOST_WIDE_INT contiguous_value(tree name);

#endif
