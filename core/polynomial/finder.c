/* Finding a polynomial schedule: Farkas' method, with products of constraints.

   Each date is a polynomial with unknown coefficients in the parameters and the statement's outer
   coordinates.  The claims are that it is not negative, that it grows with those coordinates, so
   that no task waits for another to end, and that it grows along each dependence between tasks.
   The cost is the sum of the last dates at some moderate size.  For

       for (m = 0; m < size; m++) s[m] = ...;
       for (i = 0; i < n; i++) for (j = 0; j <= i; j++) ... = s[r++];

   the producer gets the date m, and row i of the consumer the date i (i + 3) / 2 + 1.  */
#include "polynomial/dates.h"

#include "polynomial/collision.h"

enum { TYPICAL_SIZE = 64, MAX_DEGREE = 3 };

typedef struct {
  pp_context *ctx;
  pp_claims *claims;
  int depth, degree; /* of every date */
  const pp_piece_list *pieces;
  pp_claim *dates; /* of each piece */
} finder;

/* NULL if STATEMENT is to get no date.  */
static pp_claim *date_of(const finder *f, const pp_statement *statement)
{
  PP_EACH (piece, *f->pieces)
    if (piece.statement == statement)
      return &f->dates[piece_index];
  return NULL;
}

/* The last instance of STATEMENT, for parameters that are not small unless they must be.  */
static isl_point *typical_end(const pp_statement *statement)
{
  isl_set *instances = isl_set_copy(statement->domain);
  for (int i = 0; i < isl_set_dim(instances, isl_dim_param); i++) {
    isl_set *large = isl_set_fix_si(isl_set_copy(instances), isl_dim_param, i, TYPICAL_SIZE);
    bool is_possible = !pp_is_empty(isl_set_copy(large));
    isl_set_free(is_possible ? instances : large);
    instances = is_possible ? large : instances;
  }
  isl_set *sizes =
      isl_set_from_point(isl_set_sample_point(isl_set_params(isl_set_copy(instances))));
  return isl_set_sample_point(isl_set_lexmax(isl_set_intersect_params(instances, sizes)));
}

/* Adds to the date MONOMIAL, which it takes, and its products with symbols from FIRST on.  */
static void add_monomials(finder *f, const pp_statement *statement, isl_point *end,
                          isl_qpolynomial *monomial, int first, int degree)
{
  isl_val *cost = isl_qpolynomial_eval(isl_qpolynomial_copy(monomial), isl_point_copy(end));
  pp_claim_part part = {pp_claims_unknown(f->claims, cost), PP_OWN(f->ctx, monomial)};
  PP_PUSH(f->ctx, *date_of(f, statement), part);
  int n_params = isl_set_dim(statement->domain, isl_dim_param);
  int n_symbols = n_params + (statement->depth < f->depth ? statement->depth : f->depth);
  for (int i = first; i < n_symbols && degree > 0 && !pp_failed(f->ctx); i++) {
    isl_aff *symbol = pp_symbol(isl_set_get_space(statement->domain), i);
    add_monomials(
        f, statement, end,
        isl_qpolynomial_mul(isl_qpolynomial_from_aff(symbol), isl_qpolynomial_copy(monomial)), i,
        degree - 1);
  }
}

/* Claims that the date of SINK is past that of SOURCE in each of the wrapped PAIRS.  */
static void claim_later(finder *f, const pp_statement *source, const pp_statement *sink,
                        pp_semialgebraic pairs)
{
  pp_context *ctx = f->ctx;
  isl_space *pair = PP_OWN(ctx, isl_space_unwrap(isl_set_get_space(pairs.points)));
  pp_claim claim = {0};
  PP_EACH (part, *date_of(f, sink)) {
    isl_qpolynomial *to =
        pp_compose(ctx, part.polynomial, isl_multi_aff_range_map(isl_space_copy(pair)));
    PP_PUSH(ctx, claim, (pp_claim_part){part.unknown, PP_OWN(ctx, to)});
  }
  PP_EACH (part, *date_of(f, source)) {
    isl_qpolynomial *from =
        pp_compose(ctx, part.polynomial, isl_multi_aff_domain_map(isl_space_copy(pair)));
    PP_PUSH(ctx, claim, (pp_claim_part){part.unknown, PP_OWN(ctx, isl_qpolynomial_neg(from))});
  }
  isl_qpolynomial *zero = isl_qpolynomial_zero_on_domain(isl_set_get_space(pairs.points));
  PP_PUSH(ctx, claim, (pp_claim_part){PP_KNOWN, PP_OWN(ctx, pp_plus_constant(zero, -1))});
  pp_claims_add(f->claims, claim, pairs, 0);
}

static void add_statement(finder *f, const pp_statement *statement)
{
  pp_context *ctx = f->ctx;
  isl_set *domain = statement->domain;
  add_monomials(f, statement, PP_OWN(ctx, typical_end(statement)),
                isl_qpolynomial_one_on_domain(isl_set_get_space(domain)), 0, f->degree);
  pp_claims_add(f->claims, *date_of(f, statement), (pp_semialgebraic){.points = domain}, 0);
  int depth = statement->depth < f->depth ? statement->depth : f->depth;
  isl_map *order = isl_map_lex_lt_first(isl_space_map_from_set(isl_set_get_space(domain)), depth);
  order = isl_map_intersect_range(isl_map_intersect_domain(order, isl_set_copy(domain)),
                                  isl_set_copy(domain));
  claim_later(f, statement, statement,
              (pp_semialgebraic){.points = PP_OWN(ctx, isl_map_wrap(order))});
}

/* The dates for VALUES, all scaled alike until they are integers.  */
static isl_qpolynomial **integer_dates(const finder *f, int n, isl_val *const *values)
{
  isl_qpolynomial **dates = PP_NEW_ARRAY(f->ctx, isl_qpolynomial *, n);
  for (int s = 0; s < n; s++)
    dates[s] = pp_claim_value(f->dates[s], values);
  for (int s = 0; s < n; s++) {
    isl_val *multiplier = PP_OWN(f->ctx, pp_integer_multiplier(f->ctx, dates[s]));
    for (int t = 0; t < n; t++)
      dates[t] = isl_qpolynomial_scale_val(dates[t], isl_val_copy(multiplier));
  }
  for (int s = 0; s < n; s++)
    PP_OWN(f->ctx, dates[s]);
  return dates;
}

static isl_qpolynomial **solve(finder *f, const pp_dependence_list *dependences)
{
  f->claims = pp_claims_new(f->ctx);
  f->dates = PP_NEW_ARRAY(f->ctx, pp_claim, f->pieces->n);
  PP_EACH (piece, *f->pieces)
    add_statement(f, piece.statement);
  PP_EACH (d, *dependences)
    if (!d.is_repeat && d.source->statement != d.sink->statement &&
        date_of(f, d.source->statement) && date_of(f, d.sink->statement))
      claim_later(f, d.source->statement, d.sink->statement,
                  pp_collisions(f->ctx, d.source, d.sink, isl_map_wrap(isl_map_copy(d.pairs))));
  isl_val **values = pp_claims_solve(f->claims);
  return values ? integer_dates(f, f->pieces->n, values) : NULL;
}

/* Fewer coordinates mean fewer barriers, and a lower degree a smaller linear program.  */
isl_qpolynomial **pp_find_dates(pp_context *ctx, const pp_piece_list *pieces,
                                const pp_dependence_list *dependences)
{
  finder f = {.ctx = ctx, .pieces = pieces};
  isl_qpolynomial **dates = NULL;
  for (f.depth = 1; f.depth <= MAX_DEGREE && !dates; f.depth++)
    for (f.degree = f.depth; f.degree <= MAX_DEGREE && !dates && !pp_failed(ctx); f.degree++)
      dates = solve(&f, dependences);
  return dates;
}
