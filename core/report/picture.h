/* Pictures of the iteration space: a small sample of it, and how that is drawn.  */
#ifndef PP_REPORT_PICTURE_H
#define PP_REPORT_PICTURE_H

#include "report/format.h"

enum { PP_MAX_DRAWN_STATEMENTS = 4 };

typedef struct {
  const pp_statement *statement;
  int shape; /* the statement's place among those drawn */
  isl_point *point;
  long coordinates[PP_MAX_DEPTH];
} pp_instance;

typedef struct {
  int source, sink; /* indices of instances */
  pp_dependence_kind kind;
  bool is_violated;
} pp_arrow;

/* A window on one plane of the iteration space, for one value of the sizes.  */
typedef struct {
  PP_LIST(const pp_statement *) statements; /* the first is the one that the plane was chosen for */
  int n_axes;                               /* 1 or 2 */
  int depths[2];                            /* of the source loops that span the plane */
  PP_LIST(pp_instance) instances;
  PP_LIST(pp_arrow) arrows;
  const char *setting; /* "n = 8, k = 0" */
} pp_sample;

/* About EXTENT iterations of each of two loops, around the counterexample if there is one.  It has
   no instances if there is nothing to draw (sample.c).  */
pp_sample pp_take_sample(pp_context *ctx, const pp_outcome *outcome,
                         const pp_dependence_list *direct, int extent);

/* The coordinate of an instance that lacks the loop.  */
#define PP_MARGIN INT64_MIN

/* Where a schedule puts an instance.  */
typedef struct {
  long x, y;
  int time;  /* how many instances run before it */
  int group; /* its tile, or without tiles its wavefront; -1 if there is neither */
  int front; /* its wavefront: groups of one front run at the same time; else -1 */
} pp_spot;

typedef struct {
  pp_spot *spots;              /* by instance */
  const char *x_name, *y_name; /* Y_NAME is NULL if each row is a statement */
  int n_groups;
  bool has_tiles, has_fronts;
  bool is_shrunk; /* tiles are smaller than in the program */
} pp_layout;

enum { PP_DRAWN_TILE = 4 };

/* With SHRINKS, tiles are at most PP_DRAWN_TILE wide, so that several fit (layout.c).  */
pp_layout pp_lay_out(pp_context *ctx, const pp_sample *sample, const pp_schedule *schedule,
                     bool shrinks);

void pp_write_pictures(pp_page page, const pp_summary *summary, const pp_outcome *outcome);
const char *pp_escape_html(pp_context *ctx, const char *text);

#endif
