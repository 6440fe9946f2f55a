/* The steps that name arrays: pack and reduction.  */
#include "script/editor.h"

#include <string.h>

/* Whether WORD means the array NAME.  Spaces do not count, and as in OpenMP it may name cells of
   the array: `*sum`, `sums[0:n]`.  */
static bool is_spelt(const char *name, const char *word)
{
  word += *name != '*' && *word == '*';
  for (;; name++, word++) {
    name += strspn(name, " ");
    word += strspn(word, " ");
    if (!*name)
      return !*word || (*word == '[' && word[strlen(word) - 1] == ']');
    if (*name != *word)
      return false;
  }
}

static bool varies_in(const pp_piece *piece, const pp_array *array, int depth)
{
  PP_EACH (access, piece->statement->accesses)
    if (access->array == array && pp_subscripts_vary(access, 0, array->rank, &piece->levels[depth]))
      return true;
  return false;
}

/* The innermost tile loop in which PIECE's cells of ARRAY vary.  Without one, the loop just outside
   the outermost that reuses them, or else the outermost of all.  */
static int packing_depth(const pp_editor *editor, const pp_piece *piece, const pp_array *array)
{
  int outermost = editor->span.depth;
  for (int d = piece->depth - 1; d >= outermost; d--)
    if (piece->levels[d].axis->is_tile && varies_in(piece, array, d))
      return d;
  for (int d = outermost + 1; d < piece->depth - 1; d++)
    if (!varies_in(piece, array, d) && !piece->levels[d].axis->is_tile)
      return d - 1;
  return outermost < piece->depth ? outermost : -1;
}

static bool is_packed(const pp_piece *piece, const pp_array *array)
{
  for (int d = 0; d < piece->depth; d++)
    PP_EACH (packed, piece->levels[d].axis->packed)
      if (packed == array)
        return true;
  return false;
}

static bool pack_array(pp_editor *editor, const pp_step *step, pp_argument argument)
{
  pp_context *ctx = editor->ctx;
  pp_selection loops = {0};
  pp_step one = *step;
  one.arguments.at = &argument;
  one.arguments.n = 1;
  if (!pp_select_loops(editor, &one, 1, &loops))
    return false;
  pp_word_list known = {0};
  bool is_known = false, is_read = false;
  PP_EACH_PIECE (piece, editor)
    PP_EACH (access, piece->statement->accesses) {
      const pp_array *array = access->array;
      if (!array->is_private || array->rank > array->n_expanded)
        pp_add_word(ctx, &known, array->name);
      if (!is_spelt(array->name, argument.array))
        continue;
      is_known = true;
      int depth = argument.loop ? pp_find_level(editor, piece, loops.at[0])
                                : packing_depth(editor, piece, array);
      if (access->is_write || array->is_private || depth < 0)
        continue;
      is_read = piece->levels[depth].axis->is_pinned = true;
      if (!is_packed(piece, array))
        PP_PUSH(ctx, piece->levels[depth].axis->packed, array);
    }
  if (!is_known)
    return pp_unknown_word(ctx, editor->options, step->pragma,
                           pp_format(ctx, "unknown array '%s' in 'pack'", argument.array),
                           argument.array, "arrays here", known);
  return is_read ||
         pp_mistake(ctx, step->pragma, "cannot pack '%s': the loop does not read it from memory",
                    argument.array);
}

bool pp_pack_arrays(pp_editor *editor, const pp_step *step)
{
  PP_EACH (argument, step->arguments)
    if (!pack_array(editor, step, argument))
      return false;
  return true;
}

static bool is_named_by(const pp_step *step, const pp_array *array)
{
  PP_EACH (argument, step->arguments)
    if (is_spelt(array->name, argument.array))
      return true;
  return false;
}

bool pp_verify_pack(pp_editor *editor, const pp_step *step)
{
  PP_EACH (piece, editor->schedule->pieces)
    PP_EACH (access, piece.statement->accesses) {
      if ((access->is_exact && !access->is_write) || !is_named_by(step, access->array) ||
          !is_packed(&piece, access->array))
        continue;
      pp_say(editor->ctx, PP_ERROR, step->pragma->location, "cannot pack '%s': %s",
             access->array->name,
             access->is_write ? "it is written within the loop that would copy it"
                              : "its subscripts are not affine");
      pp_say(editor->ctx, PP_NOTE, access->location, "it is %s here",
             access->is_write ? "written" : "read");
      return false;
    }
  return true;
}

static const char *reduction_symbol(pp_op op)
{
  switch (op) {
  case PP_MUL:
    return "*";
  case PP_MIN:
  case PP_FMIN:
    return "min";
  case PP_MAX:
  case PP_FMAX:
    return "max";
  case PP_AND:
    return "&";
  case PP_OR:
    return "|";
  case PP_XOR:
    return "^";
  default:
    return "+";
  }
}

const char *pp_reduction_step(pp_context *ctx, const pp_statement *reducing)
{
  return pp_format(ctx, "reduction(%s:%s)", reduction_symbol(reducing->reduction),
                   reducing->target->array->name);
}

static bool has_operator(const pp_statement *statement, const char *symbol)
{
  const char *own = reduction_symbol(statement->reduction);
  /* "&&" and "||" start like their bitwise forms, and OpenMP spells a sum "-" too.  */
  return strncmp(own, symbol, strlen(own)) == 0 || (*own == '+' && *symbol == '-');
}

static bool permit_reduction(pp_editor *editor, const pp_step *step, const char *name)
{
  pp_context *ctx = editor->ctx;
  pp_word_list known = {0};
  const pp_statement *other = NULL;
  bool found = false, is_variable = false;
  PP_EACH (binding, step->pragma->bindings)
    is_variable |= is_spelt(binding.name, name);
  PP_EACH (statement, editor->schedule->region->statements) {
    const pp_array *array = statement->target->array;
    pp_add_word(ctx, &known, array->name);
    if (!is_spelt(array->name, name))
      continue;
    if (array->output)
      is_variable = true;
    else if (statement->accumulator && has_operator(statement, step->symbol))
      found = editor->schedule->reorderable[array->index] = true;
    else if (!other || !other->accumulator)
      other = statement;
  }
  /* No statement is left of a sum that is never used, or that has a closed form.  */
  if (found || (is_variable && !other))
    return true;
  if (!other)
    return pp_unknown_word(ctx, editor->options, step->pragma,
                           pp_format(ctx, "unknown variable '%s' in 'reduction'", name), name,
                           "variables that the nest writes for later use", known);
  if (other->accumulator)
    return pp_mistake(ctx, step->pragma, "'%s' is reduced with '%s', not with '%s'", name,
                      reduction_symbol(other->reduction), step->symbol);
  pp_say(ctx, PP_ERROR, step->pragma->location, "'%s' is not a reduction with '%s'", name,
         step->symbol);
  pp_say(ctx, PP_NOTE, other->location, "this does not combine its old value with another");
  return false;
}

bool pp_reduction(pp_editor *editor, const pp_step *step)
{
  PP_EACH (argument, step->arguments)
    if (!permit_reduction(editor, step, argument.array))
      return false;
  return true;
}
