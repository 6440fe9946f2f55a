/* The plugin's options: one table gives the parser and the help.  */
#include "options.h"

#include "diagnostics.h"

user_options requested;

namespace
{

struct option {
  const char *key;
  const char *value; /* how the help shows it; NULL if the option takes none */
  const char *help;
  bool (*set)(const char *value);
};

template <bool user_options::*flag> bool turn_on(const char *)
{
  requested.*flag = true;
  return true;
}

bool choose(bool &flag, const char *value, const char *yes, const char *no)
{
  flag = strcmp(value, yes) == 0;
  return flag || strcmp(value, no) == 0;
}

bool set_illegal(const char *value)
{
  return choose(requested.illegal_warns, value, "warn", "error");
}

bool set_dispatch(const char *value)
{
  return choose(requested.dispatch, value, "yes", "no");
}

bool set_report(const char *value)
{
  requested.report = value;
  return *value != 0;
}

bool set_budget(const char *value)
{
  char *end;
  errno = 0;
  requested.budget = strtoul(value, &end, 10);
  return ISDIGIT(*value) && !*end && !errno && requested.budget > 0;
}

bool print_help(const char *)
{
  fprintf(stderr, "polyplug: %s\n", options_help());
  return true;
}

bool print_version(const char *)
{
  fputs("polyplug " PP_VERSION "\n", stderr);
  return true;
}

const option all_options[] = {
    {"auto", nullptr, "treat every loop nest as if marked `#pragma poly auto`",
     turn_on<&user_options::automatic>},
    {"illegal", "error|warn", "what an illegal request is", set_illegal},
    {"trace-guards", nullptr, "print at run time why a nest ran as written",
     turn_on<&user_options::trace_guards>},
    {"report", "FILE", "write a report: .html, .json or text", set_report},
    {"dispatch", "yes|no", "add code for wider vectors, chosen at run time", set_dispatch},
    {"budget", "N", "allow N isl operations for each attempt on a nest", set_budget},
    {"ignore-profit", nullptr, "transform even where no gain is expected",
     turn_on<&user_options::ignore_profit>},
    {"dump", nullptr, "print each nest and the code that replaces it",
     turn_on<&user_options::dump>},
    {"disable", nullptr, "accept the pragmas and do nothing", turn_on<&user_options::disabled>},
    {"help", nullptr, "print this list", print_help},
    {"version", nullptr, "print the version", print_version},
};

std::string usage(const option &known)
{
  return std::string(known.key) + (known.value ? std::string("=") + known.value : "");
}

void reject_key(const char *key)
{
  std::string list;
  std::vector<const char *> keys;
  for (const option &known : all_options) {
    list += (list.empty() ? "" : ", ") + usage(known);
    keys.push_back(known.key);
  }
  error("polyplug: unknown option %qs; the options are %s", key, list.c_str());
  if (const char *near = closest_word(key, keys.data(), (int)keys.size()))
    inform(UNKNOWN_LOCATION, "did you mean %qs?", near);
}

bool parse_option(const plugin_argument &given)
{
  for (const option &known : all_options) {
    if (strcmp(given.key, known.key) != 0)
      continue;
    if (!given.value == !known.value && known.set(given.value))
      return true;
    error("polyplug: bad value for option %qs; write %<-fplugin-arg-polyplug-%s%>", given.key,
          usage(known).c_str());
    return false;
  }
  reject_key(given.key);
  return false;
}

} // namespace

bool parse_options(const plugin_name_args *plugin)
{
  return std::all_of(plugin->argv, plugin->argv + plugin->argc, parse_option);
}

const char *options_help()
{
  enum { help_column = 20 };
  static std::string text;
  text = "the options, each after -fplugin-arg-polyplug-, are";
  for (const option &known : all_options) {
    std::string left = usage(known);
    left.resize(help_column, ' ');
    text += "\n  " + left + known.help;
  }
  return text.c_str();
}
