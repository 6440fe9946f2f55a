/* The report as JSON.  doc/reports.md describes the fields; a change that is not an addition needs
   a new "version".  */
#include "report/format.h"

static const char *escape(pp_context *ctx, const char *text)
{
  return pp_escape(ctx, text, "\"\\\n\t", (const char *[]){"\\\"", "\\\\", "\\n", "\\t"});
}

static const char *string(pp_context *ctx, const char *text)
{
  return text ? pp_format(ctx, "\"%s\"", escape(ctx, text)) : "null";
}

static const char *boolean(bool value)
{
  return value ? "true" : "false";
}

static const char *bound(pp_context *ctx, bool exists, long value)
{
  return exists ? pp_format(ctx, "%ld", value) : "null";
}

static const char *place_fields(pp_context *ctx, pp_place place)
{
  return pp_format(ctx, "\"file\": %s, \"line\": %d, \"column\": %d", string(ctx, place.file),
                   place.line, place.column);
}

static pp_word_list strings(pp_context *ctx, pp_word_list texts)
{
  pp_word_list items = {0};
  PP_EACH (text, texts)
    PP_PUSH(ctx, items, string(ctx, text));
  return items;
}

static void write_array(pp_page page, const char *key, pp_word_list items)
{
  fprintf(page.file, "    \"%s\": [%s%s],\n", key, items.n ? "\n      " : "",
          pp_join(page.ctx, items, ",\n      "));
}

static pp_word_list messages(pp_context *ctx, const pp_summary *summary)
{
  pp_word_list items = {0};
  PP_EACH (message, summary->messages)
    PP_PUSH(ctx, items,
            pp_format(ctx, "{\"kind\": \"%s\", %s, \"text\": %s}", message.kind,
                      place_fields(ctx, message.place), string(ctx, message.text)));
  return items;
}

static pp_word_list statements(pp_context *ctx, const pp_summary *summary)
{
  pp_word_list items = {0};
  PP_EACH (statement, summary->statements)
    PP_PUSH(ctx, items,
            pp_format(ctx, "{\"name\": %s, %s, \"counters\": [%s], \"writes\": %s}",
                      string(ctx, statement->name), place_fields(ctx, statement->place),
                      pp_join(ctx, strings(ctx, statement->counters), ", "),
                      string(ctx, statement->target)));
  return items;
}

static const char *distance(pp_context *ctx, const pp_dependence_summary *dependence)
{
  pp_word_list items = {0};
  PP_EACH (range, dependence->distance)
    PP_PUSH(ctx, items,
            pp_format(ctx, "{\"loop\": %s, \"min\": %s, \"max\": %s}", string(ctx, range.loop),
                      bound(ctx, range.has_min, range.min), bound(ctx, range.has_max, range.max)));
  return pp_join(ctx, items, ", ");
}

static pp_word_list dependences(pp_context *ctx, const pp_summary *summary)
{
  pp_word_list items = {0};
  PP_EACH (dependence, summary->dependences)
    PP_PUSH(ctx, items,
            pp_format(ctx,
                      "{\"kind\": \"%s\", \"array\": %s, \"source\": %s, \"sink\": %s, "
                      "\"distance\": [%s], \"reduction\": %s, \"violated\": %s}",
                      dependence.kind, string(ctx, dependence.array),
                      string(ctx, dependence.source->name), string(ctx, dependence.sink->name),
                      distance(ctx, &dependence), boolean(dependence.is_reduction),
                      boolean(dependence.is_violated)));
  return items;
}

static void write_region(pp_page page, const pp_summary *summary, const pp_outcome *outcome)
{
  (void)outcome;
  pp_context *ctx = page.ctx;
  fprintf(page.file, "  {\n    %s,\n    \"verdict\": \"%s\",\n", place_fields(ctx, summary->place),
          summary->verdict);
  write_array(page, "source", strings(ctx, summary->source));
  write_array(page, "messages", messages(ctx, summary));
  write_array(page, "statements", statements(ctx, summary));
  write_array(page, "dependences", dependences(ctx, summary));
  fprintf(page.file, "    \"dependences_complete\": %s,\n", boolean(!summary->dependences_are_cut));
  write_array(page, "guards", strings(ctx, summary->guards));
  fprintf(page.file, "    \"schedule\": %s,\n", string(ctx, summary->schedule));
  fprintf(page.file, "    \"schedule_needs_block\": %s,\n", boolean(summary->schedule_needs_block));
  fprintf(page.file, "    \"code\": %s\n  }\n", string(ctx, summary->code));
}

const pp_report_format pp_json_format = {.header = "{\"version\": 1, \"polyplug\": \"" PP_VERSION
                                                   "\", \"units\": [\n",
                                         .footer = "]}\n",
                                         .unit_start = "{\"unit\": \"",
                                         .unit_open = "\", \"regions\": [\n",
                                         .unit_close = "]}\n",
                                         .separator = ",\n",
                                         .escape = escape,
                                         .write_region = write_region};
