/* A nest as text, one instruction a line, for dumps and for debugging.  */
#ifndef PP_NEST_PRINT_H
#define PP_NEST_PRINT_H

#include <stdio.h>

#include "nest/nest.h"

void pp_nest_print(FILE *file, const pp_nest *nest);

#endif
