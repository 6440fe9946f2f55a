/* Takes nests through the core, and installs the result.  */
#include "transform.h"

#include "diagnostics.h"
#include "install.h"
#include "lift.h"
#include "options.h"
#include "report.h"
#include "target.h"

extern "C" {
#include "base/print.h"
#include "nest/print.h"
}

bool transform(const span &source, const marker *pragma)
{
  context_ptr owner(pp_context_new());
  pp_context *ctx = owner.get();
  pp_options options = core_options();
  const pp_nest *nest = lift(ctx, source, pragma);
  if (!nest) {
    pp_say_unproven(ctx, source.location, source.unrequested);
    if (unit_report)
      pp_report_unlifted(unit_report, ctx, source.location);
  } else if (requested.dump) {
    pp_nest_print(stderr, nest);
  }
  const pp_program *program = nest ? pp_compile(ctx, &options, nest) : nullptr;
  tell_messages(ctx);
  if (program && requested.dump)
    pp_program_print(stderr, program);
  if (program && !seen_error())
    install(ctx, source, nest, program);
  calculate_dominance_info(CDI_DOMINATORS);
  return program || !ctx->refusal;
}

std::set<loop_p> transform_marked_nests()
{
  std::vector<marker> markers = all_markers();
  split_at_markers(markers);
  std::set<int> done;
  std::set<loop_p> marked;
  for (const marker &pragma : markers) {
    if (!pragma.is_pragma() || done.count(pragma.id))
      continue;
    span source = span_of(pragma, markers);
    for (basic_block block : source.blocks)
      if (is_header(block))
        marked.insert(block->loop_father);
    if (transform(source, &pragma))
      for (const marker &inner : source.markers())
        done.insert(inner.id);
  }
  remove_markers();
  return marked;
}
