/* Inspectors: loops in the guards that find the range of a subscript which is read from data.  They
   read only what the original reads, and only arrays that the nest does not write.  */
#include "model/shape.h"

enum { MAX_OPERATIONS = 200 };

isl_set *pp_fix_coordinates(pp_modeller *m, isl_set *set, pp_var *const *vars, int n)
{
  unsigned first = (unsigned)isl_set_dim(set, isl_dim_param);
  set = isl_set_move_dims(set, isl_dim_param, first, isl_dim_set, 0, (unsigned)n);
  for (int i = 0; i < n; i++)
    set = isl_set_set_dim_id(set, isl_dim_param, first + (unsigned)i, pp_var_id(m->ctx, vars[i]));
  return set;
}

static pp_code *only_if(pp_context *ctx, pp_code *block, pp_expr *condition)
{
  return pp_is_const(condition, true) ? block : pp_emit_if(ctx, block, condition)->body;
}

pp_code *pp_scan(pp_modeller *m, pp_code *block, isl_set *set, pp_var *const *vars)
{
  pp_context *ctx = m->ctx;
  set = PP_OWN(ctx, pp_coalesce(isl_set_intersect_params(set, isl_set_copy(m->context))));
  int depth = isl_set_dim(set, isl_dim_set);
  isl_set *known = PP_OWN(ctx, isl_set_params(isl_set_copy(set)));
  block = only_if(ctx, block, pp_expr_from_set(ctx, isl_set_copy(known), m->context));
  for (int d = 0; d < depth; d++) {
    isl_set *prefix = PP_OWN(ctx, isl_set_project_out(isl_set_copy(set), isl_dim_set,
                                                      (unsigned)d + 1, (unsigned)(depth - d - 1)));
    isl_set *line = PP_OWN(ctx, pp_fix_coordinates(m, isl_set_copy(prefix), vars, d));
    pp_expr *first = pp_expr_from_pw_aff(ctx, isl_set_dim_min(isl_set_copy(line), 0), known);
    pp_expr *last = pp_expr_from_pw_aff(ctx, isl_set_dim_max(isl_set_copy(line), 0), known);
    block = pp_emit_for(ctx, block, vars[d], first, last)->body;
    isl_set *inside =
        PP_OWN(ctx, isl_set_params(pp_fix_coordinates(m, isl_set_copy(prefix), vars, d + 1)));
    if (isl_set_n_basic_set(prefix) > 1 || isl_set_involves_locals(prefix))
      block = only_if(ctx, block, pp_expr_from_set(ctx, isl_set_copy(inside), known));
    known = inside;
  }
  return block;
}

typedef struct {
  pp_frame frame; /* first, so that a frame leads back here */
  const pp_reference *reference;
  pp_expr_list given; /* the conditions that the inspector tests */
  bool is_partial;    /* the original tests more */
  int n_operations;
  bool is_stuck;
} inspector;

/* Whether the nest writes the array that LOAD reads.  */
static bool is_written(pp_modeller *m, pp_expr *load, const pp_atom *base)
{
  PP_EACH (reference, m->references)
    if (reference->address.base == base && reference->access->array->is_written &&
        (base->kind != PP_ATOM_POINTER || pp_type_equal(reference->access->type, load->type)))
      return true;
  return false;
}

/* Whether the original reads the cell at ADDRESS in each instance of REFERENCE, whatever the data.
 */
static bool is_always_read(pp_modeller *m, const pp_reference *reference, pp_address address)
{
  PP_EACH (other, m->references)
    if (other->scope == reference->scope && other->address.base == address.base &&
        !other->conditions.n && pp_poly_equal(other->address.offset, address.offset) &&
        isl_set_is_subset(reference->domain, other->domain) == isl_bool_true)
      return true;
  return false;
}

/* Whether the original computes VALUE, which may trap, wherever the inspector would.  */
static bool is_reached(const inspector *in, const pp_value *value, pp_address address)
{
  pp_modeller *m = in->frame.m;
  if (!in->is_partial || !value->place.scope)
    return true;
  pp_expr_list own = pp_place_where(m, &value->place)->conditions;
  return pp_common_conditions(own, in->given) == own.n ||
         (address.base && is_always_read(m, in->reference, address));
}

static pp_expr *translate(pp_frame *frame, pp_expr *expr)
{
  inspector *in = (inspector *)frame;
  pp_modeller *m = frame->m;
  const pp_value *value = pp_value_of(m, expr);
  pp_address address = {0};
  if (value->staged)
    return value->staged;
  in->is_stuck |= ++in->n_operations > MAX_OPERATIONS || (value->variable && value->held) ||
                  (expr->op == PP_CALL && expr->callee->errno_codes) ||
                  (expr->op == PP_LOAD &&
                   (!pp_address_of(m, expr, &address) || is_written(m, expr, address.base))) ||
                  (pp_may_trap(expr) && !is_reached(in, value, address));
  if (in->is_stuck)
    return expr;
  if (!address.base)
    return pp_translate_operation(frame, expr);
  pp_expr *pointer = pp_spell(frame, pp_poly_of(m, address.base), pp_pointer);
  return pp_load(m->ctx, expr->type,
                 pp_add(m->ctx, pointer, pp_spell(frame, address.offset, pp_index)), expr->memory);
}

typedef struct {
  pp_expr *condition, *value;
} probe;

/* The probe tests the reference's conditions, up to the first that it cannot.  */
static bool make_probe(pp_modeller *m, const pp_reference *reference, const pp_polynomial *poly,
                       probe *made)
{
  inspector in = {{m, reference->scope, reference->domain, translate}, .reference = reference};
  made->condition = pp_const(m->ctx, pp_bool, true);
  PP_EACH (condition, reference->conditions) {
    pp_expr *test = translate(&in.frame, condition);
    if (in.is_stuck)
      break;
    made->condition = pp_binary(m->ctx, PP_AND_THEN, made->condition, test);
    PP_PUSH(m->ctx, in.given, condition);
  }
  in.is_partial = in.given.n < pp_place_where(m, reference->place)->conditions.n;
  in.is_stuck = false;
  in.n_operations = 0;
  made->value = pp_spell(&in.frame, poly, pp_index);
  return !in.is_stuck;
}

/* The values that EXPR can have by its type or its last operation, if they are few.  */
static bool find_static_range(const pp_expr *expr, int64_t *low, int64_t *high)
{
  enum { MAX_BITS = 16 };
  pp_type type = expr->type;
  const pp_expr *last = expr->n_args == 2 ? expr->args[1] : expr;
  if (type.kind != PP_INT)
    return false;
  if ((expr->op == PP_AND || expr->op == PP_REM) && last->op == PP_CONST && last->integer > 0 &&
      last->integer <= INT32_MAX) {
    *high = last->integer - (expr->op == PP_REM);
    *low = expr->op == PP_REM && !type.is_unsigned ? -*high : 0;
    return true;
  }
  if (type.bits > MAX_BITS)
    return false;
  *high = (INT64_C(1) << (type.bits - !type.is_unsigned)) - 1;
  *low = type.is_unsigned ? 0 : -*high - 1;
  return true;
}

/* POLY at both ends of the range of its one atom of data, in which it has to be linear.  */
static bool find_ends(pp_modeller *m, const pp_polynomial *poly, const pp_polynomial *ends[2])
{
  pp_context *ctx = m->ctx;
  pp_atom_list data = pp_atoms_in(m, poly, PP_ATOM_DATA);
  int64_t range[2];
  if (data.n != 1 || !find_static_range(data.at[0]->expr, &range[0], &range[1]))
    return false;
  pp_monomial square = {2, {&data.at[0]->var, &data.at[0]->var}}, quotient;
  for (int i = 0; i < poly->n; i++)
    if (pp_monomial_divide(&poly->at[i].monomial, &square, &quotient))
      return false;
  for (int i = 0; i < 2; i++)
    ends[i] = pp_poly_substitute(ctx, poly, &data.at[0]->var, pp_poly_constant(ctx, range[i]));
  return ends[0] && ends[1];
}

bool pp_can_inspect(pp_modeller *m, const pp_reference *reference, const pp_polynomial *poly)
{
  const pp_polynomial *ends[2];
  return make_probe(m, reference, poly, &(probe){0}) || find_ends(m, poly, ends);
}

/* Loops over only those coordinates that the probe uses.  */
static pp_code *scan_probe(pp_modeller *m, pp_code *block, const pp_reference *reference, probe *p)
{
  pp_context *ctx = m->ctx;
  pp_var *vars[PP_MAX_DEPTH];
  int first = PP_MAX_DEPTH;
  isl_set *points = isl_set_copy(reference->domain);
  for (const pp_loop *loop = reference->scope->loop; loop; loop = loop->parent) {
    if (!pp_expr_uses(p->value, loop->coordinate) &&
        !pp_expr_uses(p->condition, loop->coordinate)) {
      points = isl_set_project_out(points, isl_dim_set, (unsigned)loop->depth, 1);
      continue;
    }
    vars[--first] = pp_var_new(ctx, pp_index, loop->name);
    p->value = pp_expr_substitute(ctx, p->value, loop->coordinate, pp_ref(ctx, vars[first]));
    p->condition =
        pp_expr_substitute(ctx, p->condition, loop->coordinate, pp_ref(ctx, vars[first]));
  }
  return only_if(ctx, pp_scan(m, block, points, vars + first), p->condition);
}

pp_interval pp_inspect(pp_modeller *m, pp_code *block, const pp_reference *reference,
                       const pp_polynomial *poly)
{
  pp_context *ctx = m->ctx;
  const pp_polynomial *ends[2];
  probe p;
  if (!make_probe(m, reference, poly, &p)) {
    if (!find_ends(m, poly, ends)) {
      pp_refuse(ctx, reference->place->location, "nothing bounds this subscript");
      return (pp_interval){pp_int(ctx, 0), pp_int(ctx, 0), true};
    }
    pp_interval first = pp_interval_of(m, block, ends[0], reference->domain, pp_index);
    return pp_interval_union(m, block, first,
                             pp_interval_of(m, block, ends[1], reference->domain, pp_index));
  }
  pp_expr *low = pp_emit_let(ctx, block, "least", pp_int(ctx, INT64_MAX));
  pp_expr *high = pp_emit_let(ctx, block, "greatest", pp_int(ctx, INT64_MIN));
  pp_code *body = scan_probe(m, block, reference, &p);
  pp_expr *value = pp_emit_let(ctx, body, "subscript", p.value);
  pp_emit_store(ctx, body, low, pp_binary(ctx, PP_MIN, low, value));
  pp_emit_store(ctx, body, high, pp_binary(ctx, PP_MAX, high, value));
  pp_code *none = pp_emit_if(ctx, block, pp_binary(ctx, PP_GT, low, high))->body;
  pp_emit_store(ctx, none, low, pp_int(ctx, 0));
  pp_emit_store(ctx, none, high, pp_int(ctx, 0));
  return (pp_interval){low, high, false};
}
