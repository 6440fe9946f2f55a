/* Delinearisation of polynomial subscripts.

   One subscript proposes the layout: its coordinates in products become rows, and what is left the
   column, as in F(r, c) = r (r + 1) / 2 + c.  For each subscript, rows are then guessed one by one
   until its offset is F of them and an affine column.  That leaves a choice, since F(r + 1, c) is
   F(r, c + r + 1): the one is taken for which certificates show that F is still one to one.  */
#include "polynomial/layout.h"

#include "polynomial/certificate.h"

enum { MAX_SYMBOLS = 5, MAX_SHIFT = 2, MAX_GUESSES = 4000, MAX_FAILED_PROOFS = 24 };

typedef struct {
  pp_context *ctx;
  int n_rows;
  int *coordinates; /* that the rows were in the proposal */
  isl_space *space; /* of cells: the rows, then the column */
  /* F is the column plus these.  Part k + 1 has row k and no later one; part 0 has no row.  */
  isl_qpolynomial **parts;
  isl_qpolynomial *offset; /* F */
  isl_set *cells;          /* F is one to one on these, which hold all that are accessed so far */
  int n_guesses, n_failed_proofs;
} layout;

/* For each symbol of P, the highest degree of a summand that has it.  */
static int *symbol_degrees(pp_context *ctx, isl_qpolynomial *p)
{
  int *degrees = PP_NEW_ARRAY(ctx, int, pp_symbol_count(p));
  pp_summand_list summands = pp_summands(ctx, p);
  PP_EACH (summand, summands)
    for (int i = 0; i < pp_symbol_count(p); i++)
      if (summand.powers[i] && summand.degree > degrees[i])
        degrees[i] = summand.degree;
  return degrees;
}

/* Sorts the summands of OFFSET into parts.  RANKS has the part of each symbol, or -1.  */
static void split_into_parts(layout *l, isl_qpolynomial *offset, const int *ranks)
{
  pp_context *ctx = l->ctx;
  int n_params = isl_qpolynomial_dim(offset, isl_dim_param);
  isl_multi_aff *coordinates = isl_multi_aff_zero(isl_space_map_from_domain_and_range(
      isl_space_copy(l->space), isl_qpolynomial_get_domain_space(offset)));
  for (int i = n_params; i < pp_symbol_count(offset); i++)
    if (ranks[i] > 0)
      coordinates = isl_multi_aff_set_at(
          coordinates, i - n_params, pp_symbol(isl_space_copy(l->space), n_params + ranks[i] - 1));
  l->parts = PP_NEW_ARRAY(ctx, isl_qpolynomial *, l->n_rows + 1);
  l->offset = isl_qpolynomial_var_on_domain(isl_space_copy(l->space), isl_dim_set, l->n_rows);
  pp_summand_list summands = pp_summands(ctx, offset);
  for (int k = 0; k <= l->n_rows; k++) {
    isl_qpolynomial *part = isl_qpolynomial_zero_on_domain(isl_space_copy(l->space));
    PP_EACH (summand, summands) {
      int last = -1;
      for (int i = 0; i < pp_symbol_count(offset); i++)
        if (summand.powers[i] && ranks[i] > last)
          last = ranks[i];
      if (last == k)
        part = isl_qpolynomial_add(part, pp_summand_after(summand, coordinates));
    }
    l->parts[k] = PP_OWN(ctx, part);
    l->offset = isl_qpolynomial_add(l->offset, isl_qpolynomial_copy(part));
  }
  PP_OWN(ctx, l->offset);
  isl_multi_aff_free(coordinates);
}

/* The layout of OFFSET, with the rows of the highest degree outermost.  */
static void propose(layout *l, isl_qpolynomial *offset)
{
  int n_params = isl_qpolynomial_dim(offset, isl_dim_param), n = pp_symbol_count(offset);
  int *degrees = symbol_degrees(l->ctx, offset), *ranks = PP_NEW_ARRAY(l->ctx, int, n);
  for (int i = 0; i < n; i++)
    ranks[i] = degrees[i] > 1 ? 0 : -1;
  l->n_rows = 0;
  l->coordinates = PP_NEW_ARRAY(l->ctx, int, n);
  for (int degree = pp_degree(l->ctx, offset); degree > 1; degree--)
    for (int i = n_params; i < n; i++)
      if (degrees[i] == degree) {
        l->coordinates[l->n_rows] = i;
        ranks[i] = ++l->n_rows;
      }
  isl_space *params = isl_space_params(isl_qpolynomial_get_domain_space(offset));
  l->space = PP_OWN(l->ctx, isl_space_add_unnamed_tuple_ui(params, l->n_rows + 1));
  l->cells = PP_OWN(l->ctx, isl_set_empty(isl_space_copy(l->space)));
  split_into_parts(l, offset, ranks);
}

typedef struct {
  const layout *l;
  int sign;
  bool is_proved;
} walk;

/* With the equalities of WHERE put in, the gain of a packed layout is just 1.  */
static isl_stat check_gain(isl_set *where, isl_multi_aff *next, void *user)
{
  walk *w = user;
  pp_context *ctx = w->l->ctx;
  PP_OWN(ctx, where);
  PP_OWN(ctx, next);
  w->is_proved &= isl_multi_aff_involves_locals(next) == isl_bool_false;
  if (!w->is_proved)
    return isl_stat_ok;
  isl_qpolynomial *loss = isl_qpolynomial_sub(
      isl_qpolynomial_copy(w->l->offset), pp_compose(ctx, w->l->offset, isl_multi_aff_copy(next)));
  loss = isl_qpolynomial_gist(w->sign < 0 ? isl_qpolynomial_neg(loss) : loss,
                              isl_set_remove_divs(isl_set_copy(where)));
  w->is_proved =
      isl_qpolynomial_involves_dims(PP_OWN(ctx, loss), isl_dim_div, 0,
                                    isl_qpolynomial_dim(loss, isl_dim_div)) == isl_bool_false &&
      pp_certify_empty(ctx, (pp_semialgebraic){where, NULL, loss}, 0);
  return isl_stat_ok;
}

/* Whether F grows, or falls, from each of CELLS to the next in lexicographic order.  This has half
   the variables of a proof about all pairs, and so reaches nests of any depth.  */
static bool is_monotonic(const layout *l, isl_set *cells)
{
  if (isl_set_n_basic_set(cells) != 1 || isl_set_is_bounded(cells) != isl_bool_true)
    return false;
  isl_pw_multi_aff *next =
      isl_map_lexmin_pw_multi_aff(isl_set_lex_lt_set(isl_set_copy(cells), isl_set_copy(cells)));
  walk w = {l, 1, false};
  for (; w.sign >= -1 && !w.is_proved; w.sign -= 2) {
    w.is_proved = true;
    isl_pw_multi_aff_foreach_piece(next, check_gain, &w);
  }
  isl_pw_multi_aff_free(next);
  return w.is_proved && !pp_failed(l->ctx);
}

/* Two cells with one offset first differ in some row.  */
static bool are_rows_apart(const layout *l, isl_set *cells)
{
  pp_context *ctx = l->ctx;
  isl_map *pairs = isl_map_from_domain_and_range(isl_set_copy(cells), isl_set_copy(cells));
  isl_qpolynomial *distance = PP_OWN(ctx, pp_pair_difference(ctx, l->offset, l->offset));
  bool is_proved = true;
  for (int row = 0; row < l->n_rows && is_proved; row++) {
    isl_map *apart = isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, row, isl_dim_out, row);
    pp_semialgebraic collisions = {PP_OWN(ctx, isl_map_wrap(apart)), distance, NULL};
    is_proved = pp_certify_empty(ctx, collisions, 0);
    pairs = isl_map_equate(pairs, isl_dim_in, row, isl_dim_out, row);
  }
  isl_map_free(pairs);
  return is_proved;
}

/* Takes CELLS, and keeps them if no two have one offset.  */
static bool accept_if_one_to_one(layout *l, isl_set *cells)
{
  PP_OWN(l->ctx, cells);
  bool is_proved = is_monotonic(l, cells) || are_rows_apart(l, cells);
  if (is_proved)
    l->cells = cells;
  else
    l->n_failed_proofs++;
  return is_proved;
}

/* The hull takes one proof for each row, and the union one for each pair of its parts.  */
static bool accept_cells(layout *l, pp_subscript *subscript)
{
  isl_set *cells = isl_set_apply(isl_set_copy(subscript->domain),
                                 isl_map_from_multi_aff(isl_multi_aff_copy(subscript->cell)));
  if (isl_set_is_subset(cells, l->cells) == isl_bool_true) {
    isl_set_free(cells);
    return true;
  }
  cells = pp_coalesce(isl_set_union(isl_set_remove_divs(cells), isl_set_copy(l->cells)));
  isl_set *hull = isl_set_from_basic_set(isl_set_simple_hull(isl_set_copy(cells)));
  bool is_accepted =
      accept_if_one_to_one(l, hull) ||
      (isl_set_n_basic_set(cells) > 1 && accept_if_one_to_one(l, isl_set_copy(cells)));
  isl_set_free(cells);
  return is_accepted;
}

static bool may_go_on(const layout *l)
{
  return l->n_guesses < MAX_GUESSES && l->n_failed_proofs < MAX_FAILED_PROOFS && !pp_failed(l->ctx);
}

static bool match_rows(layout *l, pp_subscript *subscript, int row, isl_qpolynomial *rest);

/* Tries VALUE for ROW, where REST is the offset less the earlier parts.  Takes VALUE.  */
static bool try_row(layout *l, pp_subscript *subscript, int row, isl_qpolynomial *rest,
                    isl_aff *value)
{
  l->n_guesses++;
  subscript->cell = isl_multi_aff_set_at(subscript->cell, row, value);
  rest = isl_qpolynomial_sub(
      isl_qpolynomial_copy(rest),
      pp_compose(l->ctx, l->parts[row + 1], isl_multi_aff_copy(subscript->cell)));
  int degree = pp_degree(l->ctx, rest);
  bool can_cancel = degree <= 1;
  for (int k = row + 2; k <= l->n_rows; k++)
    can_cancel |= degree <= pp_degree(l->ctx, l->parts[k]);
  bool matches = can_cancel && match_rows(l, subscript, row + 1, rest);
  isl_qpolynomial_free(rest);
  return matches;
}

/* A row is guessed as in the proposal, and then as a small constant plus or minus some of the
 * symbols in products.  */
static bool match_rows(layout *l, pp_subscript *subscript, int row, isl_qpolynomial *rest)
{
  if (row == l->n_rows) {
    isl_aff *column = pp_as_integer_aff(l->ctx, rest);
    if (!column)
      return false;
    subscript->cell = isl_multi_aff_set_at(subscript->cell, row, column);
    return accept_cells(l, subscript);
  }
  int *degrees = symbol_degrees(l->ctx, rest), same = l->coordinates[row];
  if (same < pp_symbol_count(rest) && degrees[same] > 1 &&
      try_row(l, subscript, row, rest, pp_symbol(isl_set_get_space(subscript->domain), same)))
    return true;
  int symbols[MAX_SYMBOLS], n = 0, n_sums = 1;
  for (int i = pp_symbol_count(rest) - 1; i >= 0 && n < MAX_SYMBOLS; i--)
    if (degrees[i] > 1) {
      symbols[n++] = i;
      n_sums *= 3;
    }
  for (int k = 0; k <= 2 * MAX_SHIFT; k++)
    for (int sum = 1; sum <= n_sums && may_go_on(l); sum++) {
      isl_aff *value = isl_aff_zero_on_domain_space(isl_set_get_space(subscript->domain));
      value = isl_aff_add_constant_si(value, k % 2 ? -(k + 1) / 2 : k / 2);
      for (int i = 0, digits = sum; i < n; i++, digits /= 3)
        if (digits % 3)
          value = (digits % 3 == 1 ? isl_aff_add : isl_aff_sub)(
              value, pp_symbol(isl_set_get_space(subscript->domain), symbols[i]));
      if (try_row(l, subscript, row, rest, value))
        return true;
    }
  return false;
}

static bool match(layout *l, pp_subscript *subscript)
{
  subscript->cell = isl_multi_aff_zero(isl_space_map_from_domain_and_range(
      isl_set_get_space(subscript->domain), isl_space_copy(l->space)));
  isl_qpolynomial *rest =
      isl_qpolynomial_sub(isl_qpolynomial_copy(subscript->offset),
                          pp_compose(l->ctx, l->parts[0], isl_multi_aff_copy(subscript->cell)));
  bool matches = match_rows(l, subscript, 0, rest);
  isl_qpolynomial_free(rest);
  PP_OWN(l->ctx, subscript->cell);
  return matches;
}

bool pp_find_layout(pp_context *ctx, pp_subscript *subscripts, int n)
{
  layout l = {.ctx = ctx};
  for (int first = 0; first < n && may_go_on(&l); first++) {
    propose(&l, subscripts[first].offset);
    int n_matched = 0;
    while (l.n_rows > 0 && n_matched < n && match(&l, &subscripts[(first + n_matched) % n]))
      n_matched++;
    if (n_matched == n)
      return !pp_failed(ctx);
  }
  return false;
}
