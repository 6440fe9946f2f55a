/* The form of statements.  */
#include "generate/form.h"

isl_pw_aff *pp_subscript(const pp_access *access, int dim)
{
  isl_map *cells = isl_map_copy(access->cells);
  if (!access->array->is_private && isl_map_is_single_valued(cells) == isl_bool_false)
    cells = isl_map_lexmin(cells);
  isl_pw_multi_aff *cell = isl_pw_multi_aff_from_map(cells);
  isl_pw_aff *subscript = isl_pw_multi_aff_get_pw_aff(cell, dim);
  isl_pw_multi_aff_free(cell);
  return isl_pw_aff_coalesce(isl_pw_aff_gist(subscript, isl_set_copy(access->statement->domain)));
}

pp_coordinates pp_subscript_coordinates(const pp_access *access, int dim)
{
  pp_coordinates used = 0;
  isl_pw_aff *subscript = pp_subscript(access, dim);
  for (int d = 0; d < access->statement->depth; d++)
    if (isl_pw_aff_involves_dims(subscript, isl_dim_in, d, 1) != isl_bool_false)
      used |= 1U << d;
  isl_pw_aff_free(subscript);
  return used;
}

pp_coordinates pp_access_coordinates(const pp_access *access)
{
  if (!access->array->is_private)
    return pp_expr_coordinates(access->statement, access->address);
  pp_coordinates used = 0;
  for (int dim = 0; dim < access->array->rank; dim++)
    used |= pp_subscript_coordinates(access, dim);
  return used;
}

pp_coordinates pp_expr_coordinates(const pp_statement *statement, const pp_expr *expr)
{
  if (expr->op == PP_ACCESS)
    return pp_access_coordinates(expr->access);
  pp_coordinates used = 0;
  for (int d = 0; d < statement->depth && expr->op == PP_VAR; d++)
    if (statement->loops[d]->coordinate == expr->var)
      used |= 1U << d;
  for (int i = 0; i < expr->n_args; i++)
    used |= pp_expr_coordinates(statement, expr->args[i]);
  return used;
}

bool pp_is_same_cell(const pp_access *a, const pp_access *b)
{
  if (a == b)
    return true;
  if (a->array != b->array || !pp_type_equal(a->type, b->type))
    return false;
  if (a->address && pp_expr_equal(a->address, b->address))
    return true;
  return a->is_exact && b->is_exact && isl_map_is_equal(a->cells, b->cells) == isl_bool_true;
}

/* ACCESS as the interior of its statement has it, or NULL if only the borders do.  */
static const pp_access *inner_access(const pp_access *access)
{
  if (!access->statement->interior)
    return access;
  PP_EACH (inner, access->statement->interior->accesses)
    if (inner->origin == access)
      return inner;
  return NULL;
}

int pp_access_step(pp_context *ctx, const pp_access *access, int d)
{
  access = inner_access(access);
  if (!access || !pp_has_coordinate(pp_access_coordinates(access), d))
    return 0;
  if (access->array->is_private)
    return 1;
  const pp_var *coordinate = access->statement->loops[d]->coordinate;
  pp_expr *slope = pp_expr_slope(ctx, access->address, coordinate);
  if (!slope || slope->op != PP_CONST || slope->integer == 0)
    return PP_FAR;
  int64_t step = slope->integer / pp_type_bytes(access->type);
  return step != 0 && step >= -4 && step <= 4 ? (int)step : PP_FAR;
}

static int expr_cost(const pp_expr *expr)
{
  enum { DIVISION = 8, CALL = 40 };
  int cost = expr->op == PP_CALL                         ? CALL
             : expr->op == PP_DIV || expr->op == PP_SQRT ? DIVISION
                                                         : expr->op > PP_VAR;
  for (int i = 0; i < expr->n_args; i++)
    cost += expr_cost(expr->args[i]);
  return cost;
}

int pp_statement_cost(const pp_statement *statement)
{
  return 1 + expr_cost(statement->value) +
         (statement->condition ? expr_cost(statement->condition) : 0);
}

static int errno_codes_in(const pp_expr *expr)
{
  int codes = expr->op == PP_CALL ? expr->callee->errno_codes : 0;
  for (int i = 0; i < expr->n_args; i++)
    codes |= errno_codes_in(expr->args[i]);
  return codes;
}

int pp_errno_codes_of(const pp_statement *statement)
{
  return errno_codes_in(statement->value) |
         (statement->condition ? errno_codes_in(statement->condition) : 0);
}

static bool fits_lanes(pp_type type)
{
  return type.lanes == 1 && !type.host && type.bits <= 64 &&
         (type.kind == PP_INT || type.kind == PP_FLOAT || type.kind == PP_BOOL);
}

enum { NO_LANES = 1000 };

static int widest(const pp_expr *expr, bool is_speculated)
{
  if (!fits_lanes(expr->type))
    return NO_LANES;
  if (expr->op == PP_ACCESS &&
      ((expr->access->is_conditional && !expr->access->array->is_private) ||
       expr->type.kind == PP_BOOL))
    return NO_LANES;
  if (expr->op == PP_CALL && (is_speculated || !expr->callee->is_sqrt))
    return NO_LANES;
  bool divides = expr->op >= PP_DIV && expr->op <= PP_FLOOR_MOD && expr->type.kind != PP_FLOAT;
  if (divides && (expr->args[1]->op != PP_CONST || expr->args[1]->integer <= 0))
    return NO_LANES;
  if ((expr->op == PP_FLOOR_DIV || expr->op == PP_FLOOR_MOD) && pp_expr_has_op(expr, PP_ACCESS))
    return NO_LANES;
  int bytes = pp_type_equal(expr->type, pp_index) && !pp_expr_has_op(expr, PP_ACCESS)
                  ? 1
                  : pp_type_bytes(expr->type);
  bool is_lazy = expr->op == PP_SELECT || expr->op == PP_AND_THEN || expr->op == PP_OR_ELSE;
  for (int i = 0; i < expr->n_args; i++) {
    int own = widest(expr->args[i], is_speculated || (is_lazy && i > 0));
    bytes = own > bytes ? own : bytes;
  }
  return bytes;
}

static int lane_bytes(const pp_statement *statement)
{
  const pp_access *target = statement->target;
  if (!fits_lanes(target->type) || target->type.kind == PP_BOOL ||
      (statement->condition && !target->array->is_private))
    return 0;
  int bytes = widest(statement->value, statement->condition != NULL);
  int tested = statement->condition ? widest(statement->condition, false) : 0;
  bytes = tested > bytes ? tested : bytes;
  bytes = pp_type_bytes(target->type) > bytes ? pp_type_bytes(target->type) : bytes;
  return bytes == NO_LANES ? 0 : bytes;
}

int pp_lane_bytes(const pp_statement *statement)
{
  return lane_bytes(pp_interior(statement));
}

bool pp_reads_target(const pp_statement *statement, const pp_expr *expr)
{
  if (expr->op == PP_ACCESS)
    return pp_is_same_cell(expr->access, statement->target);
  for (int i = 0; i < expr->n_args; i++)
    if (pp_reads_target(statement, expr->args[i]))
      return true;
  return false;
}

/* Adds to *COLUMNS the OUTPUTS that an operand varies with along with one of them.  */
static void spread_columns(const pp_statement *statement, const pp_expr *expr,
                           pp_coordinates outputs, pp_coordinates *columns)
{
  if (expr->op == PP_ACCESS && !pp_reads_target(statement, expr)) {
    pp_coordinates used = pp_access_coordinates(expr->access) & outputs;
    if (used & *columns)
      *columns |= used;
  }
  for (int i = 0; i < expr->n_args; i++)
    spread_columns(statement, expr->args[i], outputs, columns);
}

bool pp_is_contraction(const pp_statement *statement, pp_coordinates free, int column,
                       pp_roles *roles)
{
  const pp_access *target = statement->target;
  if (statement->condition || !target->is_exact || pp_expr_has_op(statement->value, PP_CALL) ||
      !lane_bytes(pp_has_borders(statement) ? statement : pp_interior(statement)) ||
      !pp_reads_target(statement, statement->value))
    return false;
  pp_coordinates outputs = pp_access_coordinates(target) & free, columns = 1U << column;
  if (!(outputs & columns))
    return false;
  for (int round = 0; round < __builtin_popcount(outputs); round++)
    spread_columns(statement, statement->value, outputs, &columns);
  *roles = (pp_roles){outputs & ~columns, columns, free & ~outputs};
  return roles->rows && roles->sums;
}

pp_coordinates pp_tied_to(pp_context *ctx, const pp_statement *statement, pp_coordinates some)
{
  pp_coordinates tied = 0;
  pp_aff_list bounds = pp_bounds_of(ctx, statement->domain);
  PP_EACH (bound, bounds)
    if (pp_coordinates_in(bound) & some)
      tied |= pp_coordinates_in(bound) & ~some;
  return tied;
}
