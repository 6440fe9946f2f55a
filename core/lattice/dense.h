/* Dense coordinates for statements that lie on a lattice.

       for (j = 1; j < n; j++)                    for (z = ...; z <= ...; z++)
         if ((i + j) % 2 == colour)        ->       S(i, 2 * z + i + colour);
           S(i, j);                                                                             */
#ifndef PP_LATTICE_DENSE_H
#define PP_LATTICE_DENSE_H

#include "schedule/schedule.h"

/* A schedule that runs all instances in the order of SCHEDULE, and whose innermost loops count
   through lattice points, so that they need no remainder test.  */
const pp_schedule *pp_make_dense(pp_context *ctx, const pp_schedule *schedule);

#endif
