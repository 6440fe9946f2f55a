/* Translates the syntax tree of a nest's text form into predicated SSA, as a compiler would.  After
   a mistake the translation goes on with stand-in values, and its result is dropped.  */
#include "nest/parse.h"

#include <string.h>

#include "nest/prune.h"
#include "nest/syntax.h"

/* What a pointer points to: a scalar, a pointer, or an array.  */
typedef struct shape {
  pp_type type;
  const struct shape *element; /* of a pointer or an array */
  bool is_array;
  pp_expr *bytes;
} shape;

typedef struct {
  pp_expr *expr;
  const shape *target; /* of a pointer */
  pp_memory memory;    /* of a pointer: what is known of its cells */
} operand;

typedef struct {
  const char *name;
  operand value;
  bool is_array, is_output;
} variable;

/* What an assignment writes: a variable, or else the cell of a pointer.  */
typedef struct {
  variable *variable;
  operand pointer;
} place;

typedef struct {
  pp_context *ctx;
  pp_nest *nest;
  PP_LIST(variable *) scope;
  int depth; /* of scopes */
  pp_instruction_list *list;
  pp_expr *predicate;
  pp_location line;
  bool failed;
} builder;

static operand translate(builder *b, const pp_syntax *tree);

static operand scalar(pp_expr *expr)
{
  return (operand){.expr = expr};
}

static operand mistake(builder *b, const char *message)
{
  if (!b->failed)
    pp_say(b->ctx, PP_ERROR, b->line, "%s", message);
  b->failed = true;
  return scalar(pp_const(b->ctx, pp_int32, 0));
}

static void append(builder *b, pp_instruction instruction)
{
  instruction.location = b->line;
  instruction.predicate = b->predicate;
  PP_PUSH(b->ctx, *b->list, instruction);
}

static pp_expr *compute(builder *b, pp_expr *value)
{
  value->location = b->line;
  if (value->op != PP_CONST)
    append(b, (pp_instruction){.kind = PP_INSTRUCTION_VALUE, .value = value});
  return value;
}

static pp_expr *compute_binary(builder *b, pp_op op, pp_expr *x, pp_expr *y)
{
  pp_type type = pp_is_comparison(op) ? pp_bool : x->type;
  if (x->op == PP_CONST && y->op == PP_CONST && x->type.kind == PP_INT && x->integer >= 0) {
    pp_expr *folded = pp_binary(b->ctx, op, pp_int(b->ctx, x->integer), pp_int(b->ctx, y->integer));
    if (folded->op == PP_CONST && y->integer >= 0)
      return pp_const(b->ctx, type, folded->integer);
  }
  return compute(b, pp_expr_new(b->ctx, op, type, 2, (pp_expr *[]){x, y}));
}

static pp_expr *convert(builder *b, pp_type type, pp_expr *value)
{
  if (pp_type_equal(type, value->type))
    return value;
  if (type.kind == PP_POINTER || value->type.kind == PP_POINTER) {
    mistake(b, "a pointer is mixed with a number");
    return pp_const(b->ctx, type, 0);
  }
  if (value->op == PP_CONST && pp_type_equal(value->type, pp_int32) && type.bits == 64)
    return pp_const(b->ctx, type, value->integer);
  return compute(b, pp_convert(b->ctx, type, value));
}

static pp_type promoted(pp_type type)
{
  return type.bits < 32 ? pp_int32 : type;
}

/* C's usual arithmetic conversions.  */
static pp_type common_type(pp_type x, pp_type y)
{
  x = promoted(x);
  y = promoted(y);
  if (x.kind != y.kind)
    return x.kind == PP_FLOAT ? x : y;
  return x.bits > y.bits || (x.bits == y.bits && x.is_unsigned) ? x : y;
}

static pp_expr *need_integer(builder *b, pp_expr *value)
{
  if (value->type.kind == PP_INT || value->type.kind == PP_BOOL)
    return value;
  return mistake(b, "an integer is needed").expr;
}

static pp_expr *as_size(builder *b, pp_expr *value)
{
  return convert(b, pp_int_type(64, true), need_integer(b, value));
}

static operand displace(builder *b, pp_op op, operand pointer, pp_expr *index)
{
  pp_expr *bytes = compute_binary(b, PP_MUL, as_size(b, index), pointer.target->bytes);
  if (op == PP_SUB)
    bytes = compute(b, pp_unary(b->ctx, PP_NEG, bytes));
  if (!pp_is_const(bytes, 0))
    pointer.expr = compute_binary(b, PP_ADD, pointer.expr, bytes);
  return pointer;
}

static operand combine(builder *b, pp_op op, operand x, operand y)
{
  if (x.target && (op == PP_ADD || op == PP_SUB))
    return displace(b, op, x, y.expr);
  if (op == PP_REM || (op >= PP_AND && op <= PP_SHR) || (x.target && !pp_is_comparison(op))) {
    x.expr = need_integer(b, x.expr);
    y.expr = need_integer(b, y.expr);
  }
  bool is_shift = op == PP_SHL || op == PP_SHR;
  pp_type type = common_type(x.expr->type, is_shift ? pp_int32 : y.expr->type);
  pp_expr *left = convert(b, type, x.expr);
  return scalar(compute_binary(b, op, left, is_shift ? y.expr : convert(b, type, y.expr)));
}

static pp_expr *truth(builder *b, pp_expr *value)
{
  if (value->type.kind == PP_BOOL)
    return value;
  return compute_binary(b, PP_NE, value, pp_const(b->ctx, value->type, 0));
}

static pp_expr *condition(builder *b, const pp_syntax *tree)
{
  return truth(b, translate(b, tree).expr);
}

static pp_expr *select_value(builder *b, pp_expr *test, pp_expr *then, pp_expr *otherwise)
{
  if (then == otherwise || test->op == PP_CONST)
    return pp_is_const(test, 0) ? otherwise : then;
  return compute(b, pp_select(b->ctx, test, then, otherwise));
}

static variable *look_up(const builder *b, const char *name)
{
  for (int i = b->scope.n - 1; i >= 0; i--)
    if (strcmp(b->scope.at[i]->name, name) == 0)
      return b->scope.at[i];
  return NULL;
}

static place locate(builder *b, const pp_syntax *tree)
{
  place where = {0};
  if (tree->kind == PP_SYNTAX_CELL) {
    where.pointer = translate(b, tree->parts.at[0]);
    if (where.pointer.target)
      return where;
    mistake(b, "a number is subscripted");
  } else if (tree->kind == PP_SYNTAX_NAME) {
    where.variable = look_up(b, tree->text);
    if (where.variable)
      return where;
    mistake(b, pp_format(b->ctx, "'%s' is not declared", tree->text));
  }
  where.variable = PP_NEW(b->ctx, variable);
  where.variable->value = mistake(b, "this cannot be assigned");
  return where;
}

static pp_expr *cell(builder *b, operand pointer)
{
  pp_memory *memory = PP_NEW(b->ctx, pp_memory);
  *memory = pointer.memory;
  memory->alignment = pp_type_bytes(pointer.target->type);
  pp_expr *load = pp_load(b->ctx, pointer.target->type, pointer.expr, memory);
  load->location = b->line;
  return load;
}

/* An array of the shape ARRAY at ADDRESS, as a pointer to its first element.  */
static operand decay(operand address, const shape *array)
{
  if (array->bytes->op == PP_CONST && address.memory.n_rows < PP_MAX_ROWS)
    address.memory.row_bytes[address.memory.n_rows++] = array->bytes->integer;
  address.target = array->element;
  return address;
}

static operand fetch(builder *b, place where)
{
  if (where.variable)
    return where.variable->value;
  const shape *target = where.pointer.target;
  if (target->is_array)
    return decay(where.pointer, target);
  return (operand){
      compute(b, cell(b, where.pointer)), target->element, {.name = where.pointer.memory.name}};
}

static void bind_value(builder *b, variable *target, pp_expr *value)
{
  target->value.expr = value;
  pp_instruction *last = b->list->n ? &b->list->at[b->list->n - 1] : NULL;
  if (last && last->kind == PP_INSTRUCTION_VALUE && last->value == value && !last->name)
    last->name = target->name;
}

static operand assign(builder *b, place where, operand value)
{
  if (where.variable ? where.variable->is_array : where.pointer.target->is_array)
    return mistake(b, "an array cannot be assigned");
  if (where.variable) {
    bind_value(b, where.variable, convert(b, where.variable->value.expr->type, value.expr));
    return where.variable->value;
  }
  pp_expr *target = cell(b, where.pointer);
  value.expr = convert(b, target->type, value.expr);
  value.target = where.pointer.target->element;
  append(b, (pp_instruction){.kind = PP_INSTRUCTION_STORE, .target = target, .value = value.expr});
  return value;
}

static operand translate_assignment(builder *b, const pp_syntax *tree)
{
  place where = locate(b, tree->parts.at[0]);
  if (tree->kind == PP_SYNTAX_ASSIGN)
    return assign(b, where, translate(b, tree->parts.at[1]));
  operand old = fetch(b, where);
  operand updated = assign(b, where, combine(b, tree->op, old, translate(b, tree->parts.at[1])));
  return tree->kind == PP_SYNTAX_UPDATE ? updated : old;
}

static operand translate_unary(builder *b, const pp_syntax *tree)
{
  if (tree->op == PP_EQ)
    return scalar(pp_unary(b->ctx, PP_NOT, condition(b, tree->parts.at[0])));
  pp_expr *value = translate(b, tree->parts.at[0]).expr;
  if (tree->op == PP_NOT || value->type.kind != PP_FLOAT)
    value = convert(b, promoted(need_integer(b, value)->type), value);
  if (tree->op != PP_NEG || value->op != PP_CONST)
    return scalar(compute(b, pp_unary(b->ctx, tree->op, value)));
  if (value->type.kind == PP_FLOAT)
    return scalar(pp_real(b->ctx, value->type, -value->real));
  return scalar(pp_const(b->ctx, value->type, (int64_t)(0 - (uint64_t)value->integer)));
}

static operand translate_call(builder *b, const pp_syntax *tree)
{
  static const struct {
    const char *name;
    int n_args;
    pp_op op;
  } operations[] = {{"min", 2, PP_MIN},   {"max", 2, PP_MAX}, {"fmin", 2, PP_FMIN},
                    {"fmax", 2, PP_FMAX}, {"abs", 1, PP_ABS}, {"fabs", 1, PP_ABS}};
  pp_expr **args = PP_NEW_ARRAY(b->ctx, pp_expr *, tree->parts.n);
  PP_EACH (part, tree->parts) {
    pp_expr *value = translate(b, part).expr;
    args[part_index] = value->type.kind == PP_FLOAT ? value : need_integer(b, value);
  }
  pp_op op = PP_CALL;
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (strcmp(tree->text, operations[i].name) == 0 && tree->parts.n == operations[i].n_args)
      op = operations[i].op;
  if (op != PP_CALL && op != PP_ABS)
    return combine(b, op, scalar(args[0]), scalar(args[1]));
  pp_expr *call = pp_expr_new(b->ctx, op, args[0]->type, tree->parts.n, args);
  if (op == PP_CALL) {
    pp_callee *callee = PP_NEW(b->ctx, pp_callee);
    callee->name = tree->text;
    callee->errno_codes = strcmp(tree->text, "sqrt") == 0 ? PP_SETS_EDOM : 0;
    call->callee = callee;
  }
  return scalar(compute(b, call));
}

/* Makes what follows depend on TEST too, and returns the former predicate.  */
static pp_expr *restrict_to(builder *b, pp_expr *test)
{
  pp_expr *outer = b->predicate;
  b->predicate = outer ? pp_binary(b->ctx, PP_AND_THEN, outer, test) : test;
  return outer;
}

/* Translates TREE, if any, to run where TEST holds.  Afterwards the variables have their former
   values again, and *VALUES has the new ones.  */
static operand translate_arm(builder *b, pp_expr *test, const pp_syntax *tree, pp_expr ***values)
{
  int n = b->scope.n;
  *values = PP_NEW_ARRAY(b->ctx, pp_expr *, n);
  for (int i = 0; i < n; i++)
    (*values)[i] = b->scope.at[i]->value.expr;
  pp_expr *outer = restrict_to(b, test);
  b->depth++;
  operand result = tree ? translate(b, tree) : scalar(test);
  b->depth--;
  b->predicate = outer;
  b->scope.n = n;
  PP_EACH (item, b->scope) {
    pp_expr *former = (*values)[item_index];
    (*values)[item_index] = item->value.expr;
    item->value.expr = former;
  }
  return result;
}

/* Translates THEN and OTHERWISE, which may be NULL, into ARMS, and joins the variables' values.  */
static void translate_branch(builder *b, pp_expr *test, const pp_syntax *then,
                             const pp_syntax *otherwise, operand arms[2])
{
  pp_expr **values[2];
  arms[0] = translate_arm(b, test, then, &values[0]);
  arms[1] = translate_arm(b, pp_unary(b->ctx, PP_NOT, test), otherwise, &values[1]);
  PP_EACH (item, b->scope)
    bind_value(b, item, select_value(b, test, values[0][item_index], values[1][item_index]));
}

static operand translate_choice(builder *b, const pp_syntax *tree)
{
  operand arms[2];
  pp_expr *test = condition(b, tree->parts.at[0]);
  translate_branch(b, test, tree->parts.at[1], tree->parts.at[2], arms);
  if (tree->kind == PP_SYNTAX_IF)
    return scalar(test);
  pp_type type = common_type(arms[0].expr->type, arms[1].expr->type);
  pp_expr *values[2];
  for (int i = 0; i < 2; i++) {
    pp_expr *outer = restrict_to(b, i ? pp_unary(b->ctx, PP_NOT, test) : test);
    values[i] = convert(b, type, arms[i].expr);
    b->predicate = outer;
  }
  arms[0].expr = select_value(b, test, values[0], values[1]);
  return arms[0];
}

static operand translate_binary(builder *b, const pp_syntax *tree)
{
  if (tree->op != PP_AND_THEN && tree->op != PP_OR_ELSE) {
    operand left = translate(b, tree->parts.at[0]);
    return combine(b, tree->op, left, translate(b, tree->parts.at[1]));
  }
  pp_expr *left = condition(b, tree->parts.at[0]);
  pp_expr *goes_on = tree->op == PP_AND_THEN ? left : pp_unary(b->ctx, PP_NOT, left);
  operand arms[2];
  translate_branch(b, goes_on, tree->parts.at[1], NULL, arms);
  pp_expr *outer = restrict_to(b, goes_on);
  pp_expr *right = truth(b, arms[0].expr);
  b->predicate = outer;
  return scalar(pp_binary(b->ctx, tree->op, left, right));
}

/* The shape of TYPE; with ELEMENT, of a pointer to that; with EXTENT too, of an array.  */
static const shape *shape_of(builder *b, pp_type type, const shape *element, pp_expr *extent)
{
  shape *result = PP_NEW(b->ctx, shape);
  *result = (shape){type, element, extent != NULL, NULL};
  result->bytes = extent ? compute_binary(b, PP_MUL, as_size(b, extent), element->bytes)
                         : pp_const(b->ctx, pp_int_type(64, true), pp_type_bytes(type));
  return result;
}

/* Sizes are not listed as instructions, like the definitions of a compiler's inputs.  */
static const shape *declared_shape(builder *b, const pp_syntax *tree)
{
  pp_instruction_list unlisted = {0}, *list = b->list;
  b->list = &unlisted;
  const shape *result = shape_of(b, tree->type, NULL, NULL);
  for (int i = 0; i < tree->n_stars; i++)
    result = shape_of(b, pp_pointer, result, NULL);
  for (int i = tree->parts.n - 1; i >= 0; i--)
    result = shape_of(b, pp_pointer, result, translate(b, tree->parts.at[i]).expr);
  b->list = list;
  PP_EACH (item, unlisted)
    if (item.target || item.value->op == PP_LOAD || item.value->op == PP_CALL)
      mistake(b, "an array's size must not use memory or a function");
  return result;
}

static operand translate_declaration(builder *b, const pp_syntax *tree)
{
  const shape *declared = declared_shape(b, tree);
  variable *item = PP_NEW(b->ctx, variable);
  *item = (variable){
      .name = tree->text,
      .value = {pp_const(b->ctx, declared->type, 0), declared->element, {.name = tree->text}},
      .is_array = declared->is_array,
      .is_output = tree->is_output};
  if (tree->is_output && (b->depth || declared->is_array))
    mistake(b, "an output must be a scalar outside all braces");
  if (declared->is_array || (!b->depth && !tree->initial)) {
    pp_var *input = pp_var_new(b->ctx, declared->type, tree->text);
    PP_PUSH(b->ctx, b->nest->inputs, input);
    item->value.expr = pp_ref(b->ctx, input);
  }
  if (declared->is_array && (b->depth || tree->is_static)) {
    int64_t bytes = declared->bytes->op == PP_CONST ? declared->bytes->integer : 0;
    PP_PUSH(b->ctx, b->nest->objects, (pp_object){item->value.expr->var, bytes, !tree->is_static});
    item->value = decay(item->value, declared);
  }
  if (tree->initial)
    assign(b, (place){.variable = item}, translate(b, tree->initial));
  PP_PUSH(b->ctx, b->scope, item);
  return item->value;
}

/* The name that the first assignment in TREE writes, of those that write NAME if it is given.  */
static const char *assigned_name(const pp_syntax *tree, const char *name)
{
  bool assigns = tree->kind >= PP_SYNTAX_ASSIGN && tree->kind <= PP_SYNTAX_POST_UPDATE;
  const pp_syntax *target = assigns ? tree->parts.at[0] : NULL;
  if (target && target->kind == PP_SYNTAX_NAME && (!name || strcmp(target->text, name) == 0))
    return target->text;
  PP_EACH (part, tree->parts) {
    const char *found = assigned_name(part, name);
    if (found)
      return found;
  }
  return tree->initial ? assigned_name(tree->initial, name) : NULL;
}

/* The pragmas of TREE, which may name the nest's integer inputs.  */
static pp_pragma_list bind_pragmas(builder *b, const pp_syntax *tree)
{
  for (int i = 0; i < tree->pragmas.n; i++) {
    pp_pragma *pragma = &tree->pragmas.at[i];
    PP_EACH (input, b->nest->inputs)
      if (input->type.kind == PP_INT && strstr(pragma->text, input->name))
        PP_PUSH(b->ctx, pragma->bindings, (pp_binding){input->name, pp_ref(b->ctx, input)});
  }
  if (!b->nest->location)
    b->nest->location =
        tree->pragmas.n ? tree->pragmas.at[tree->pragmas.n - 1].location : tree->line;
  return tree->pragmas;
}

static void translate_block(builder *b, const pp_syntax *tree)
{
  if (tree->pragmas.n && (b->depth > 1 || b->nest->location))
    mistake(b, "a block with a pragma must be the whole nest");
  if (tree->pragmas.n)
    b->nest->pragmas = bind_pragmas(b, tree);
  PP_EACH (part, tree->parts)
    translate(b, part);
}

static void translate_iteration(builder *b, const pp_syntax *tree, pp_nest_loop *loop)
{
  pp_instruction_list *list = b->list;
  pp_expr *predicate = b->predicate;
  b->predicate = NULL;
  b->list = &loop->test;
  loop->condition = condition(b, tree->parts.at[1]);
  bool writes = assigned_name(tree->parts.at[1], NULL);
  PP_EACH (instruction, loop->test)
    writes |= instruction.target != NULL;
  if (writes)
    mistake(b, "a loop's condition must not assign");
  b->list = &loop->body;
  translate(b, tree->parts.at[3]);
  translate(b, tree->parts.at[2]);
  b->list = list;
  b->predicate = predicate;
}

static void translate_loop(builder *b, const pp_syntax *tree)
{
  pp_nest_loop *loop = PP_NEW(b->ctx, pp_nest_loop);
  loop->name = assigned_name(tree->parts.at[2], NULL);
  if (!loop->name)
    loop->name = assigned_name(tree, NULL);
  loop->location = tree->line;
  loop->pragmas = bind_pragmas(b, tree);
  translate(b, tree->parts.at[0]);
  PP_LIST(variable *) changing = {0};
  PP_EACH (item, b->scope) {
    if (look_up(b, item->name) != item || !assigned_name(tree, item->name))
      continue;
    pp_carried carried = {.initial = item->value.expr};
    carried.inside = pp_var_new(b->ctx, carried.initial->type, item->name);
    carried.after = pp_var_new(b->ctx, carried.initial->type, item->name);
    item->value.expr = pp_ref(b->ctx, carried.inside);
    PP_PUSH(b->ctx, loop->carried, carried);
    PP_PUSH(b->ctx, changing, item);
  }
  translate_iteration(b, tree, loop);
  PP_EACH (item, changing) {
    loop->carried.at[item_index].next = item->value.expr;
    item->value.expr = pp_ref(b->ctx, loop->carried.at[item_index].after);
  }
  append(b, (pp_instruction){.kind = PP_INSTRUCTION_LOOP, .loop = loop});
}

static operand translate_scope(builder *b, const pp_syntax *tree)
{
  int n = b->scope.n;
  b->depth++;
  if (tree->kind == PP_SYNTAX_LOOP)
    translate_loop(b, tree);
  else
    translate_block(b, tree);
  b->depth--;
  b->scope.n = n;
  return scalar(pp_const(b->ctx, pp_int32, 0));
}

static operand translate_kind(builder *b, const pp_syntax *tree)
{
  operand last = scalar(pp_const(b->ctx, pp_int32, 0));
  switch (tree->kind) {
  case PP_SYNTAX_NUMBER:
    return scalar(tree->constant);
  case PP_SYNTAX_NAME:
  case PP_SYNTAX_CELL:
    return fetch(b, locate(b, tree));
  case PP_SYNTAX_CALL:
    return translate_call(b, tree);
  case PP_SYNTAX_CAST:
    return scalar(convert(b, tree->type, translate(b, tree->parts.at[0]).expr));
  case PP_SYNTAX_UNARY:
    return translate_unary(b, tree);
  case PP_SYNTAX_BINARY:
    return translate_binary(b, tree);
  case PP_SYNTAX_CHOICE:
  case PP_SYNTAX_IF:
    return translate_choice(b, tree);
  case PP_SYNTAX_DECLARE:
    return translate_declaration(b, tree);
  case PP_SYNTAX_BLOCK:
  case PP_SYNTAX_LOOP:
    return translate_scope(b, tree);
  case PP_SYNTAX_SEQUENCE:
    PP_EACH (part, tree->parts)
      last = translate(b, part);
    return last;
  default:
    return translate_assignment(b, tree);
  }
}

static operand translate(builder *b, const pp_syntax *tree)
{
  pp_location outer = b->line;
  b->line = tree->line;
  operand result = translate_kind(b, tree);
  b->line = outer;
  return result;
}

pp_nest *pp_nest_parse(pp_context *ctx, const char *text)
{
  const pp_syntax *tree = pp_syntax_parse(ctx, text);
  if (!tree)
    return NULL;
  pp_nest *nest = PP_NEW(ctx, pp_nest);
  builder b = {.ctx = ctx, .nest = nest, .list = &nest->body};
  translate(&b, tree);
  if (b.failed)
    return NULL;
  PP_EACH (item, b.scope)
    if (item->is_output)
      PP_PUSH(ctx, nest->outputs,
              (pp_output){pp_var_new(ctx, item->value.expr->type, item->name), item->value.expr});
  pp_nest_prune(ctx, nest);
  return nest;
}
