/* GCC's headers and the core's, in the order that they need.  */
#ifndef POLYPLUG_GCC_H
#define POLYPLUG_GCC_H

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

extern "C" {
#include "polyplug.h"
}

#endif
