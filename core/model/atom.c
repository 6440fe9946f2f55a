/* The atoms of the model's polynomials, and polynomials as isl's functions.  */
#include "model/modeller.h"

static pp_atom *new_atom(pp_modeller *m, pp_atom_kind kind, const char *name)
{
  pp_atom *atom = PP_NEW(m->ctx, pp_atom);
  *atom = (pp_atom){.var = *pp_var_new(m->ctx, pp_index, name), .kind = kind};
  if (kind != PP_ATOM_COORDINATE && kind != PP_ATOM_DATA)
    PP_PUSH(m->ctx, m->atoms, atom);
  return atom;
}

const pp_polynomial *pp_poly_of(pp_modeller *m, pp_atom *atom)
{
  return pp_poly_atom(m->ctx, &atom->var);
}

pp_atom *pp_coordinate_atom(pp_modeller *m, int index)
{
  if (!m->coordinates[index]) {
    m->coordinates[index] = new_atom(m, PP_ATOM_COORDINATE, NULL);
    m->coordinates[index]->depth = index + 1;
  }
  return m->coordinates[index];
}

pp_atom *pp_data_atom(pp_modeller *m, pp_expr *expr)
{
  pp_value *value = pp_value_of(m, expr);
  if (!value->atom) {
    value->atom = new_atom(m, PP_ATOM_DATA, value->name);
    value->atom->expr = expr;
  }
  return value->atom;
}

pp_atom *pp_invariant_atom(pp_modeller *m, pp_expr *value, const char *name)
{
  PP_EACH (atom, m->atoms)
    if (atom->expr && pp_expr_equal(atom->expr, value))
      return atom;
  pp_type type = value->type;
  pp_atom *atom = new_atom(m, type.kind == PP_POINTER ? PP_ATOM_POINTER : PP_ATOM_PARAMETER, name);
  atom->expr = value;
  if (type.kind == PP_POINTER)
    return atom;
  int bits = type.kind == PP_BOOL ? 1 : type.bits - !type.is_unsigned;
  atom->high = bits < 63 ? (INT64_C(1) << bits) - 1 : INT64_MAX;
  atom->low = type.is_unsigned ? 0 : -atom->high - 1;
  pp_emit_assign(m->ctx, m->early.prelude, &atom->var, pp_convert(m->ctx, pp_index, value));
  return atom;
}

/* ---- Pieces ---- */

/* Each selection may double the pieces of a function, and soon it is better taken for data.  */
enum { MAX_PIECES = 12 };

static const pp_polynomial *add_multiple(pp_modeller *m, const pp_polynomial *sum, isl_val *factor,
                                         const pp_polynomial *term)
{
  return pp_poly_add(m->ctx, sum, pp_poly_scale(m->ctx, term, pp_val_to_long(m->ctx, factor), 1));
}

/* NULL unless AFF has integer coefficients and no floors.  */
static const pp_polynomial *aff_as_poly(pp_modeller *m, isl_aff *aff)
{
  isl_size n_divs = isl_aff_dim(aff, isl_dim_div);
  if (n_divs < 0 || isl_aff_involves_dims(aff, isl_dim_div, 0, (unsigned)n_divs) ||
      isl_val_is_one(PP_OWN(m->ctx, isl_aff_get_denominator_val(aff))) != isl_bool_true)
    return NULL;
  const pp_polynomial *sum =
      pp_poly_constant(m->ctx, pp_val_to_long(m->ctx, isl_aff_get_constant_val(aff)));
  isl_space *space = PP_OWN(m->ctx, isl_aff_get_domain_space(aff));
  for (int i = 0; space && i < isl_aff_dim(aff, isl_dim_param); i++) {
    isl_id *id = PP_OWN(m->ctx, isl_space_get_dim_id(space, isl_dim_param, (unsigned)i));
    sum = add_multiple(m, sum, isl_aff_get_coefficient_val(aff, isl_dim_param, i),
                       pp_poly_atom(m->ctx, isl_id_get_user(id)));
  }
  for (int i = 0; i < isl_aff_dim(aff, isl_dim_in); i++)
    sum = add_multiple(m, sum, isl_aff_get_coefficient_val(aff, isl_dim_in, i),
                       pp_poly_of(m, pp_coordinate_atom(m, i)));
  return sum;
}

static isl_pw_aff *drop_idle_coordinates(isl_pw_aff *function)
{
  for (int d = isl_pw_aff_dim(function, isl_dim_in) - 1;
       d >= 0 && isl_pw_aff_involves_dims(function, isl_dim_in, (unsigned)d, 1) == isl_bool_false;
       d--)
    function = isl_pw_aff_drop_dims(function, isl_dim_in, (unsigned)d, 1);
  return isl_pw_aff_drop_unused_params(function);
}

static pp_atom *new_function(pp_modeller *m, pp_atom_kind kind, isl_pw_aff *function)
{
  pp_atom *atom = new_atom(m, kind, NULL);
  atom->piece = function;
  atom->depth = function ? isl_pw_aff_dim(function, isl_dim_in) : 0;
  return atom;
}

static isl_stat gather_content(isl_set *domain, isl_aff *aff, void *user)
{
  static const enum isl_dim_type types[] = {isl_dim_param, isl_dim_in, isl_dim_div};
  isl_val **content = user, *denominator = isl_aff_get_denominator_val(aff);
  if (isl_val_is_one(denominator) == isl_bool_true) {
    *content = isl_val_gcd(*content, isl_aff_get_constant_val(aff));
    for (int t = 0; t < 3; t++)
      for (int i = 0; i < isl_aff_dim(aff, types[t]); i++)
        *content = isl_val_gcd(*content, isl_aff_get_coefficient_val(aff, types[t], i));
  } else {
    *content = isl_val_set_si(*content, 1);
  }
  isl_val_free(denominator);
  isl_set_free(domain);
  isl_aff_free(aff);
  return isl_stat_ok;
}

/* A factor that all values share stays outside the atom, where it can be seen to be a stride.  */
const pp_polynomial *pp_piece(pp_modeller *m, isl_pw_aff *function)
{
  /* isl 0.24's isl_pw_aff_gist_params fails on a function of several pieces.  */
  isl_set *known = isl_set_intersect_params(isl_set_universe(isl_pw_aff_get_domain_space(function)),
                                            isl_set_copy(m->context));
  function = isl_pw_aff_coalesce(isl_pw_aff_gist(function, known));
  function = PP_OWN(m->ctx, drop_idle_coordinates(function));
  if (isl_pw_aff_isa_aff(function) == isl_bool_true) {
    isl_aff *aff = PP_OWN(m->ctx, isl_pw_aff_as_aff(isl_pw_aff_copy(function)));
    const pp_polynomial *poly = aff_as_poly(m, aff);
    if (poly)
      return poly;
  }
  if (isl_pw_aff_n_piece(function) > MAX_PIECES)
    return NULL;
  isl_val *content = isl_val_zero(m->ctx->isl);
  isl_pw_aff_foreach_piece(function, gather_content, &content);
  long factor = pp_val_to_long(m->ctx, content);
  if (factor > 1) {
    function = isl_pw_aff_scale_down_val(isl_pw_aff_copy(function),
                                         isl_val_int_from_si(m->ctx->isl, factor));
    return pp_poly_scale(m->ctx, pp_piece(m, function), factor, 1);
  }
  PP_EACH (atom, m->atoms)
    if (atom->kind == PP_ATOM_PIECE && atom->depth == isl_pw_aff_dim(function, isl_dim_in) &&
        isl_space_has_equal_params(PP_OWN(m->ctx, isl_pw_aff_get_space(function)),
                                   PP_OWN(m->ctx, isl_pw_aff_get_space(atom->piece))) > 0 &&
        isl_pw_aff_plain_is_equal(atom->piece, function) == isl_bool_true)
      return pp_poly_of(m, atom);
  return pp_poly_of(m, new_function(m, PP_ATOM_PIECE, function));
}

pp_atom *pp_choice(pp_modeller *m, isl_pw_aff *index, int n, pp_atom *const *choices)
{
  pp_atom *atom = new_function(m, PP_ATOM_CHOICE, PP_OWN(m->ctx, drop_idle_coordinates(index)));
  for (atom->n_choices = 0; atom->n_choices < n; atom->n_choices++)
    atom->choices[atom->n_choices] = choices[atom->n_choices];
  return atom;
}

/* ---- Questions about polynomials ---- */

#define EACH_ATOM(atom, poly)                                                                      \
  for (const pp_term *term = (poly)->at; term < (poly)->at + (poly)->n; term++)                    \
    for (pp_var *const *factor = term->monomial.atoms, *atom;                                      \
         factor < term->monomial.atoms + term->monomial.degree && ((atom) = *factor); factor++)

bool pp_atom_varies(const pp_atom *atom)
{
  return atom->depth > 0 || atom->kind == PP_ATOM_DATA;
}

bool pp_atom_is_pointer(const pp_atom *atom)
{
  return atom->kind == PP_ATOM_CHOICE || (atom->expr && atom->expr->type.kind == PP_POINTER);
}

pp_atom_list pp_atoms_in(pp_modeller *m, const pp_polynomial *poly, pp_atom_kind kind)
{
  pp_atom_list atoms = {0};
  EACH_ATOM (var, poly) {
    bool is_new = pp_atom_of(var)->kind == kind;
    PP_EACH (atom, atoms)
      is_new &= &atom->var != var;
    if (is_new)
      PP_PUSH(m->ctx, atoms, pp_atom_of(var));
  }
  return atoms;
}

bool pp_has_atom(const pp_polynomial *poly, pp_atom_kind kind)
{
  bool found = false;
  EACH_ATOM (var, poly) {
    found |= pp_atom_of(var)->kind == kind;
  }
  return found;
}

bool pp_has_pointer(const pp_polynomial *poly)
{
  bool found = false;
  EACH_ATOM (var, poly) {
    found |= pp_atom_is_pointer(pp_atom_of(var));
  }
  return found;
}

int pp_poly_depth(const pp_polynomial *poly)
{
  int depth = 0;
  EACH_ATOM (var, poly) {
    depth = pp_atom_of(var)->depth > depth ? pp_atom_of(var)->depth : depth;
  }
  return depth;
}

bool pp_poly_varies(const pp_polynomial *poly)
{
  return pp_poly_depth(poly) > 0 || pp_has_atom(poly, PP_ATOM_DATA);
}

bool pp_is_affine(const pp_polynomial *poly)
{
  if (!poly || pp_has_pointer(poly) || pp_has_atom(poly, PP_ATOM_DATA))
    return false;
  bool is_affine = true;
  EACH_ATOM (var, poly) {
    is_affine &= term->monomial.degree == 1 || !pp_atom_varies(pp_atom_of(var));
  }
  return is_affine;
}

bool pp_is_plain(const pp_polynomial *poly)
{
  return !pp_has_pointer(poly) && !pp_has_atom(poly, PP_ATOM_DATA) &&
         !pp_has_atom(poly, PP_ATOM_PIECE);
}

/* ---- Polynomials as functions ---- */

isl_set *pp_universe(pp_modeller *m, int depth)
{
  return isl_set_universe(isl_space_set_alloc(m->ctx->isl, 0, (unsigned)depth));
}

isl_set *pp_deepen(isl_set *set, int depth)
{
  return isl_set_add_dims(set, isl_dim_set, (unsigned)(depth - isl_set_dim(set, isl_dim_set)));
}

static pp_atom *product_parameter(pp_modeller *m, const pp_monomial *factors)
{
  pp_context *ctx = m->ctx;
  PP_EACH (atom, m->atoms)
    if (atom->factors.degree && pp_monomial_compare(&atom->factors, factors) == 0)
      return atom;
  const pp_polynomial *product = pp_poly_term(ctx, (pp_term){1, *factors}, 1);
  pp_expr *estimate =
      pp_spell(&(pp_frame){m, m->root, m->root->where.domain, NULL}, product, pp_double);
  pp_guard_test(m, &m->early,
                pp_with(ctx, PP_LT, pp_unary(ctx, PP_ABS, estimate), INT64_C(1) << 62),
                "a product of sizes is too large");
  const char *name = NULL;
  for (int i = 0; i < factors->degree; i++) {
    const char *factor = factors->atoms[i]->name ? factors->atoms[i]->name : "p";
    name = name ? pp_format(ctx, "%s_%s", name, factor) : factor;
  }
  pp_atom *atom = pp_invariant_atom(m, pp_spell_invariant(m, product), name);
  atom->factors = *factors;
  return atom;
}

isl_pw_aff *pp_atom_function(pp_modeller *m, pp_atom *atom, int depth)
{
  if (atom->kind == PP_ATOM_COORDINATE)
    return isl_pw_aff_var_on_domain(
        isl_local_space_from_space(isl_space_set_alloc(m->ctx->isl, 0, (unsigned)depth)),
        isl_dim_set, (unsigned)atom->depth - 1);
  if (atom->kind != PP_ATOM_PARAMETER)
    return isl_pw_aff_add_dims(isl_pw_aff_copy(atom->piece), isl_dim_in,
                               (unsigned)(depth - atom->depth));
  pp_bound_parameter(m, atom);
  return isl_pw_aff_param_on_domain_id(pp_universe(m, depth), pp_var_id(m->ctx, &atom->var));
}

isl_pw_aff *pp_affine(pp_modeller *m, const pp_polynomial *poly, int depth)
{
  isl_ctx *isl = m->ctx->isl;
  if (!poly) {
    pp_refuse(m->ctx, m->location, "a constant in a bound or subscript does not fit in 64 bits");
    return NULL;
  }
  isl_pw_aff *sum = isl_pw_aff_val_on_domain(pp_universe(m, depth),
                                             isl_val_int_from_si(isl, pp_poly_constant_term(poly)));
  for (const pp_term *term = poly->at; term < poly->at + poly->n && term->monomial.degree; term++) {
    pp_atom *atom = term->monomial.degree == 1 ? pp_atom_of(term->monomial.atoms[0])
                                               : product_parameter(m, &term->monomial);
    sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(pp_atom_function(m, atom, depth),
                                                   isl_val_int_from_si(isl, term->coefficient)));
  }
  if (poly->denominator == 1)
    return sum;
  return isl_pw_aff_floor(
      isl_pw_aff_scale_down_val(sum, isl_val_int_from_si(isl, poly->denominator)));
}

isl_qpolynomial *pp_qpolynomial(pp_modeller *m, const pp_polynomial *plain, int depth)
{
  isl_ctx *isl = m->ctx->isl;
  isl_space *space = isl_space_set_alloc(isl, 0, (unsigned)depth);
  PP_EACH (parameter, pp_atoms_in(m, plain, PP_ATOM_PARAMETER))
    space = isl_space_add_param_id(space, pp_var_id(m->ctx, &parameter->var));
  isl_qpolynomial *sum = isl_qpolynomial_zero_on_domain(isl_space_copy(space));
  for (const pp_term *term = plain->at; term < plain->at + plain->n; term++) {
    isl_qpolynomial *product = isl_qpolynomial_val_on_domain(
        isl_space_copy(space), isl_val_int_from_si(isl, term->coefficient));
    for (int i = 0; i < term->monomial.degree; i++) {
      isl_aff *factor =
          isl_pw_aff_as_aff(pp_atom_function(m, pp_atom_of(term->monomial.atoms[i]), depth));
      factor = isl_aff_align_params(factor, isl_space_copy(space));
      product = isl_qpolynomial_mul(product, isl_qpolynomial_from_aff(factor));
    }
    sum = isl_qpolynomial_add(sum, product);
  }
  isl_space_free(space);
  return isl_qpolynomial_scale_down_val(sum, isl_val_int_from_si(isl, plain->denominator));
}

isl_set *pp_nonnegative(pp_modeller *m, const pp_polynomial *poly, int depth)
{
  return isl_pw_aff_nonneg_set(pp_affine(m, poly, depth));
}
