/* The user's names for what GIMPLE has reduced to temporaries.  */
#include "spelling.h"

#include <langhooks.h>

namespace
{

struct spelling {
  std::string text;
  bool is_pointer; /* a field is reached with -> */
  bool is_indexed; /* fields that follow are part of the element */
};

/* Definitions are followed only so far, and never around a loop.  */
enum { depth_limit = 24 };

spelling spell(tree node, int depth);

bool is_reserved(const std::string &name)
{
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || ISUPPER(name[1]));
}

spelling spell_field(tree reference, int depth)
{
  spelling owner = spell(TREE_OPERAND(reference, 0), depth);
  std::string field = variable_name(TREE_OPERAND(reference, 1));
  bool is_descriptor = field == "data" && lang_GNU_Fortran();
  if (owner.is_indexed || field.empty() || is_descriptor)
    return owner;
  if (owner.text.empty() || owner.text == "this")
    return {field, false, false};
  return {owner.text + (owner.is_pointer ? "->" : ".") + field, false, false};
}

/* The value that NAME is a copy, conversion, displacement or load of.  */
tree origin(tree name, bool &is_displaced)
{
  gimple *definition = SSA_NAME_DEF_STMT(name);
  if (!is_gimple_assign(definition))
    return NULL_TREE;
  tree_code code = gimple_assign_rhs_code(definition);
  is_displaced = code == POINTER_PLUS_EXPR;
  return is_displaced || CONVERT_EXPR_CODE_P(code) || gimple_assign_single_p(definition)
             ? gimple_assign_rhs1(definition)
             : NULL_TREE;
}

spelling spell_ssa_name(tree name, int depth)
{
  bool is_displaced = false;
  std::string own = variable_name(name);
  tree source = origin(name, is_displaced);
  if (auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name)); phi && own.empty()) {
    edge first = EDGE_PRED(gimple_bb(phi), 0);
    bool is_latch = first->src == gimple_bb(phi)->loop_father->latch;
    source = gimple_phi_arg_def(phi, is_latch ? 1 : 0);
    is_displaced = true;
  }
  spelling found = source && (own.empty() || is_displaced) ? spell(source, depth) : spelling{};
  if (found.text.empty())
    found.text = own;
  found.is_pointer =
      TREE_CODE(TREE_TYPE(name)) == POINTER_TYPE && (!source || TREE_CODE(source) != ADDR_EXPR);
  found.is_indexed |= is_displaced;
  return found;
}

spelling spell(tree node, int depth)
{
  if (++depth > depth_limit)
    return {};
  if (DECL_P(node))
    return {variable_name(node), false, false};
  switch (TREE_CODE(node)) {
  case SSA_NAME:
    return spell_ssa_name(node, depth);
  case COMPONENT_REF:
    return spell_field(node, depth);
  case ARRAY_REF:
    return {spell(TREE_OPERAND(node, 0), depth).text, false, true};
  default:
    return handled_component_p(node) || TREE_CODE(node) == MEM_REF || TREE_CODE(node) == ADDR_EXPR
               ? spell(TREE_OPERAND(node, 0), depth)
               : spelling{};
  }
}

} // namespace

std::string variable_name(tree variable)
{
  tree identifier = DECL_P(variable) ? DECL_NAME(variable) : SSA_NAME_IDENTIFIER(variable);
  std::string name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  /* A lambda's captures are fields named __x.  */
  tree owner =
      TREE_CODE(variable) == FIELD_DECL ? TYPE_IDENTIFIER(DECL_CONTEXT(variable)) : nullptr;
  if (owner && IDENTIFIER_ANON_P(owner) && is_reserved(name))
    return name.substr(2);
  /* The gimplifier copies n to n.0; SRA splits s into s$x.  */
  name = name.substr(0, name.find_first_of(".$"));
  return is_reserved(name) || name == "iftmp" || name == "retval" || name == "SR" ? "" : name;
}

std::string spell(tree reference)
{
  return spell(reference, 0).text;
}
