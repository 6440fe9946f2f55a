/* The report as one HTML page, without scripts or links to other files.  */
#include "report/picture.h"

#include <string.h>

const char *pp_escape_html(pp_context *ctx, const char *text)
{
  return pp_escape(ctx, text, "&<>\"'\n",
                   (const char *[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "&#10;"});
}

static void write_element(pp_page page, const char *tag, const char *text)
{
  fprintf(page.file, "<%s>%s</%s>", tag, pp_escape_html(page.ctx, text), tag);
}

static void write_source(pp_page page, const pp_summary *summary)
{
  fputs("<pre>", page.file);
  PP_EACH (line, summary->source)
    fprintf(page.file, "<span class=number>%4d</span>  %s\n", summary->place.line + line_index,
            pp_escape_html(page.ctx, line));
  fputs("</pre>\n<ul class=messages>\n", page.file);
  PP_EACH (message, summary->messages)
    fprintf(page.file, "<li><span class=number>line %d</span> <b class=%s>%s:</b> %s\n",
            message.place.line, message.kind, message.kind, pp_escape_html(page.ctx, message.text));
  fputs("</ul>\n", page.file);
}

static void write_dependences(pp_page page, const pp_summary *summary)
{
  pp_context *ctx = page.ctx;
  fputs("<div><h4>Dependences</h4>\n", page.file);
  if (summary->dependences.n > 0)
    fputs("<table><tr><th>kind<th>on<th>from<th>to<th>distance\n", page.file);
  PP_EACH (dependence, summary->dependences) {
    fputs(dependence.is_violated ? "<tr class=error>" : "<tr>", page.file);
    write_element(page, "td",
                  pp_format(ctx, "%s%s%s", dependence.kind,
                            dependence.is_reduction ? ", reduction" : "",
                            dependence.is_violated ? ", violated" : ""));
    write_element(page, "td", dependence.array);
    write_element(page, "td", pp_statement_text(ctx, dependence.source));
    write_element(page, "td", pp_statement_text(ctx, dependence.sink));
    write_element(page, "td", pp_distance_text(ctx, &dependence));
    fputs("\n", page.file);
  }
  if (summary->dependences.n > 0)
    fputs("</table>\n", page.file);
  if (summary->dependences_are_cut || summary->dependences.n == 0)
    write_element(page, "p", summary->dependences_are_cut ? "And more." : "None.");
  fputs("</div>\n", page.file);
}

static void write_statements(pp_page page, const pp_summary *summary)
{
  fputs("<div><h4>Statements</h4>\n<table><tr><th>name<th>writes<th>line\n", page.file);
  PP_EACH (statement, summary->statements) {
    if (!statement->name)
      continue;
    fputs("<tr>", page.file);
    write_element(page, "td", pp_statement_text(page.ctx, statement));
    write_element(page, "td", statement->target);
    fprintf(page.file, "<td>%d</td>\n", statement->place.line);
  }
  fputs("</table></div>\n", page.file);
}

static void write_program(pp_page page, const pp_summary *summary)
{
  enum { LONGEST_SHOWN = 4000 };
  fputs("<h4>Guards</h4>\n", page.file);
  write_element(page, "p", summary->guards.n ? "The original nest runs if:" : "None.");
  fputs("<ul>\n", page.file);
  PP_EACH (guard, summary->guards)
    write_element(page, "li", guard);
  fprintf(page.file, "</ul>\n<details%s><summary>Generated code</summary>\n",
          strlen(summary->code) <= LONGEST_SHOWN ? " open" : "");
  write_element(page, "pre", summary->code);
  fputs("</details>\n", page.file);
}

static void write_region(pp_page page, const pp_summary *summary, const pp_outcome *outcome)
{
  pp_context *ctx = page.ctx;
  pp_place place = summary->place;
  fprintf(page.file, "<section>\n<h3>%s:%d <span class=\"verdict %s\">%s</span></h3>\n",
          pp_escape_html(ctx, place.file ? place.file : "?"), place.line, summary->verdict,
          summary->verdict);
  write_source(page, summary);
  if (outcome->dependences)
    pp_write_pictures(page, summary, outcome);
  if (summary->statements.n > 0) {
    fputs("<div class=row>\n", page.file);
    write_statements(page, summary);
    write_dependences(page, summary);
    fputs("</div>\n", page.file);
  }
  if (summary->schedule)
    fprintf(page.file, "<h4>Schedule%s</h4>\n<pre class=pragma>#pragma poly %s</pre>\n",
            summary->schedule_needs_block ? ", before a block around the nest" : "",
            pp_escape_html(ctx, summary->schedule));
  if (summary->code)
    write_program(page, summary);
  fputs("</section>\n", page.file);
}

const pp_report_format pp_html_format = {
    .header =
        "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width\">\n<title>polyplug report</title>\n"
        "<style>\n"
        "body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; background: #f3f5f8;\n"
        "  max-width: 68em; margin: 1.5em auto; padding: 0 1em }\n"
        "h1 { font-size: 1.4em } h2 { font-size: 1em; color: #566; overflow-wrap: anywhere }\n"
        "h3 { margin: .3em 0 } h4, summary { margin: 1em 0 .3em; font-weight: bold }\n"
        "section { background: white; border: 1px solid #d8dde5; border-radius: 8px;\n"
        "  padding: .8em 1.3em 1.2em; margin: 1em 0 }\n"
        "pre, td, .messages { font: 13px/1.5 ui-monospace, monospace }\n"
        "pre { background: #f6f7f9; padding: .7em; margin: .5em 0; overflow-x: auto }\n"
        ".pragma { white-space: pre-wrap } p, ul { margin: .3em 0 }\n"
        ".messages { list-style: none; padding: 0 } .number { color: #7a8494; user-select: none }\n"
        ".verdict { font-size: .75em; color: white; background: #667; border-radius: 1em;\n"
        "  padding: .15em .8em }\n"
        ".applied { background: #1a7f48 } .illegal, .mistaken { background: #d11a2a }\n"
        ".unproven { background: #a86400 }\n"
        ".optimized { color: #1a7f48 } .error { color: #d11a2a } .warning { color: #a86400 }\n"
        ".row { display: flex; flex-wrap: wrap; gap: 0 3em } figure { margin: 0 }\n"
        "table { border-collapse: collapse } th { text-align: left; font-size: 13px }\n"
        "td, th { padding: .1em 1.2em .1em 0; border-bottom: 1px solid #e4e8ee }\n"
        ".legend { color: #566; font-size: 13px }\n"
        "svg { max-width: 100%; height: auto } svg text { font: 11px sans-serif; fill: #566;\n"
        "  text-anchor: middle; dominant-baseline: central }\n"
        "svg .axis { font-weight: bold; font-size: 13px; fill: #1c2330 }\n"
        "svg .front { font-weight: bold; font-size: 26px; fill: #1c2330; opacity: .3 }\n"
        ".group { stroke-linejoin: round; stroke-linecap: round }\n"
        ".point { stroke: #27364f; stroke-width: .7 }\n"
        ".arrow { fill: none; stroke: #47536b; stroke-width: 1 } .anti, .output { opacity: .45 }\n"
        ".violated { fill: none; stroke: #e0001b; stroke-width: 2.5 }\n"
        "</style>\n"
        "<h1>polyplug " PP_VERSION " report</h1>\n",
    .footer = "</html>\n",
    .unit_start = "<article><h2>",
    .unit_open = "</h2>\n",
    .unit_close = "</article>\n",
    .separator = "",
    .escape = pp_escape_html,
    .write_region = write_region};
