/* The file that the option `report` asks for.  */
#include "report.h"

#include <flags.h>

#include "diagnostics.h"
#include "options.h"

pp_report *unit_report;

namespace
{

pp_place locate(pp_location location)
{
  expanded_location place = expand_location((location_t)location);
  return {place.file, place.line, place.column};
}

const char *copy_source_line(pp_context *ctx, const char *file, int line)
{
  std::optional<std::string> text = source_line(file, line);
  return text ? pp_format(ctx, "%s", text->c_str()) : nullptr;
}

} // namespace

void start_report(void *, void *)
{
  if (requested.report && !in_lto_p)
    unit_report = pp_report_new(requested.report, main_input_filename, {locate, copy_source_line});
}

void finish_report(void *, void *)
{
  if (int failure = unit_report ? pp_report_finish(unit_report) : 0)
    error_at(UNKNOWN_LOCATION, "polyplug: cannot write the report %qs: %s", requested.report,
             xstrerror(failure));
}
