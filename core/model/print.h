/* A region as text, for dumps and for tests.  */
#ifndef PP_MODEL_PRINT_H
#define PP_MODEL_PRINT_H

#include <stdio.h>

#include "model/region.h"

void pp_region_print(pp_context *ctx, FILE *file, const pp_region *region);

#endif
