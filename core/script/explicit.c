/* The step `schedule`.  */
#include "script/editor.h"

bool pp_explicit_schedule(pp_editor *editor, const pp_step *step)
{
  return pp_refuse(editor->ctx, step->pragma->location, "'schedule' is not supported");
}
