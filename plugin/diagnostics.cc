/* The core's messages, told through GCC's diagnostics and -fopt-info.  */
#include "diagnostics.h"

#include <spellcheck.h>
#if BUILDING_GCC_MAJOR >= 16
#include <diagnostics/file-cache.h>
#endif

#include "options.h"

namespace
{

struct message {
  pp_severity severity;
  location_t location;
  std::string text, fixit;
};
using message_list = std::vector<message>;

/* By the DECL_UID of their function, or 0.  */
std::map<unsigned, message_list> postponed;

message_list &postponed_here()
{
  return postponed[current_function_decl ? DECL_UID(current_function_decl) : 0];
}

/* Where WORD stands in the source of the pragma at LOCATION; unknown if a macro supplied it.  */
location_t find_word(location_t location, const std::string &word)
{
  expanded_location start = expand_location(get_start(location));
  if (!start.file || start.column < 1 || word.empty())
    return UNKNOWN_LOCATION;
  std::string line = source_line(start.file, start.line).value_or("") + ' ';
  for (size_t at = line.find(word, start.column - 1); at != line.npos; at = line.find(word, at + 1))
    if (at > 0 && !ISIDNUM(line[at - 1]) && !ISIDNUM(line[at + word.size()])) {
      auto column = [&](size_t index) {
        return linemap_position_for_loc_and_offset(line_table, get_start(location),
                                                   (unsigned)(index + 1 - start.column));
      };
      return make_location(column(at), column(at), column(at + word.size() - 1));
    }
  return UNKNOWN_LOCATION;
}

void append_messages(message_list &list, const pp_context *ctx)
{
  PP_EACH (said, ctx->messages) {
    auto location = (location_t)said.location;
    location_t narrowed = said.word ? find_word(location, said.word) : location;
    list.push_back({said.severity, narrowed ? narrowed : location, said.text,
                    said.fixit && narrowed ? said.fixit : ""});
  }
}

void remark(const message &said)
{
  if (dump_enabled_p())
    dump_printf_loc(
        said.severity == PP_OPTIMIZED ? MSG_OPTIMIZED_LOCATIONS : MSG_MISSED_OPTIMIZATION,
        dump_user_location_t::from_location_t(said.location), "polyplug: %s\n", said.text.c_str());
}

/* Whether it was shown as an error or warning, so that its notes are due.  */
bool tell(const message &said)
{
  rich_location place(line_table, said.location);
  if (!said.fixit.empty())
    place.add_fixit_replace(said.fixit.c_str());
  const char *text = said.text.c_str();
  switch (said.severity) {
  case PP_OPTIMIZED:
  case PP_MISSED:
    remark(said);
    return false;
  case PP_NOTE:
    inform(&place, "%s", text);
    return true;
  default:
    if (said.severity == PP_WARNING || (said.severity == PP_ILLEGAL && requested.illegal_warns))
      return warning_at(&place, 0, "%s", text);
    error_at(&place, "%s", text);
    return true;
  }
}

void tell_all(const message_list &list)
{
  for (size_t i = 0; i < list.size();) {
    auto_diagnostic_group group;
    const message &first = list[i];
    bool shown = tell(first);
    for (i++; i < list.size() && list[i].severity == PP_NOTE; i++)
      if (shown)
        tell(list[i]);
      else if (first.severity == PP_OPTIMIZED || first.severity == PP_MISSED)
        remark({first.severity, list[i].location, list[i].text, ""});
  }
}

} // namespace

location_t user_location(const gimple *stmt)
{
  location_t location = gimple_location(stmt);
  for (tree block = gimple_block(stmt); block && TREE_CODE(block) == BLOCK;
       block = BLOCK_SUPERCONTEXT(block))
    if (inlined_function_outer_scope_p(block))
      location = BLOCK_SOURCE_LOCATION(block);
  return set_block(location, NULL_TREE);
}

std::optional<std::string> source_line(const char *file, int line)
{
#if BUILDING_GCC_MAJOR < 14
  auto text = location_get_source_line(file, line);
#else
  auto text = global_dc->get_file_cache().get_source_line(file, line);
#endif
  return text ? std::optional(std::string(text.get_buffer(), text.length())) : std::nullopt;
}

const char *closest_word(const char *word, const char *const *candidates, int n)
{
  auto_vec<const char *> words;
  for (int i = 0; i < n; i++)
    words.safe_push(candidates[i]);
  return find_closest_string(word, &words);
}

void tell_messages(const pp_context *ctx)
{
  message_list list;
  append_messages(list, ctx);
  tell_all(list);
}

void postpone_messages(const pp_context *ctx)
{
  append_messages(postponed_here(), ctx);
}

void postpone_error(location_t location, const std::string &text)
{
  postponed_here().push_back({PP_ERROR, location, text, ""});
}

void tell_postponed_messages(tree function)
{
  auto first = function ? postponed.lower_bound(DECL_UID(function)) : postponed.begin();
  auto last = function ? postponed.upper_bound(DECL_UID(function)) : postponed.end();
  for (auto entry = first; entry != last; ++entry)
    tell_all(entry->second);
  postponed.erase(first, last);
}

void mute_warnings(bool is_muted)
{
#if BUILDING_GCC_MAJOR < 14
  bool &inhibited = global_dc->dc_inhibit_warnings;
#else
  bool &inhibited = global_dc->m_inhibit_warnings;
#endif
  inhibited = is_muted || inhibit_warnings;
}
