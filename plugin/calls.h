/* What a call in a nest amounts to.  */
#ifndef POLYPLUG_CALLS_H
#define POLYPLUG_CALLS_H

#include "gcc.h"

enum class call_kind {
  hint,     /* can be left out */
  identity, /* returns its first argument */
  constant, /* its result depends on its arguments alone; it may set errno */
  block,    /* memset, memcpy or memmove of whole elements, which is a loop */
  other
};

/* BUILT_IN_NONE unless CALL is a proper call of a standard builtin.  */
built_in_function builtin_code(const gcall *call);
call_kind classify_call(const gcall *call);
/* The type of the elements that a call of kind `block` writes.  */
tree block_element(const gcall *call);
/* The core's own operation for a constant call, errno apart; or PP_CALL.  */
pp_op math_operation(const gcall *call);
/* The pp_errno_codes that a constant call may set.  */
int errno_codes(const gcall *call);
const char *callee_name(const gcall *call);
/* Why a call of kind `other` keeps a nest from being modelled, and what would help.  */
const char *explain_call(pp_context *ctx, const gcall *call);

#endif
