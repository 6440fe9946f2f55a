/* A nest as text, one instruction a line.  */
#include "nest/print.h"

#include "base/print.h"

typedef struct {
  pp_printer out;
  pp_table names; /* of the listed values printed so far */
  int n_values;
} nest_printer;

static const char *spell_value(const pp_expr *expr, void *user)
{
  return pp_table_get(&((nest_printer *)user)->names, expr);
}

static void print_with(nest_printer *printer, const char *text, const pp_expr *expr)
{
  fputs(text, printer->out.file);
  pp_print_expr(&printer->out, expr);
}

static void end_line(nest_printer *printer, const pp_expr *predicate)
{
  if (predicate)
    print_with(printer, " if ", predicate);
  fputc('\n', printer->out.file);
}

static void declare(nest_printer *printer, const char *keyword, pp_type type, const char *name)
{
  pp_print_indented(&printer->out, "%s", keyword);
  pp_print_type(&printer->out, type);
  fprintf(printer->out.file, "%s%s", type.kind == PP_POINTER ? "" : " ", name);
}

static void declare_var(nest_printer *printer, const char *keyword, const pp_var *var)
{
  declare(printer, keyword, var->type, pp_printer_name(&printer->out, var));
}

static void print_pragmas(nest_printer *printer, pp_pragma_list pragmas)
{
  for (int i = pragmas.n - 1; i >= 0; i--)
    pp_print_indented(&printer->out, "#pragma poly %s\n", pragmas.at[i].text);
}

static void print_value(nest_printer *printer, const pp_instruction *instruction)
{
  pp_context *ctx = printer->out.ctx;
  const char *wish =
      instruction->name ? instruction->name : pp_format(ctx, "v%d", ++printer->n_values);
  char *name = pp_printer_fresh_name(&printer->out, wish);
  declare(printer, "", instruction->value->type, name);
  print_with(printer, " = ", instruction->value);
  pp_table_set(ctx, &printer->names, instruction->value, name);
}

static void print_instructions(nest_printer *printer, pp_instruction_list list);

static void print_loop(nest_printer *printer, const pp_nest_loop *loop, const pp_expr *predicate)
{
  print_pragmas(printer, loop->pragmas);
  pp_print_indented(&printer->out, "loop %s", loop->name ? loop->name : "?");
  end_line(printer, predicate);
  printer->out.indent++;
  PP_EACH (carried, loop->carried) {
    declare_var(printer, "carried ", carried.inside);
    print_with(printer, " = ", carried.initial);
    end_line(printer, NULL);
  }
  print_instructions(printer, loop->test);
  pp_print_indented(&printer->out, "while");
  print_with(printer, " ", loop->condition);
  end_line(printer, NULL);
  print_instructions(printer, loop->body);
  PP_EACH (carried, loop->carried) {
    pp_print_indented(&printer->out, "next %s", pp_printer_name(&printer->out, carried.inside));
    print_with(printer, " = ", carried.next);
    fprintf(printer->out.file, ", finally %s\n", pp_printer_name(&printer->out, carried.after));
  }
  printer->out.indent--;
}

static void print_instructions(nest_printer *printer, pp_instruction_list list)
{
  PP_EACH (instruction, list) {
    if (instruction.kind == PP_INSTRUCTION_LOOP) {
      print_loop(printer, instruction.loop, instruction.predicate);
      continue;
    }
    if (instruction.kind == PP_INSTRUCTION_VALUE) {
      print_value(printer, &instruction);
    } else {
      pp_print_indented(&printer->out, "store");
      print_with(printer, " ", instruction.target);
      print_with(printer, " = ", instruction.value);
    }
    end_line(printer, instruction.predicate);
  }
}

void pp_nest_print(FILE *file, const pp_nest *nest)
{
  nest_printer printer = {.out = {.ctx = pp_context_new(), .file = file, .spell = spell_value}};
  printer.out.user = &printer;
  PP_EACH (input, nest->inputs) {
    declare_var(&printer, "input ", input);
    end_line(&printer, NULL);
  }
  PP_EACH (object, nest->objects)
    fprintf(file, "%s %s of %lld bytes\n", object.is_local ? "local" : "object",
            pp_printer_name(&printer.out, object.address), (long long)object.bytes);
  print_pragmas(&printer, nest->pragmas);
  print_instructions(&printer, nest->body);
  PP_EACH (output, nest->outputs) {
    declare_var(&printer, "output ", output.var);
    print_with(&printer, " = ", output.value);
    end_line(&printer, NULL);
  }
  pp_context_free(printer.out.ctx);
}
