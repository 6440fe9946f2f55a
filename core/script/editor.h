/* The editor: the schedule as steps see it, and what they share to change it.  */
#ifndef PP_SCRIPT_EDITOR_H
#define PP_SCRIPT_EDITOR_H

#include "auto/auto.h"
#include "script/step.h"

enum {
  PP_MAX_COPIES = 256, /* of a statement, by unrolling, jamming and vectors wider than a register */
  PP_MAX_PIECES = 4096
};

/* What becomes of statements that lack a loop which a step moves (sink.c).  */
typedef enum {
  PP_EMBED_DISTRIBUTE, /* they get loops of their own */
  PP_EMBED_BY_NAME,    /* they sink into that loop, and loops of one name merge */
  PP_EMBED_BY_DEPTH,   /* they sink, and all loops of one depth merge */
  PP_N_EMBEDDINGS
} pp_embedding;

struct pp_editor {
  pp_context *ctx;
  const pp_options *options;
  const pp_dependence_list *dependences;
  pp_embedding embedding;
  pp_effort effort; /* PP_N_EFFORTS skips `auto` */

  pp_schedule *schedule;
  bool had_choice;      /* another embedding would give another schedule */
  pp_word_list remarks; /* what the steps have done */

  /* The pragma's loop, NULL for a block, and the last loop that was fused with it.  */
  const pp_loop *loop, *last_loop;
  pp_span span;          /* their pieces; its depth is that of the pragma's loop */
  pp_word_list selected; /* the names of the loops that the current step acts on */
};

/* How a step refers to a loop.  Loops side by side may share a name, or a depth: it means all.  */
typedef struct {
  const char *name; /* NULL selects by DEPTH */
  int depth;
  bool is_alias;
  bool is_idle; /* the source has the loop, but nothing happens in it: any step leaves it alone */
} pp_selector;

typedef PP_LIST(pp_selector) pp_selection;

/* Declares PIECE as a pointer to each piece under the pragma.  */
#define PP_EACH_PIECE(piece, editor)                                                               \
  for (pp_piece *piece = (editor)->schedule->pieces.at + (editor)->span.first;                     \
       piece < (editor)->schedule->pieces.at + (editor)->span.end; piece++)

/* One selector for each argument of STEP, or for the N_DEFAULT outermost loops if it has none.
   False after a PP_ERROR message.  */
bool pp_select_loops(pp_editor *editor, const pp_step *step, int n_default, pp_selection *loops);
/* The depth of the loop in PIECE, or -1.  */
int pp_find_level(const pp_editor *editor, const pp_piece *piece, pp_selector loop);
/* Likewise its level, or NULL.  The loop is pinned, since a step acts on it.  */
pp_level *pp_take_level(const pp_editor *editor, pp_piece *piece, pp_selector loop);
/* The first piece under the pragma that has the most loops; an empty one if there is none.  */
const pp_piece *pp_deepest_piece(const pp_editor *editor);
/* False, after a PP_ERROR message, unless some statement is in all of LOOPS.  */
bool pp_require_nested(pp_editor *editor, const pp_step *step, pp_selection loops);

bool pp_is_within(const pp_statement *statement, const pp_loop *loop);
/* The statements that only hand values to the code after a block have no names, and stay last.  */
void pp_leave_out_outputs(pp_editor *editor);
/* The pieces in LOOP, or all if it is NULL, with those that are fused with them.  */
pp_span pp_span_of(const pp_schedule *schedule, const pp_loop *loop);
/* For each statement of SPAN, in source order, one of its pieces cut down to the span's loops.  */
pp_piece_list pp_statements_in(pp_context *ctx, const pp_schedule *schedule, pp_span span);
/* From the space of PIECE's instances to their positions in its first DEPTH loops.  */
__isl_give isl_multi_aff *pp_positions(const pp_piece *piece, int depth);
/* The positions that the instances of SPAN take in the loops that they share.  */
__isl_give isl_set *pp_visited(const pp_piece_list *pieces, pp_span span);
/* The distance that all iterations of BODY's loop keep, whatever steps have made of it.  */
long pp_true_stride(pp_context *ctx, const pp_piece_list *pieces, pp_span body);

/* Makes PIECES the pieces under the pragma.  */
void pp_replace_pieces(pp_editor *editor, pp_piece_list pieces);
/* Appends a copy of PIECE that is restricted to INSTANCES, unless none is left.  */
void pp_add_part(pp_context *ctx, pp_piece_list *pieces, const pp_piece *piece,
                 __isl_take isl_set *instances);
pp_axis *pp_axis_copy(pp_context *ctx, const pp_axis *axis);
void pp_add_alias(pp_context *ctx, pp_axis *axis, const char *name);
/* Gives INTO the names and marks of FROM too.  */
void pp_merge_axis(pp_context *ctx, pp_axis *into, const pp_axis *from);
/* Whether the subscripts of ACCESS, from the one at FIRST to the one before END, vary with LEVEL.
 */
bool pp_subscripts_vary(const pp_access *access, int first, int end, const pp_level *level);

/* How a pragma spells these.  */
const char *pp_run_name(pp_run run);
const char *pp_reduction_step(pp_context *ctx, const pp_statement *reducing);

/* Runs LOOP on threads.  False after a PP_ERROR message.  */
bool pp_mark_threads(pp_editor *editor, const pp_step *step, pp_selector loop);
/* Makes the nest perfect in LOOPS, as the editor's embedding says.  */
void pp_sink(pp_editor *editor, pp_selection loops);

pp_step_function pp_reverse, pp_interchange, pp_skew, pp_shift, pp_wavefront;       /* reorder.c */
pp_step_function pp_tile;                                                           /* tile.c */
pp_step_function pp_fuse, pp_distribute, pp_split;                                  /* regroup.c */
pp_step_function pp_parallel, pp_unroll, pp_jam, pp_simd, pp_pipeline, pp_contract; /* mark.c */
pp_step_function pp_pack_arrays, pp_reduction;                                      /* arrays.c */
pp_step_function pp_explicit_schedule;                                              /* explicit.c */
pp_step_function pp_clock, pp_refuse_other_steps;                                   /* clock.c */
pp_step_function pp_automatic;                                                      /* script.c */

/* Once all steps are done: false, after a PP_ERROR message, if STEP's request cannot be met.  */
pp_step_function pp_verify_marks, pp_verify_pack;

#endif
