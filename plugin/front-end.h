/* What the plugin uses of the C and C++ front ends.  The symbols are weak, so that one file loads
   into cc1, cc1plus, f951 and lto1, each of which lacks some.  */
#ifndef POLYPLUG_FRONT_END_H
#define POLYPLUG_FRONT_END_H

#include "gcc.h"

#include <cp/cp-tree.h>
#include <c-family/c-pragma.h>
#include <tree-iterator.h>

#define WEAK __attribute__((weak))
#define MAKE_WEAK(name) extern decltype(name) name WEAK

MAKE_WEAK(add_stmt);
MAKE_WEAK(at_function_scope_p);
MAKE_WEAK(build_qualified_name);
MAKE_WEAK(build_stmt);
MAKE_WEAK(c_language);
MAKE_WEAK(c_register_pragma);
MAKE_WEAK(c_register_pragma_with_expansion);
MAKE_WEAK(complete_type);
MAKE_WEAK(current_stmt_tree);
MAKE_WEAK(decl_maybe_constant_var_p);
MAKE_WEAK(dependent_type_p);
MAKE_WEAK(fold_sizeof_expr);
MAKE_WEAK(lang_post_pch_load);
MAKE_WEAK(outer_automatic_var_p);
MAKE_WEAK(parse_in);
MAKE_WEAK(scope_chain);
cpp_ttype pragma_lex(tree *, location_t *) WEAK;
tree decl_constant_value(tree) WEAK;
tree lookup_name(tree) WEAK;
tree lookup_qualified_name(tree, tree, LOOK_want, bool) WEAK;
void keep_next_level() WEAK;     /* C */
void keep_next_level(bool) WEAK; /* C++ */

/* A pragma is first recorded as statements without effect, (void)"payload", which templates,
   constant expressions and precompiled headers carry along.  */
enum class record_kind : char {
  none = 0,
  pragma = 'P', /* about the statement that follows */
  open = 'O',   /* a pragma about everything up to the matching `close` */
  close = 'C',
  name = 'N' /* an identifier of the pragma before; the next statement is (void)VALUE */
};

/* The names in TEXT that may be integers here, those in strings too, with an expression for each.
   `a::b` and `sizeof(a)` count as names.  */
std::map<std::string, tree> integers_named_in(const std::string &text);
/* Such an expression once templates are instantiated: a constant, a variable, or NULL.  */
tree named_value(tree value);

tree build_record(location_t location, record_kind kind, const std::string &text);
/* Whether the file, or its precompiled header, has a pragma.  */
bool file_has_records();

#endif
