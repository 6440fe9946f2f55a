/* Finds what the names in a pragma mean where it stands.  */
#include "front-end.h"

namespace
{

const std::string size_prefix = "sizeof(";

bool is_name_byte(char c)
{
  return (unsigned char)c >= 0x80 || ISIDNUM(c) || c == '$';
}

/* Where the name that starts at START ends.  It may be qualified.  */
size_t name_end(const std::string &text, size_t start)
{
  size_t end = start;
  while (is_name_byte(text[end]) || (end > start && text.compare(end, 2, "::") == 0))
    end += text[end] == ':' ? 2 : 1;
  return end;
}

tree look_up_member(tree scope, tree member)
{
  if (!scope || !c_dialect_cxx() ||
      (TREE_CODE(scope) != TYPE_DECL && TREE_CODE(scope) != NAMESPACE_DECL))
    return NULL_TREE;
  scope = TREE_CODE(scope) == TYPE_DECL ? TREE_TYPE(scope) : ORIGINAL_NAMESPACE(scope);
  if (TYPE_P(scope) && dependent_type_p(scope))
    return build_qualified_name(NULL_TREE, scope, member, false);
  return lookup_qualified_name(TYPE_P(scope) ? complete_type(scope) : scope, member,
                               LOOK_want::NORMAL, false);
}

/* A declaration, a SCOPE_REF that a template's arguments decide, or something else.  */
tree look_up(const std::string &name)
{
  tree found = NULL_TREE;
  for (size_t start = 0, end = 0; end != name.npos; start = end + 2) {
    end = name.find("::", start);
    tree identifier = get_identifier(name.substr(start, end - start).c_str());
    found = start == 0 ? lookup_name(identifier) : look_up_member(found, identifier);
  }
  return found;
}

tree size_of(tree decl)
{
  if (!decl || !DECL_P(decl) || !TREE_TYPE(decl) || TREE_TYPE(decl) == error_mark_node)
    return NULL_TREE;
  tree type = TREE_TYPE(decl);
  type = TREE_CODE(type) == REFERENCE_TYPE ? TREE_TYPE(type) : type;
  if (c_dialect_cxx() && dependent_type_p(type))
    return TREE_CODE(decl) == TYPE_DECL ? build1(SIZEOF_EXPR, size_type_node, type) : NULL_TREE;
  tree size = TYPE_SIZE_UNIT(c_dialect_cxx() ? complete_type(type) : type);
  return size && TREE_CODE(size) == INTEGER_CST ? fold_convert(size_type_node, size) : NULL_TREE;
}

/* What NAME stands for, if that may be an integer.  */
tree integer_named(const std::string &name)
{
  if (name.back() == ')')
    return size_of(look_up(name.substr(size_prefix.size(), name.size() - size_prefix.size() - 1)));
  tree decl = look_up(name);
  if (decl && c_dialect_cxx() && TREE_CODE(decl) == SCOPE_REF)
    return decl;
  if (!decl || (TREE_CODE(decl) != CONST_DECL && !VAR_P(decl) && TREE_CODE(decl) != PARM_DECL))
    return NULL_TREE;
  tree type = TREE_TYPE(decl);
  bool is_dependent = c_dialect_cxx() && type && WILDCARD_TYPE_P(type);
  if (!type || TREE_THIS_VOLATILE(decl) || !(INTEGRAL_TYPE_P(type) || is_dependent))
    return NULL_TREE;
  if (TREE_CODE(decl) == CONST_DECL)
    return c_dialect_cxx() && DECL_TEMPLATE_PARM_P(decl) ? DECL_INITIAL(decl) : decl;
  /* The pragma must not make a lambda capture anything.  */
  if (c_dialect_cxx() && outer_automatic_var_p(decl) && !decl_maybe_constant_var_p(decl))
    return NULL_TREE;
  TREE_USED(decl) = DECL_READ_P(decl) = true;
  return decl;
}

} // namespace

std::map<std::string, tree> integers_named_in(const std::string &text)
{
  std::map<std::string, tree> found;
  for (size_t start = 0, end; start < text.size(); start = std::max(end, start + 1)) {
    end = name_end(text, start);
    if (text.compare(start, size_prefix.size(), size_prefix) == 0)
      if (size_t closing = name_end(text, end + 1); text[closing] == ')')
        end = closing + 1;
    std::string name = text.substr(start, end - start);
    if (tree value = name.empty() ? NULL_TREE : integer_named(name))
      found[name] = value;
  }
  return found;
}

tree named_value(tree value)
{
  if (!value || value == error_mark_node || !TREE_TYPE(value) || !INTEGRAL_TYPE_P(TREE_TYPE(value)))
    return NULL_TREE;
  tree constant = value;
  if (TREE_CODE(value) == CONST_DECL)
    constant = DECL_INITIAL(value);
  else if (VAR_P(value))
    constant = decl_constant_value(value);
  else if (c_dialect_cxx() && TREE_CODE(value) == SIZEOF_EXPR)
    constant = fold_sizeof_expr(value);
  constant = fold(tree_strip_any_location_wrapper(constant));
  if (TREE_CODE(constant) == INTEGER_CST)
    return constant;
  return DECL_P(value) && !(c_dialect_cxx() && outer_automatic_var_p(value)) ? value : NULL_TREE;
}
