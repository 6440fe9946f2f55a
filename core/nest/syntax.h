/* The syntax tree of a nest's text form, which nest/parse.h describes.  */
#ifndef PP_NEST_SYNTAX_H
#define PP_NEST_SYNTAX_H

#include "nest/nest.h"

/* The comments list .parts.  */
typedef enum {
  PP_SYNTAX_NUMBER,      /* .constant */
  PP_SYNTAX_NAME,        /* .text */
  PP_SYNTAX_CALL,        /* .text (arguments...) */
  PP_SYNTAX_CELL,        /* (pointer), dereferenced; a[i] is the cell of a + i */
  PP_SYNTAX_CAST,        /* (operand), .type */
  PP_SYNTAX_UNARY,       /* (operand), .op; PP_EQ is `!` */
  PP_SYNTAX_BINARY,      /* (left, right), .op */
  PP_SYNTAX_CHOICE,      /* (condition, then, else) */
  PP_SYNTAX_ASSIGN,      /* (place, value) */
  PP_SYNTAX_UPDATE,      /* (place, value), .op */
  PP_SYNTAX_POST_UPDATE, /* the same, but yields the old value */
  PP_SYNTAX_SEQUENCE,    /* (any...), in the enclosing scope */
  PP_SYNTAX_DECLARE,     /* .text, .type, .n_stars (extents...), .initial */
  PP_SYNTAX_BLOCK,       /* (statements...), .pragmas */
  PP_SYNTAX_IF,          /* (condition, then, else) */
  PP_SYNTAX_LOOP         /* (start, condition, step, body), .pragmas */
} pp_syntax_kind;

typedef struct pp_syntax pp_syntax;
struct pp_syntax {
  pp_syntax_kind kind;
  pp_location line;
  PP_LIST(pp_syntax *) parts;
  const char *text;
  pp_op op;
  pp_type type;
  pp_expr *constant;
  int n_stars;
  bool is_static, is_output;
  pp_syntax *initial;
  pp_pragma_list pragmas;
};

/* A sequence of statements; or NULL, after one PP_ERROR message.  */
pp_syntax *pp_syntax_parse(pp_context *ctx, const char *text);

#endif
