/* The user's names for what GIMPLE has reduced to temporaries.  */
#ifndef POLYPLUG_SPELLING_H
#define POLYPLUG_SPELLING_H

#include "gcc.h"

/* The name of a declaration or SSA value; empty if the compiler made it up.  */
std::string variable_name(tree variable);

/* The array or variable that REFERENCE is part of, without subscripts: "a" for a[i][j].x,
   "l->input" for l->input[i], "v" for an element of the std::vector v.  An SSA value goes by the
   name of what it was read from.  May be empty.  */
std::string spell(tree reference);

#endif
