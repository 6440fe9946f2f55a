/* GCC's headers and the core's, in the order that they need.  */
#ifndef POLYPLUG_GCC_H
#define POLYPLUG_GCC_H

/* GCC's headers poison names that the standard ones use.  */
#include <memory>
#include <optional>

#define INCLUDE_ALGORITHM
#define INCLUDE_FUNCTIONAL
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include <gcc-plugin.h>
#include <bversion.h>

#include <backend.h>
#include <target.h>
#include <tree.h>
#include <gimple.h>
#include <cfghooks.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <attribs.h>
#include <cfgloop.h>
#include <gimple-iterator.h>
#include <tree-cfg.h>
#include <internal-fn.h>

/* From builtins.h, which needs MPC's header.  */
unsigned get_object_alignment(tree);
tree mathfn_built_in(tree, built_in_function);

extern "C" {
#include "polyplug.h"
}

#endif
