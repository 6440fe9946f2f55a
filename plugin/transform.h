/* Takes nests through the core, and installs the result.  */
#ifndef POLYPLUG_TRANSFORM_H
#define POLYPLUG_TRANSFORM_H

#include "span.h"

/* PRAGMA is the marker that opens SOURCE, or NULL.  False if something in the nest cannot be
   modelled, so that its parts are worth a try.  */
bool transform(const span &source, const marker *pragma);

/* Carries out the pragmas of the current function, outer ones first.  Returns the loops that are
   under one.  */
std::set<loop_p> transform_marked_nests();

#endif
