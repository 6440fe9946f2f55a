/* Expressions and loop trees as readable C, for reports and for debugging.  Pointers count in
   bytes, as `void *` does in GNU C.  */
#ifndef PP_BASE_PRINT_H
#define PP_BASE_PRINT_H

#include <stdio.h>

#include "base/code.h"
#include "base/table.h"

/* The text that stands for EXPR, or NULL to print it as usual.  This is how a PP_ACCESS gets its
   name.  The text is not put in parentheses.  */
typedef const char *pp_speller(const pp_expr *expr, void *user);

/* Set the first fields and leave the others zero.  Whatever goes through one printer calls
   different variables by different names.  */
typedef struct {
  pp_context *ctx;
  FILE *file;
  pp_speller *spell; /* may be NULL */
  void *user;
  int indent;

  pp_table names; /* of variables */
  pp_table uses;  /* how often each name was asked for */
} pp_printer;

const char *pp_printer_name(pp_printer *printer, const pp_var *var);
/* An identifier like WISH that the printer has not given out before.  */
char *pp_printer_fresh_name(pp_printer *printer, const char *wish);
void pp_print_type(pp_printer *printer, pp_type type);
void pp_print_expr(pp_printer *printer, const pp_expr *expr);
void pp_print_code(pp_printer *printer, const pp_code *code);
void pp_print_program(pp_printer *printer, const pp_program *program);
/* Indents, then prints like printf.  */
void pp_print_indented(pp_printer *printer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These use a printer of their own.  */
void pp_expr_print(FILE *file, const pp_expr *expr);
void pp_code_print(FILE *file, const pp_code *code);
void pp_program_print(FILE *file, const pp_program *program);

#endif
