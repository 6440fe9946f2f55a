/* Reads each pragma, and records it among the statements that are being parsed.  */
#include "front-end.h"

#include "diagnostics.h"
#include "marker.h"
#include "options.h"
#include "pragma.h"

namespace
{

/* Unlike a variable of the plugin, an identifier is saved in a precompiled header.  */
const char records_exist[] = "polyplug records", pragmas_are_read[] = "polyplug loaded";

struct pragma_line {
  std::string text;
  location_t location;
};

std::string spell_number(tree number)
{
  char text[WIDE_INT_PRINT_BUFFER_SIZE];
  if (TREE_CODE(number) == INTEGER_CST)
    print_dec(wi::to_wide(number), text, TYPE_SIGN(TREE_TYPE(number)));
  else if (TREE_CODE(number) == REAL_CST)
    real_to_decimal(text, TREE_REAL_CST_PTR(number), sizeof text, 0, true);
  else
    return "?";
  return text;
}

std::string spell_token(cpp_ttype type, tree value)
{
  switch (type) {
  case CPP_NAME:
    return IDENTIFIER_POINTER(value);
  case CPP_NUMBER:
  case CPP_CHAR:
    return spell_number(value);
  case CPP_STRING:
    return TREE_CODE(value) == STRING_CST ? '"' + std::string(TREE_STRING_POINTER(value)) + '"'
                                          : "?";
  default:
    return type <= CPP_LAST_PUNCTUATOR ? cpp_type2name(type, 0) : "?";
  }
}

void append_token(std::string &text, const std::string &token)
{
  if (!text.empty() && !strchr("(.:", text.back()) && !strchr("(),.:", token[0]))
    text += ' ';
  text += token;
}

location_t outside_macros(location_t location)
{
  return linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr);
}

pragma_line read_line()
{
  pragma_line line = {"", outside_macros(input_location)};
  tree value;
  location_t location;
  for (cpp_ttype type; (type = pragma_lex(&value, &location)) != CPP_EOF;) {
    location = outside_macros(location);
    location_t first = line.text.empty() ? location : line.location;
    line.location = make_location(first, first, location);
    append_token(line.text, spell_token(type, value));
  }
  return line;
}

tree discard(location_t location, tree value)
{
  tree statement = build1_loc(location, CONVERT_EXPR, void_type_node, value);
  if (!c_dialect_cxx())
    return statement;
  statement = build_stmt(location, EXPR_STMT, statement);
  STMT_IS_FULL_EXPR_P(statement) = true;
  return statement;
}

bool record(const pragma_line &line, record_kind kind, const char *spelling)
{
  if (requested.disabled)
    return false;
  if (!current_function_decl || !building_stmt_list_p() ||
      (c_dialect_cxx() && !at_function_scope_p())) {
    postpone_error(line.location, std::string("'#pragma ") + spelling +
                                      "' must stand inside a function, before a 'for' loop");
    return false;
  }
  get_identifier(records_exist);
  add_stmt(build_record(line.location, kind, line.text));
  return true;
}

void handle_poly(cpp_reader *)
{
  pragma_line line = read_line();
  if (!record(line, record_kind::pragma, "poly"))
    return;
  for (const auto &[name, value] : integers_named_in(line.text)) {
    add_stmt(build_record(line.location, record_kind::name, name));
    add_stmt(discard(line.location, value));
  }
  /* A block that declares nothing would dissolve into the statements around it.  */
  if (c_dialect_cxx())
    keep_next_level(true);
  else
    keep_next_level();
}

void handle_scop(cpp_reader *)
{
  record({"auto", read_line().location}, record_kind::open, "scop");
}

void handle_endscop(cpp_reader *)
{
  record(read_line(), record_kind::close, "endscop");
}

void check_precompiled_header()
{
  if (!maybe_get_identifier(pragmas_are_read))
    warning(0, "polyplug: this precompiled header was built without the plugin, so loops in it "
               "are left as written");
}

} // namespace

tree build_record(location_t location, record_kind kind, const std::string &text)
{
  std::string payload = make_payload((char)kind, text);
  tree string = build_string((unsigned)payload.size() + 1, payload.c_str());
  TREE_TYPE(string) = build_array_type_nelts(char_type_node, payload.size() + 1);
  return discard(location, string);
}

bool file_has_records()
{
  return maybe_get_identifier(records_exist) != NULL_TREE;
}

void register_pragmas(void *, void *)
{
  if (!requested.disabled && !cpp_get_options(parse_in)->preprocessed)
    cpp_define(parse_in, "__POLYPLUG__=1");
  if (!requested.disabled) {
    get_identifier(pragmas_are_read);
    lang_post_pch_load = check_precompiled_header;
  }
  /* This mode passes on the pragmas that it does not know, and drops the others.  */
  if (flag_preprocess_only && cpp_get_options(parse_in)->directives_only)
    return;
  /* GCC 11 takes a pragma that it knows for the whole of a body without braces.  */
  if (requested.disabled && BUILDING_GCC_MAJOR < 12)
    return;
  c_register_pragma_with_expansion(nullptr, "poly", handle_poly);
  c_register_pragma(nullptr, "scop", handle_scop);
  c_register_pragma(nullptr, "endscop", handle_endscop);
}
