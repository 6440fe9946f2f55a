/* The shape of an array: its strides, and a subscript for each in every reference.  */
#ifndef PP_MODEL_SHAPE_H
#define PP_MODEL_SHAPE_H

#include "model/modeller.h"

enum { PP_MAX_RANK = 10, PP_MAX_LEVELS = 3 };

typedef struct {
  const pp_reference *reference;
  const pp_polynomial *offset; /* in units */
  int width;                   /* in units */
  bool is_wild;                /* it does not fit the shape, and may touch any cell */
  const pp_polynomial *subscripts[PP_MAX_RANK];
  /* In an array of rows: the slots of the pointers that lead to its row.  */
  const pp_polynomial *path[PP_MAX_LEVELS];
} pp_use;

typedef struct {
  int rank;
  const pp_polynomial *strides[PP_MAX_RANK]; /* in units, the largest first; the last is 1 */
  int n_uses;
  pp_use *uses;
} pp_shape;

static inline pp_use *pp_next_fitting_use(pp_use *use, const pp_shape *shape)
{
  while (use < shape->uses + shape->n_uses && use->is_wild)
    use++;
  return use < shape->uses + shape->n_uses ? use : NULL;
}

/* Declares USE as each use of SHAPE that is not wild.  */
#define EACH_USE(use, shape)                                                                       \
  for (pp_use * (use) = pp_next_fitting_use((shape).uses, &(shape)); use;                          \
       (use) = pp_next_fitting_use((use) + 1, &(shape)))

/* The memory that becomes one pp_array.  */
typedef struct {
  pp_array *array;
  pp_atom_list roots; /* several if the nest switches between buffers, which become planes */
  int n_levels;       /* of pointers that are loaded on the way from the root to an element */
  int64_t slot_bytes[PP_MAX_LEVELS];
  pp_reference_list references;
  bool is_part; /* of the memory at its root, whose other parts are other arrays */
  int64_t unit; /* bytes */
  pp_shape shape;
  pp_interval sides[PP_MAX_RANK]; /* of the box around the subscripts, once they are computed */
} pp_storage;

typedef PP_LIST(pp_storage *) pp_storage_list;

/* ---- shape.c ---- */

/* Splits the offsets of STORAGE's uses into subscripts.  */
void pp_find_shape(pp_modeller *m, pp_storage *storage);
/* SHAPE, with uses of its own.  */
pp_shape pp_shape_copy(pp_context *ctx, pp_shape shape);
/* From the instances of USE to subscript D; NULL unless that is affine.  */
__isl_give isl_map *pp_subscript_map(pp_modeller *m, const pp_shape *shape, const pp_use *use,
                                     int d);
/* Values of subscript D, in the uses in which it is affine, that include the least and greatest. */
__isl_give isl_set *pp_subscript_values(pp_modeller *m, const pp_shape *shape, int d);
/* How many values subscript D has in one step of the subscript before it; NULL unless affine.  */
const pp_polynomial *pp_row_length(pp_context *ctx, const pp_shape *shape, int d);
/* The parameters for which the VALUES do not fit into a row of LENGTH.  */
__isl_give isl_set *pp_overrun(pp_modeller *m, __isl_take isl_set *values,
                               const pp_polynomial *length);

/* ---- inspect.c ---- */

/* Whether the guards can bound POLY, a subscript with data in it of REFERENCE.  */
bool pp_can_inspect(pp_modeller *m, const pp_reference *reference, const pp_polynomial *poly);
pp_interval pp_inspect(pp_modeller *m, pp_code *block, const pp_reference *reference,
                       const pp_polynomial *poly);
/* Appends loops over the points of SET, with VARS as its coordinates.  Returns their body.  */
pp_code *pp_scan(pp_modeller *m, pp_code *block, __isl_take isl_set *set, pp_var *const *vars);
/* SET, with its first N coordinates turned into the parameters VARS.  */
__isl_give isl_set *pp_fix_coordinates(pp_modeller *m, __isl_take isl_set *set, pp_var *const *vars,
                                       int n);

/* ---- clamp.c ---- */

/* Whether REFERENCE is under a condition that is polynomial, but not affine.  */
bool pp_is_clamped(pp_modeller *m, const pp_reference *reference);
/* The range of OFFSET, which has no data, within those conditions.  */
pp_interval pp_clamped_interval(pp_modeller *m, const pp_reference *reference,
                                const pp_polynomial *offset);

/* ---- extent.c ---- */

/* Guards that different cells of STORAGE are different memory.  */
void pp_guard_rows(pp_modeller *m, pp_storage *storage);
/* Whether bounding STORAGE takes a pass over data.  */
bool pp_needs_inspection(const pp_storage *storage);
/* An access whose subscripts no guard can bound, or NULL.  */
const pp_access *pp_find_unbounded(pp_modeller *m, const pp_storage *storage);
/* The offsets of the first byte and of the one after the last, computed by the late guards.
   All NULL, after refusing the nest, if they cannot be known.  */
pp_interval pp_extent(pp_modeller *m, pp_storage *storage);
/* The declared object at ROOT, or NULL.  */
const pp_object *pp_object_at(const pp_modeller *m, const pp_atom *root);

/* ---- overlap.c and rows.c ---- */

/* Bytes that the nest touches: from POINTER, or from each row of STORAGE if that is NULL.  */
typedef struct {
  const char *name;
  pp_expr *pointer;
  pp_storage *storage;              /* NULL for staged loads */
  PP_LIST(const pp_memory *) loads; /* the staged ones */
  pp_interval *offsets; /* shared by the planes of one array; all NULL until they are needed */
  bool is_written, is_object, is_beside_rows;
} pp_area;

typedef PP_LIST(pp_area) pp_area_list;

void pp_guard_overlaps(pp_modeller *m, pp_storage_list storages);
pp_interval pp_area_offsets(pp_modeller *m, const pp_area *area);
/* Guards that none of the AREAS that are beside rows overlaps another, unless both are read.  */
void pp_guard_row_overlaps(pp_modeller *m, pp_area_list areas);

#endif
